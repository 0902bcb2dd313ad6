//! Actions on the tab as a whole: loading, history, dialogs and waiting.

use std::time::{Duration, Instant};

use chromiumoxide::cdp::browser_protocol::page;
use pelorus_aria::SnapshotOptions;
use pelorus_core::{DialogAnswer, NetError, Page, PageError};
use serde::Deserialize;

use crate::{BrowserPage, state::Navigation, tab::Tab};

/// How long a page gets to show that it still answers, before its tab is replaced.
const LIVENESS_TIMEOUT: Duration = Duration::from_secs(3);
const TEXT_RECHECK: Duration = Duration::from_millis(25);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Started {
    loader_id: Option<String>,
    error_text: Option<String>,
    #[serde(default)]
    is_download: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History {
    current_index: usize,
    entries: Vec<HistoryEntry>,
}

#[derive(Deserialize)]
struct HistoryEntry {
    id: i64,
    url: String,
}

impl BrowserPage {
    /// Gets the current tab ready to load a page, whatever state it is in. One that has crashed or
    /// hangs is replaced, since a navigation would wait for its process.
    pub(crate) async fn prepare_to_navigate(&mut self) -> Result<(), PageError> {
        self.leave_closed_tab().await?;
        let tab = self.tab.clone();
        let state = tab.with(|tab| {
            tab.step.leaving = true;
            (tab.dialog.take().is_some(), tab.location.clone())
        });
        let (has_dialog, location) = state.unwrap_or_default();
        if has_dialog {
            tab.session.post(page::HandleJavaScriptDialogParams::new(false));
        }
        tab.stop_navigation();
        // A new tab runs no script, and its process may still be starting.
        let is_new = location.url == "about:blank" && tab.with(|tab| tab.crashed) == Some(false);
        if is_new || matches!(tokio::time::timeout(LIVENESS_TIMEOUT, tab.begin_step()).await, Ok(Ok(()))) {
            return Ok(());
        }
        tab.close();
        self.tab = Tab::open(&tab.shared, &self.context.0.id, Some(self.number)).await?;
        self.tab.with(|tab| tab.replaces = Some(location.url));
        Ok(())
    }

    pub(super) async fn go_to(&self, url: &str) -> Result<(), PageError> {
        let tab = &self.tab;
        let failed = |cause| Err(PageError::Navigation { url: url.to_owned(), cause });
        tab.with(|tab| {
            tab.step.leaving = true;
            tab.replaces = None;
        });
        self.park_pointer();
        self.expect_navigation();
        let started = tab.session.ask_within::<Started, _>(tab.navigation_timeout(), page::NavigateParams::new(url));
        let started = match tab.unless_blocked(started).await {
            Err(PageError::Unresponsive) => return Err(tab.give_up_navigation()),
            Err(PageError::Protocol { .. }) => {
                tab.stop_navigation();
                return failed(NetError::InvalidAddress);
            }
            started => started?,
        };
        let saves_downloads = self.context.0.options.downloads.is_some();
        tab.with(|tab| {
            if started.is_download && saves_downloads {
                tab.expect_download();
            }
            // The reply can overtake the events of a navigation that fetches nothing.
            let is_coming = started.error_text.is_none()
                && !tab.step.navigated
                && (started.loader_id.is_some() || tab.location.url != url);
            // The old page may raise dialogs until the new one has committed.
            tab.step.leaving &= is_coming && started.loader_id.is_some();
            let navigation = &mut tab.main_frame().navigation;
            if is_coming && !navigation.is_pending() {
                *navigation = Navigation::announced();
            }
        });
        match started.error_text.as_deref().map(NetError::from_chromium) {
            _ if started.is_download && saves_downloads => Ok(()),
            _ if started.is_download => failed(NetError::Download),
            Some(NetError::Aborted) => failed(NetError::Aborted),
            // The error page that follows says whether the server answered, and with what.
            Some(error)
                if tab.with(|tab| tab.step.navigated || tab.main_frame().navigation.is_pending()) == Some(false) =>
            {
                failed(error)
            }
            _ => Ok(()),
        }
    }

    pub(super) async fn go_through_history(&self, distance: isize) -> Result<(), PageError> {
        let History { current_index, entries } =
            self.tab.session.ask(page::GetNavigationHistoryParams::default()).await?;
        // The blank pages that pelorus itself loaded are not the user's history.
        let is_own =
            |entry: &&HistoryEntry| entry.url == "about:blank" || entry.url.ends_with(crate::storage::BLANK_PATH);
        let entry = current_index
            .checked_add_signed(distance)
            .and_then(|index| entries.get(index))
            .filter(|entry| !is_own(entry));
        let way = if distance < 0 { "back" } else { "forward" };
        let entry = entry.ok_or_else(|| PageError::Unsuitable(format!("there is no page to go {way} to")))?;
        self.expect_navigation();
        self.tab.unless_blocked(self.tab.session.send(page::NavigateToHistoryEntryParams::new(entry.id))).await
    }

    pub(super) async fn reload(&self) -> Result<(), PageError> {
        if let Some(url) = self.tab.with(|tab| tab.replaces.take()).flatten() {
            return self.go_to(&url).await;
        }
        self.expect_navigation();
        self.tab.unless_blocked(self.tab.session.send(page::ReloadParams::default())).await
    }

    fn expect_navigation(&self) {
        self.tab.with(|tab| tab.main_frame().navigation = Navigation::announced());
    }

    pub(super) async fn answer_dialog(&self, answer: DialogAnswer, text: Option<String>) -> Result<(), PageError> {
        let default_text = self.tab.with(|tab| tab.dialog.as_ref().map(|_| tab.dialog_default.clone())).flatten();
        let default_text = default_text.ok_or_else(|| PageError::Unsuitable("no dialog is open".to_owned()))?;
        let accept = answer == DialogAnswer::Accept;
        self.tab
            .session
            .send(page::HandleJavaScriptDialogParams { accept, prompt_text: Some(text.unwrap_or(default_text)) })
            .await
    }

    async fn shows(&mut self, text: &str) -> Result<bool, PageError> {
        let snapshot = self.snapshot(&SnapshotOptions::default()).await?;
        Ok(match &self.secret_filter {
            Some(filter) => filter.shows(snapshot, text),
            None => snapshot.mentions(text),
        })
    }

    pub(super) async fn wait_for_text(&mut self, text: &str) -> Result<(), PageError> {
        let (started, limit) = (Instant::now(), self.tab.navigation_timeout());
        let mut read_at = started;
        while !self.shows(text).await? {
            // Some changes leave no sign, so the page is read now and then even without one.
            loop {
                if started.elapsed() > limit {
                    return Err(PageError::Timeout(format!("the text {text:?}")));
                }
                tokio::time::sleep(TEXT_RECHECK).await;
                if self.has_changed().await || read_at.elapsed() > 20 * TEXT_RECHECK {
                    break;
                }
            }
            read_at = Instant::now();
        }
        Ok(())
    }
}
