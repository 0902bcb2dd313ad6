//! Puts stops to the user, who may supply a value, give a hint, or take over in a visible window.

use std::time::Duration;

use pelorus_browser::{Browser, BrowserOptions, ContextOptions};
use pelorus_core::{Driver, Event, Raw};
use pelorus_navigator::{Attempts, Ending, Navigator, Need};

use super::{job::JobSpec, tab_factory::TabFactory};
use crate::{Error, Help, HelpRequest, Pelorus, User};

const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

/// Works until the goal is met, it fails, or it stops and the user does not help.
pub(super) async fn drive_with_help(
    pelorus: &Pelorus,
    spec: &JobSpec,
    navigator: &mut Navigator<'_>,
    tabs: &TabFactory,
) -> Ending {
    loop {
        let ending = navigator.drive().await;
        let Ending::Stopped(need) = &ending else { return ending };
        announce_stop(pelorus, spec.number, need);
        if !ask_for_help(pelorus, need, spec, navigator, tabs).await {
            return ending;
        }
    }
}

pub(super) fn announce_stop(pelorus: &Pelorus, number: usize, need: &Need) {
    pelorus.events.emit(number, &Event::Stopped(need.stop.clone()));
}

/// Whether the user has done something that lets the loop go on.
async fn ask_for_help(
    pelorus: &Pelorus,
    need: &Need,
    spec: &JobSpec,
    navigator: &mut Navigator<'_>,
    tabs: &TabFactory,
) -> bool {
    let Some(user) = &pelorus.user else { return false };
    let request = HelpRequest {
        stop: need.stop.clone(),
        url: navigator.driver().location().url,
        diff: navigator.last_answer().unwrap_or_default(),
        missing: need.missing.clone(),
        window: can_show_window(pelorus),
    };
    loop {
        match user.help(&request).await {
            Help::Values(values) => values.into_iter().for_each(|(name, value)| navigator.supply(&name, value)),
            Help::Hint(hint) => navigator.hint(&hint),
            Help::Window => match hand_over(pelorus, user.as_ref(), spec, navigator, tabs).await {
                Ok(finished) => return finished,
                Err(error) => {
                    navigator
                        .emit(&Event::Note { text: tabs.vault.masked(format!("the window did not work: {error}")) });
                    continue;
                }
            },
            Help::Quit => return false,
        }
        return true;
    }
}

/// Whether the browser in use has a window already, or is someone else's to show.
pub(super) fn is_visible(pelorus: &Pelorus) -> bool {
    let browser = &pelorus.settings().browser;
    browser.headed || browser.attach || browser.cdp_url.is_some() || pelorus.settings().grid.is_some()
}

fn can_show_window(pelorus: &Pelorus) -> bool {
    is_visible(pelorus) || pelorus_platform::system::has_display()
}

/// Hands the page over to a person in a visible window, and takes the session back. Tells whether the person finished.
async fn hand_over(
    pelorus: &Pelorus,
    user: &dyn User,
    spec: &JobSpec,
    navigator: &mut Navigator<'_>,
    tabs: &TabFactory,
) -> Result<bool, Error> {
    if is_visible(pelorus) {
        let finished = watch(pelorus, user, spec, navigator.driver()).await;
        navigator.take_back(false);
        return Ok(finished);
    }
    let (session, address) = (navigator.driver().storage_state().await?, navigator.driver().address());
    let browser = start_visible(&pelorus.settings().browser).await?;
    let in_window = async {
        let options = ContextOptions { answer_dialogs: false, creates_passkeys: false, ..tabs.options.clone() };
        let (_context, mut driver) =
            TabFactory { options, ..tabs.clone() }.in_new_context(&browser, Some(&session)).await?;
        // The page that answered a submission may not be there for the asking.
        let target = if spec.is_reach() { spec.url.clone().map(Raw::new) } else { None };
        if let Some(url) = target.or(address) {
            driver.open(&url).await?;
        }
        if !watch(pelorus, user, spec, &mut driver).await {
            return Ok(None);
        }
        driver.storage_state().await.map(Some)
    };
    let session = in_window.await;
    browser.close().await;
    let Some(session) = session? else { return Ok(false) };
    navigator.driver().load_storage_state(&session).await?;
    navigator.take_back(true);
    Ok(true)
}

async fn start_visible(options: &BrowserOptions) -> Result<Browser, Error> {
    let has_no_window = |path: &std::path::PathBuf| path.to_string_lossy().contains("headless");
    let executable = options.executable.clone().filter(|path| !has_no_window(path));
    Ok(Browser::start(&BrowserOptions { headed: true, executable, profile: None, ..options.clone() }).await?)
}

/// Waits until the person says so, or until they have brought the page to the target.
async fn watch(pelorus: &Pelorus, user: &dyn User, spec: &JobSpec, driver: &mut Driver) -> bool {
    let mut attempts = Attempts::default();
    let mut watcher = spec.navigator(driver, &mut attempts, pelorus.rules(), pelorus.events.as_ref(), Vec::new());
    let reaches_target = async {
        // A page that passes for the target from the start shows nothing of what the person has done.
        let mut has_left = false;
        loop {
            let is_there = spec.is_reach() && watcher.is_on_target().await;
            if is_there && has_left {
                return true;
            }
            has_left |= !is_there;
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    };
    tokio::select! {
        finished = user.wait_for_window() => finished,
        arrived = reaches_target => arrived,
    }
}
