//! A set of tabs, of which one is current: the browser's side of [`Page`].

use std::{
    collections::HashSet,
    sync::Arc,
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use async_trait::async_trait;
use chromiumoxide::cdp::{browser_protocol::target::GetTargetInfoParams, js_protocol::runtime::EvaluateParams};
use pelorus_aria::{NodeId, Snapshot, SnapshotOptions};
use pelorus_core::{
    BoundAction, Dialog, Effects, Location, Page, PageError, PageLog, SecretFilter, Since, StorageState, TabInfo,
    Traffic,
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Context, ContextOptions, capture::Capture, cdp::Evaluated, document::Document, settle::Patience, state::TabState,
    storage, tab::Tab,
};

/// How often to read a page again whose document was replaced under the reading.
const READ_ATTEMPTS: u32 = 4;

/// A tab and the popups that it opens. Dropping it closes them.
pub struct BrowserPage {
    pub(crate) secret_filter: Option<Arc<dyn SecretFilter>>,
    pub(crate) context: Context,
    /// Tells its tabs from those of other pages.
    pub(crate) number: u32,
    pub(crate) tab: Tab,
    /// The tabs to go back to when the current one closes, latest last.
    pub(crate) earlier_tabs: Vec<Tab>,
    capture: Capture,
    /// The tab and its revision when it was last read, unless something has been done to it since.
    read_at: Option<(Tab, u64)>,
}

/// Stops the navigation of a step that is cancelled, since the page answers nothing while one is pending.
struct StopOnCancel(Option<Tab>);

impl Drop for StopOnCancel {
    fn drop(&mut self) {
        self.0.iter().for_each(|tab| drop(tab.stop_navigation()));
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    target_info: Titled,
}

#[derive(Deserialize)]
struct Titled {
    title: String,
}

impl BrowserPage {
    pub(crate) async fn open(context: Context) -> Result<Self, PageError> {
        static LAST_NUMBER: AtomicU32 = AtomicU32::new(0);
        let number = LAST_NUMBER.fetch_add(1, Ordering::Relaxed);
        let tab = Tab::open(&context.0.shared, &context.0.id, Some(number)).await?;
        Ok(Self {
            context,
            number,
            tab,
            earlier_tabs: Vec::new(),
            capture: Capture::default(),
            read_at: None,
            secret_filter: None,
        })
    }

    /// The [`Facts`](pelorus_aria::Facts) of the main document as JSON, for saving as a test fixture. Nothing is masked.
    pub async fn facts(&self) -> Result<serde_json::Value, PageError> {
        crate::capture::raw_facts(&self.tab.main_document().await?).await
    }

    /// Its tabs, oldest first.
    pub(crate) fn all_tabs(&self) -> Vec<Tab> {
        let shared = &self.context.0.shared;
        shared.state().tabs_of(self.number).map(|tab| Tab::of(shared, tab)).collect()
    }

    /// Reads the current tab, for an action's own use.
    pub(crate) async fn read(&mut self, options: &SnapshotOptions) -> Result<Snapshot, PageError> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            self.leave_closed_tab().await?;
            let tab = self.tab.clone();
            let read = async {
                tab.finish_navigation().await?;
                tab.unless_blocked(self.capture.snapshot(&tab, options)).await
            };
            match read.await {
                Err(PageError::Protocol { .. } | PageError::TabClosed) if attempt < READ_ATTEMPTS => {
                    tab.settle(Patience::GESTURE).await.ok();
                }
                // The page is at fault here, and not the browser.
                Err(PageError::Protocol { message, .. }) => {
                    return Err(PageError::Timeout(format!("the page to stay long enough to be read ({message})")));
                }
                read => return read,
            }
        }
    }
}

#[async_trait]
impl Page for BrowserPage {
    fn set_secret_filter(&mut self, filter: Arc<dyn SecretFilter>) {
        self.secret_filter = Some(filter);
    }

    async fn snapshot(&mut self, options: &SnapshotOptions) -> Result<Snapshot, PageError> {
        self.read_at = None;
        let revision = self.tab.with(|tab| tab.revision);
        let mut snapshot = self.read(options).await?;
        self.read_at = revision.map(|revision| (self.tab.clone(), revision));
        // The browser's error page and a blank used for storage have addresses of their own.
        snapshot.url = self.location().url;
        Ok(snapshot)
    }

