//! Turns what a caller named into elements of the page as it is now.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use pelorus_aria::{Found, Layout, Paging, Ref, Snapshot, SnapshotOptions, Wording};

use crate::{Action, Code, Driver, Failure, Locator, Match, PageError, Point, Use, WordMatcher};

/// How long something that is named in words or by CSS gets to appear.
const APPEAR_TIMEOUT: Duration = Duration::from_secs(2);
const MOST_TARGETS: usize = 200;
const POLL: Duration = Duration::from_millis(50);

/// The action with a ref for each element, and the [`points`](crate::BoundAction::points) at which to act on them.
pub async fn resolve(
    driver: &mut Driver,
    action: Action<Locator>,
    matcher: WordMatcher,
) -> Result<(Action, Vec<Option<Point>>), Failure> {
    if action.targets().len() > MOST_TARGETS {
        return Err(Failure::new(Code::Usage, format!("a stroke goes through at most {MOST_TARGETS} points")));
    }
    let uses_pointer =
        matches!(action, Action::Click { .. } | Action::Hover { .. } | Action::Drag { .. } | Action::Scroll { .. });
    let point_of = |locator: &Locator| match locator {
        Locator::Point(point) if uses_pointer => Some(*point),
        _ => None,
    };
    let points = action.targets().into_iter().map(point_of).collect();
    let mut refs = Vec::new();
    for locator in action.targets() {
        if let Locator::Ref(reference) = locator {
            let is_check = action.target_use() == Use::Check;
            let tick = is_check.then(|| box_of_row(&driver.last_snapshot(), *reference)).flatten();
            refs.push(tick.unwrap_or(*reference));
        } else {
            let (page, position) = locate(driver, locator, action.target_use(), matcher).await?;
            refs.push(ref_at(&page, position)?);
        }
    }
    let mut refs = refs.into_iter();
    Ok((action.try_map(|locator| refs.next().ok_or_else(|| no_match(&locator)))?, points))
}

/// The box that a row's ref stands for. A box's own ref needs no layout of the page.
fn box_of_row(page: &Snapshot, row: Ref) -> Option<Ref> {
    let position = page.position(row).filter(|at| page.nodes[*at].states.checked.is_none())?;
    page.nodes[Layout::new(page).box_of_row(position)?].reference
}

/// The page, and the position in it of the one node that `locator` names.
pub async fn locate(
    driver: &mut Driver,
    locator: &Locator,
    purpose: Use,
    matcher: WordMatcher,
) -> Result<(Arc<Snapshot>, usize), Failure> {
    let for_reading = purpose == Use::Read;
    let started = Instant::now();
    loop {
        let page = match locator {
            Locator::Css(css) => {
                let include = vec![css.clone()];
                driver.snapshot(&SnapshotOptions { include, for_reading, ..SnapshotOptions::default() }).await?
            }
            _ if for_reading => driver.current_for_reading().await?,
            _ => driver.current().await?,
        };
        let found = match locator {
            Locator::Ref(reference) => {
                let position = page.position(*reference).ok_or(PageError::StaleRef(*reference))?;
                return Ok((page, position));
            }
            Locator::Point(point) => return Ok(driver.node_at(*point).await?),
            Locator::Words(words) => matcher(words, purpose, &page),
            Locator::Css(_) => sole_match(locator, &page),
        };
        if let Some(found) = settled(found, started).await {
            return Ok((page, found?));
        }
    }
}

/// What `look` makes of the page, once it finds something exact or the time for that to appear is up.
pub async fn wait_for<T>(
    driver: &mut Driver,
    look: impl Fn(&Snapshot) -> Result<Match<T>, Failure>,
) -> Result<T, Failure> {
    let started = Instant::now();
    loop {
        let found = look(&*driver.current().await?);
        if let Some(found) = settled(found, started).await {
            return found;
        }
    }
}

/// `None`, after a pause, if it is worth looking again.
async fn settled<T>(found: Result<Match<T>, Failure>, started: Instant) -> Option<Result<T, Failure>> {
    let may_improve = found.as_ref().map_or_else(|failure| failure.code == Code::NoMatch, |found| !found.is_exact);
    if may_improve && started.elapsed() < APPEAR_TIMEOUT {
        tokio::time::sleep(POLL).await;
        return None;
    }
    Some(found.map(|found| found.value))
}

fn sole_match(locator: &Locator, page: &Snapshot) -> Result<Match<usize>, Failure> {
    let matches: Vec<usize> = (0..page.nodes.len()).filter(|at| page.nodes[*at].is_included).collect();
    match matches[..] {
        [] => Err(no_match(locator)),
        [value] => Ok(Match { value, is_exact: true }),
        _ => {
            let list = Layout::new(page).list(&matches);
            Err(Failure::new(Code::Ambiguous, format!("{locator} matches {} elements: {list}", matches.len())))
        }
    }
}

fn no_match(locator: &Locator) -> Failure {
    Failure::new(Code::NoMatch, format!("nothing on the page matches {locator}"))
}

/// The ref of the node at `position`.
pub fn ref_at(page: &Snapshot, position: usize) -> Result<Ref, Failure> {
    let reference = page.nodes.get(position).and_then(|node| node.reference);
    reference
        .ok_or_else(|| Failure::new(Code::Inert, "the element is inert, as behind a modal dialog; close that first"))
}

/// The places on the page that hold `text`. That there are none is a failure.
pub async fn find(driver: &mut Driver, text: &str, wording: Wording) -> Result<Found, Failure> {
    if text.trim().is_empty() {
        return Err(Failure::new(Code::Usage, "the text to find is empty"));
    }
    // The page is masked, so a secret is found as its placeholder and can't be guessed letter by letter.
    let text = driver.vault().masked(text);
    let found = driver.current_for_reading().await?.find(&text, wording);
    if found.places.is_empty() {
        return Err(Failure::new(Code::NoMatch, format!("the page does not have the text {text:?}")));
    }
    Ok(found)
}

/// The page's main content, or that of `target`, as Markdown.
pub async fn read(
    driver: &mut Driver,
    target: Option<&Locator>,
    paging: Paging,
    wording: Wording,
    matcher: WordMatcher,
) -> Result<String, Failure> {
    let (page, part) = match target {
        Some(target) => locate(driver, target, Use::Read, matcher).await.map(|(page, part)| (page, Some(part)))?,
        None => (driver.current_for_reading().await?, None),
    };
    Ok(page.markdown(part, paging, wording))
}
