//! Hands the page over to a person in a visible window, and takes the session back.

use std::time::Duration;

use pelorus_browser::{Browser, BrowserOptions, ContextOptions};
use pelorus_core::{Driver, Goal, Raw};
use pelorus_navigator::{Attempts, Navigator};

use super::{attend::Errand, tabs::Tabs};
use crate::{Error, Pelorus, User};

const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

/// Whether the browser in use has a window already, or is someone else's to show.
fn is_visible(pelorus: &Pelorus) -> bool {
    let browser = &pelorus.settings().browser;
    browser.headed || browser.cdp_url.is_some()
}

pub(super) fn is_possible(pelorus: &Pelorus) -> bool {
    is_visible(pelorus) || pelorus_platform::system::has_display()
}

/// Whether the person finished.
pub(super) async fn hand_over(
    pelorus: &Pelorus,
    user: &dyn User,
    errand: &Errand,
    navigator: &mut Navigator<'_>,
    tabs: &Tabs,
) -> Result<bool, Error> {
    if is_visible(pelorus) {
        let finished = watch(pelorus, user, errand, navigator.driver()).await;
        navigator.take_back(false);
        return Ok(finished);
    }
    let (session, address) = (navigator.driver().storage_state().await?, navigator.driver().address());
    let browser = start_visible(&pelorus.settings().browser).await?;
    let in_window = async {
        let options = ContextOptions { answer_dialogs: false, ..tabs.options.clone() };
        let (_context, mut driver) = Tabs { options, ..tabs.clone() }.first(&browser, Some(&session)).await?;
        // The page that answered a submission may not be there for the asking.
        let target = errand.url.clone().filter(|_| matches!(errand.goal, Goal::Reach(_))).map(Raw::new);
        if let Some(url) = target.or(address) {
            driver.open(&url).await?;
        }
        if !watch(pelorus, user, errand, &mut driver).await {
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
    Ok(Browser::start(&BrowserOptions { headed: true, executable, ..options.clone() }).await?)
}

/// Waits until the person says so, or until they have brought the page to the target.
async fn watch(pelorus: &Pelorus, user: &dyn User, errand: &Errand, driver: &mut Driver) -> bool {
    let mut attempts = Attempts::default();
    let mut watcher = Navigator::new(driver, &mut attempts, pelorus.rules(), errand.job(pelorus));
    let reaches_target = async {
        // A page that passes for the target from the start shows nothing of what the person has done.
        let mut has_left = false;
        loop {
            let is_there = matches!(errand.goal, Goal::Reach(_)) && watcher.is_on_target().await;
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