    async fn has_changed(&mut self) -> bool {
        let Some((tab, revision)) = self.read_at.as_ref().filter(|(tab, _)| tab.id == self.tab.id) else { return true };
        if tab.with(|tab| tab.revision == *revision && !tab.main_frame().navigation.is_pending()) != Some(true) {
            return true;
        }
        let replies = tab.call_everywhere::<bool>("hasChanged", json!([])).await;
        replies.map_or(true, |replies| replies.iter().any(|(_, changed)| *changed))
    }

    async fn act(&mut self, action: &BoundAction) -> Result<Effects, PageError> {
        self.read_at = None;
        let mut guard = StopOnCancel(Some(self.tab.clone()));
        let effects = self.step(action).await;
        guard.0 = None;
        effects
    }

    async fn settle(&mut self, ceiling: Duration) -> Result<Effects, PageError> {
        self.read_at = None;
        self.finish_step(Patience::extra(ceiling), false).await
    }

    async fn background(&mut self) -> HashSet<NodeId> {
        let replies = self.tab.call_everywhere("backgroundIds", json!([]));
        let nodes = |(document, elements): (Document, Vec<u32>)| {
            elements.into_iter().map(move |element| NodeId { document: document.number, element })
        };
        replies.await.into_iter().flatten().flat_map(nodes).collect()
    }

    fn set_timeout(&mut self, timeout: Duration) {
        let mut state = self.context.0.shared.state();
        state
            .contexts
            .entry(self.context.0.id.clone())
            .and_modify(|context| context.navigation_timeout = Some(timeout));
    }

    fn location(&self) -> Location {
        self.tab.with(|tab| tab.location.clone()).unwrap_or_default()
    }

    fn dialog(&self) -> Option<Dialog> {
        self.tab.with(|tab| tab.dialog.clone()).flatten()
    }

    async fn tabs(&mut self) -> Result<Vec<TabInfo>, PageError> {
        self.leave_closed_tab().await?;
        let mut tabs = Vec::new();
        for tab in self.all_tabs() {
            let described = tab
                .shared
                .browser
                .ask::<Described, _>(GetTargetInfoParams { target_id: Some(tab.id.to_string().into()) });
            let title = described.await.map(|described| described.target_info.title).unwrap_or_default();
            let url = tab.with(|tab| tab.location.url.clone()).unwrap_or_default();
            tabs.push(TabInfo { number: tabs.len() + 1, url, title, current: tab.id == self.tab.id });
        }
        Ok(tabs)
    }

    async fn evaluate(&mut self, expression: &str) -> Result<serde_json::Value, PageError> {
        self.read_at = None;
        self.leave_closed_tab().await?;
        self.tab.finish_navigation().await?;
        let evaluation = self.tab.session.ask::<Evaluated, _>(EvaluateParams {
            return_by_value: Some(true),
            await_promise: Some(true),
            user_gesture: Some(true),
            ..EvaluateParams::new(expression)
        });
        match self.tab.unless_blocked(evaluation).await {
            // Such as a value that refers to itself.
            Err(PageError::Protocol { message, .. }) => Err(PageError::Script(message)),
            evaluated => evaluated?.value(),
        }
    }

    async fn screenshot(&mut self, marks: Option<&Snapshot>) -> Result<Vec<u8>, PageError> {
        self.leave_closed_tab().await?;
        self.tab.screenshot(marks).await
    }

    async fn storage_state(&mut self) -> Result<StorageState, PageError> {
        self.leave_closed_tab().await?;
        storage::read(self).await
    }

    async fn load_storage_state(&mut self, state: &StorageState) -> Result<(), PageError> {
        self.read_at = None;
        storage::write(self, state).await
    }

    async fn stranger(&mut self) -> Result<Box<dyn Page>, PageError> {
        let options = ContextOptions { answer_dialogs: true, downloads: None, ..(*self.context.0.options).clone() };
        Ok(Box::new(Context::create(&self.context.0.shared, options).await?.page().await?))
    }

    fn traffic(&self, since: Since) -> Traffic {
        self.tab.with(|tab| tab.traffic(since)).unwrap_or_default()
    }

    fn take_log(&mut self) -> Vec<PageLog> {
        self.context.0.shared.state().tabs_of(self.number).flat_map(TabState::take_log).collect()
    }
}

impl Drop for BrowserPage {
    fn drop(&mut self) {
        self.all_tabs().iter().for_each(Tab::close);
    }
}
