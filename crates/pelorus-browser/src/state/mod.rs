//! What is known of the browser's tabs, frames and requests.
//!
//! Events are applied in the order in which they arrive, and before any later reply is delivered.
//! So whoever has a command's reply also sees every event that came before it.

mod dialogs;
mod downloads;
mod frames;
mod interception;
mod network;
mod resending;
mod tab_state;
mod targets;

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures::StreamExt;
use pelorus_core::PageError;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;
use url::Url;

pub(crate) use self::{
    frames::Navigation,
    interception::{Hold, intercept},
    network::explain,
    tab_state::{FileChooser, StepState, TabState},
};
use crate::{
    ContextOptions,
    cdp::{Connection, Incoming, Session, Transport},
    scripts::Scripts,
};

/// Some expectations lapse with no event to say so; waiters look again this often.
const RECHECK: Duration = Duration::from_millis(50);

/// The connection and the state, shared by every handle to one browser.
pub(crate) struct Shared {
    pub connection: Arc<Connection>,
    pub browser: Session,
    pub scripts: Scripts,
    /// The proxy, whose URL may hold the answer to its challenge.
    pub proxy: Option<Url>,
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
pub(crate) struct State {
    /// Our tabs, oldest first.
    pub tabs: Vec<TabState>,
    pub contexts: FxHashMap<String, ContextState>,
    last_document: u32,
}

pub(crate) struct ContextState {
    pub options: Arc<ContextOptions>,
    /// At first the one in the options.
    pub navigation_timeout: Option<Duration>,
    /// The origins that may have stored something.
    pub origins: BTreeSet<String>,
    /// The page that acted last. It gets the tabs that name no opener, as a middle click's does not.
    pub last_actor: Option<u32>,
    /// The site has turned the HTTP credentials down, so they are not sent again.
    auth_refused: bool,
}

impl ContextState {
    pub fn new(options: Arc<ContextOptions>) -> Self {
        Self {
            navigation_timeout: options.navigation_timeout,
            options,
            origins: BTreeSet::new(),
            last_actor: None,
            auth_refused: false,
        }
    }
}

impl Shared {
    /// Starts following the browser at the other end of `transport`.
    pub fn follow(transport: Transport, proxy: Option<Url>) -> Arc<Self> {
        let Transport { outgoing, mut incoming } = transport;
        let connection = Connection::new(outgoing);
        let shared = Arc::new(Self {
            browser: connection.session(""),
            connection,
            scripts: Scripts::new(),
            proxy,
            state: Mutex::default(),
            changed: Notify::new(),
        });
        // Weak, so that the link closes when the last handle is dropped.
        let follower = Arc::downgrade(&shared);
        tokio::spawn(async move {
            while let Some(mut message) = incoming.next().await {
                let Some(shared) = follower.upgrade() else { return };
                if let Some(event) = shared.connection.receive(&mut message) {
                    tracing::trace!(method = event.method, "from the browser");
                    shared.apply(&event);
                    shared.changed.notify_waiters();
                }
            }
            if let Some(shared) = follower.upgrade() {
                shared.connection.close();
                shared.changed.notify_waiters();
            }
        });
        shared
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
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

    fn apply(&self, event: &Incoming) -> Option<()> {
        let mut state = self.state();
        match event.method.split_once('.')? {
            ("Target" | "Inspector", _) => targets::apply(self, &mut state, event),
            ("Browser", _) => downloads::apply(&mut state, event),
            ("Fetch", _) => interception::apply(self, &mut state, event),
            ("Network", _) => network::apply(state.tab_of(&event.session)?, event),
            ("Page", "javascriptDialogOpening" | "javascriptDialogClosed") => {
                dialogs::apply(state.tab_of(&event.session)?, event)
            }
            ("Page", "frameNavigated") | ("Runtime", "executionContextCreated") => {
                frames::begin_document(&mut state, event)
            }
            _ => frames::apply(state.tab_of(&event.session)?, event)
                .or_else(|| state.tab_of(&event.session)?.note(event)),
        }
    }
}

impl State {
    pub fn tab(&mut self, id: &str) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| *tab.id == *id)
    }

    /// The tabs of one page, oldest first.
    pub fn tabs_of(&mut self, page: u32) -> impl Iterator<Item = &mut TabState> {
        self.tabs.iter_mut().filter(move |tab| tab.page == Some(page))
    }

    fn tab_of(&mut self, session: &Session) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| tab.sessions.contains(session))
    }
}

impl Incoming<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).ok()
    }
}
