//! The state of a whole browser, and waiting for it to change.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use pelorus_core::{PageError, Passkey, RequestHeader};
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;
use tokio::sync::Notify;
use url::Url;

use super::{
    download_budget::DownloadBudget,
    long_polls::LongPolls,
    tab_state::{Overrides, TabState},
};
use crate::{
    bridge::Scripts,
    cdp::{Connection, Session},
    launch::BrowserVersion,
    options::ContextOptions,
};

/// Some expectations lapse with no event to say so; waiters look again this often.
const RECHECK: Duration = Duration::from_millis(50);
const PING_TIMEOUT: Duration = Duration::from_secs(10);

/// The connection and the state, shared by every handle to one browser.
pub(crate) struct Shared {
    pub connection: Arc<Connection>,
    pub browser: Session,
    pub scripts: Scripts,
    /// The proxy, whose URL may hold the answer to its challenge.
    pub proxy: Option<Url>,
    /// Known once the browser has answered.
    pub version: OnceLock<BrowserVersion>,
    state: Mutex<State>,
    pub changed: Notify,
}

#[derive(Default)]
pub(crate) struct State {
    /// Our tabs, oldest first.
    pub tabs: Vec<TabState>,
    pub contexts: FxHashMap<String, ContextState>,
    /// The tabs that we have opened in a profile and not yet taken on, each with its context.
    pub claims: FxHashMap<Arc<str>, String>,
    pub long_polls: LongPolls,
    pub last_document: u32,
    /// The context and the origin that wrote to the clipboard last.
    pub last_copy: Option<(String, String)>,
}

pub(crate) struct ContextState {
    pub options: Arc<ContextOptions>,
    /// At first the one in the options.
    pub navigation_timeout: Option<Duration>,
    pub overrides: Arc<Overrides>,
    /// Whether the user is browsing in it.
    pub is_users: bool,
    pub downloads: DownloadBudget,
    /// The origins that may have stored something.
    pub origins: BTreeSet<String>,
    /// The last that scripts have sent, oldest first.
    pub request_headers: Vec<RequestHeader>,
    /// The page that acted last. It gets the tabs that name no opener, as a middle click's does not.
    pub last_actor: Option<u32>,
    /// The site has turned the HTTP credentials down, so they are not sent again.
    pub auth_refused: bool,
    pub passkeys: Vec<Passkey>,
}

impl ContextState {
    pub fn new(options: Arc<ContextOptions>) -> Self {
        Self {
            navigation_timeout: options.navigation_timeout,
            downloads: DownloadBudget::new(&options),
            overrides: Arc::new(Overrides { emulation: options.emulation.clone(), mocks: Vec::new() }),
            options,
            origins: BTreeSet::new(),
            request_headers: Vec::new(),
            last_actor: None,
            is_users: false,
            auth_refused: false,
            passkeys: Vec::new(),
        }
    }
}

impl Shared {
    pub fn new(connection: Arc<Connection>, proxy: Option<Url>) -> Self {
        Self {
            browser: connection.session(""),
            connection,
            scripts: Scripts::new(),
            proxy,
            version: OnceLock::new(),
            state: Mutex::default(),
            changed: Notify::new(),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the browser answers. One that does not is given up, since a frozen machine closes no connection.
    pub async fn ping(&self) -> bool {
        let answer = self.browser.ask_within::<IgnoredAny, _>(PING_TIMEOUT, GetVersionParams::default()).await;
        if matches!(answer, Err(PageError::Unresponsive)) {
            self.connection.close();
        }
        !self.connection.is_closed()
    }

    /// Waits until `look` finds something, or the browser goes.
    pub async fn wait_for<T>(&self, mut look: impl FnMut(&mut State) -> Option<T>) -> Result<T, PageError> {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = look(&mut self.state()) {
                return Ok(found);
            }
            if self.connection.is_closed() {
                return Err(PageError::BrowserGone);
            }
            tokio::time::timeout(RECHECK, changed).await.ok();
        }
    }
}

impl State {
    pub fn tab(&mut self, id: &str) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| *tab.id == *id)
    }

    /// Brings the long polls up to date with what a tab's document has requested, and returns both.
    pub fn with_long_polls(&mut self, id: &str, silence: Duration) -> Option<(&TabState, &LongPolls)> {
        let tab = self.tabs.iter().find(|tab| *tab.id == *id)?;
        let requests = tab.requests.listed().filter(|request| request.epoch.document == tab.epoch.document);
        let all = self.tabs.iter().flat_map(|tab| tab.requests.listed());
        self.long_polls.learn(&requests.collect::<Vec<_>>(), &all, silence);
        Some((tab, &self.long_polls))
    }

    /// Notes that a tab's page is still waiting for its request to this address.
    pub fn note_awaited(&mut self, id: &str, url: &str, silence: Duration) {
        let requests = self.tabs.iter().filter(|tab| *tab.id == *id).flat_map(|tab| tab.requests.listed());
        for request in requests.filter(|request| request.summary.url == url) {
            self.long_polls.learn_from_page(request, silence);
        }
    }

    /// The tabs of one page, oldest first.
    pub fn tabs_of(&mut self, page: u32) -> impl Iterator<Item = &mut TabState> {
        self.tabs.iter_mut().filter(move |tab| tab.page == Some(page))
    }

    pub fn tab_of(&mut self, session: &Session) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| tab.has_session(session))
    }
}
