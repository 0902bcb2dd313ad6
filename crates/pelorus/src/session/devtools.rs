//! The requests with which a developer looks into a page, or changes the world that it sees.

use pelorus_aria::Target;
use pelorus_core::{
    Code, Driver, Emulation, Failure, Locator, Mock, NetRequest, PageError, PictureArea, RequestGlob, ResourceKind,
    Since, Use, fold_third_parties, locating,
};
use pelorus_plan::locate;

use super::response::Response;

/// A list has the latest this many entries, unless all are asked for.
const MOST_LISTED: usize = 50;
/// How many bytes of each body one request shows.
const BODY_LIMIT: usize = 10_000;
const WHOLE_BODY_LIMIT: usize = 5 << 20;
const LONGEST_MESSAGE: usize = 2000;

/// The stretch that a list covers. What the last step did before it left a page belongs to the next page's list.
fn stretch(all: bool, count: impl Fn(Since) -> usize) -> Since {
    if all {
        Since::Tab
    } else if count(Since::Step) > count(Since::Document) {
        Since::Step
    } else {
        Since::Document
    }
}

fn keep_latest<T>(list: &mut Vec<T>) {
    list.drain(..list.len().saturating_sub(MOST_LISTED));
}

pub(super) async fn console(driver: &mut Driver, errors: bool, all: bool) -> Response {
    let since = stretch(all, |since| driver.traffic(since).judge(|traffic| traffic.messages.len()));
    let mut messages = driver.console(since).await;
    messages.retain(|message| !errors || message.level.is_error());
    let count = messages.len();
    if !all {
        keep_latest(&mut messages);
        for message in messages.iter_mut().filter(|message| message.text.len() > LONGEST_MESSAGE) {
            message.text.truncate(message.text.floor_char_boundary(LONGEST_MESSAGE));
            message.text.push('…');
        }
    }
    Response::Console { url: driver.location().url, left_out: count - messages.len(), messages }
}

pub(super) fn requests(driver: &Driver, pattern: Option<&RequestGlob>, failed: bool, all: bool) -> Response {
    let mut requests = driver.requests(stretch(all, |since| driver.traffic(since).judge(|it| it.requests.len())));
    requests.retain(|request| pattern.is_none_or(|pattern| pattern.matches(&request.url)));
    requests.retain(|request| !failed || request.failure().is_some());
    let count = requests.len();
    if !all && count > MOST_LISTED {
        // A development server's hundreds of modules would hide the requests that matter.
        requests.retain(|request| pattern.is_some() || !is_loaded_file(request));
        keep_latest(&mut requests);
    }
    Response::Requests { url: driver.location().url, left_out: count - requests.len(), requests }
}

fn is_loaded_file(request: &NetRequest) -> bool {
    use ResourceKind::{Font, Image, Media, Script, Style};
    matches!(request.kind, Script | Style | Image | Font | Media)
        && matches!(request.status, Some(..400))
        && !request.mocked
}

pub(super) async fn exchange(driver: &mut Driver, which: &str, full: bool) -> Result<Response, Failure> {
    let latest_match = || {
        let (pattern, requests) = (RequestGlob::from(which), driver.requests(Since::Tab));
        // A preflight may be logged after the request that it was made for.
        let matching = requests.iter().filter(|request| pattern.matches(&request.url));
        matching.max_by_key(|request| request.method != "OPTIONS").map(|request| request.number)
    };
    let no_match = || Failure::new(Code::NoMatch, format!("no request matches {which}; list the requests first"));
    let number = which.parse().ok().or_else(latest_match).ok_or_else(no_match)?;
    let limit = if full { WHOLE_BODY_LIMIT } else { BODY_LIMIT };
    Ok(Response::Exchange(Box::new(driver.exchange(number, limit).await?)))
}

/// A mock takes the place of one with the same pattern.
pub(super) async fn mock(driver: &mut Driver, added: Option<Mock>) -> Result<Response, Failure> {
    if let Some(added) = added {
        let mut mocks = driver.mocks();
        mocks.retain(|mock| mock.pattern != added.pattern);
        let is_full = mocks.len() >= Mock::MOST;
        let too_many = is_full.then(|| format!("there are {} mocks, which is the limit; clear some", Mock::MOST));
        if let Some(flaw) = added.flaw().or(too_many) {
            return Err(Failure::new(Code::Usage, flaw));
        }
        mocks.push(added);
        driver.set_mocks(mocks).await;
    }
    Ok(list_mocks(driver))
}

pub(super) async fn clear_mocks(driver: &mut Driver, pattern: Option<RequestGlob>) -> Result<Response, Failure> {
    let (cleared, kept): (Vec<_>, _) =
        driver.mocks().into_iter().partition(|mock| pattern.as_ref().is_none_or(|pattern| mock.pattern == *pattern));
    if let (Some(pattern), []) = (pattern, &cleared[..]) {
        return Err(Failure::new(Code::Usage, format!("no mock has the pattern {pattern}")));
    }
    driver.set_mocks(kept).await;
    Ok(list_mocks(driver))
}

fn list_mocks(driver: &Driver) -> Response {
    Response::Mocks(driver.mocks().iter().map(|mock| driver.vault().masked(mock.to_string())).collect())
}

pub(super) async fn emulate(driver: &mut Driver, changes: Emulation, reset: bool) -> Result<Response, Failure> {
    let emulation = if reset { changes } else { changes.over(driver.emulation()) };
    let mut reaction = driver.emulate(emulation.clone()).await?;
    fold_third_parties(&mut reaction.notices, &driver.location().url);
    Ok(Response::Emulated { emulation, reaction })
}

pub(super) async fn screenshot(
    driver: &mut Driver,
    target: Option<&Locator>,
    full_page: bool,
    refs: bool,
) -> Result<Response, Failure> {
    let area = match (target, full_page) {
        (Some(_), true) => {
            return Err(Failure::new(Code::Usage, "a picture is of one element or of the full page, not both"));
        }
        (Some(target), false) => PictureArea::Element(Box::new(element(driver, target).await?)),
        (None, true) => PictureArea::FullPage,
        (None, false) => PictureArea::Viewport,
    };
    let marks = if refs { Some(driver.current().await?) } else { None };
    Ok(Response::Picture(driver.picture(&area, marks.as_deref()).await?))
}

pub(super) async fn js(driver: &mut Driver, code: &str, target: Option<&Locator>) -> Result<Response, Failure> {
    let argument = match target {
        Some(target) => Some(element(driver, target).await?),
        None => None,
    };
    Ok(Response::Evaluated(driver.run_script(code, argument.as_ref()).await?))
}

/// Words may name what has no ref, such as a heading or a table.
async fn element(driver: &mut Driver, locator: &Locator) -> Result<Target, Failure> {
    let (page, position) = locating::locate(driver, locator, Use::Read, locate).await?;
    Ok(page.target_to_read(position).ok_or_else(|| PageError::Unsuitable(format!("{locator} names no element")))?)
}
