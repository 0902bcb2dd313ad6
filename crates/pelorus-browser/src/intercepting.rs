//! Holds all of a tab's requests on their way out, for a while.

use chromiumoxide::cdp::browser_protocol::{fetch, network::SetBypassServiceWorkerParams};
use futures::future::join_all;

use crate::{events::restore_interception, state::InterceptAll, tab::Tab};

/// The requests are held for as long as this lives.
pub(crate) struct Intercepting(Tab);

impl Intercepting {
    pub async fn begin(tab: &Tab, hold: InterceptAll) -> Self {
        let sessions = tab.with(|tab| {
            tab.intercept_all = Some(hold);
            tab.sessions.clone()
        });
        let intercepting = Self(tab.clone());
        if hold == InterceptAll::ServeBlanks {
            tab.session.post(SetBypassServiceWorkerParams::new(true));
        }
        let everything = || fetch::EnableParams { patterns: None, handle_auth_requests: Some(true) };
        let enabled = join_all(sessions.iter().flatten().map(|session| session.send(everything())));
        // A frame that hangs never confirms.
        tokio::time::timeout(tab.frame_timeout(), enabled).await.ok();
        intercepting
    }
}

impl Drop for Intercepting {
    fn drop(&mut self) {
        let Self(tab) = self;
        tab.with(|state| {
            state.intercept_all = None;
            for session in &state.sessions {
                drop(restore_interception(&tab.shared, session, state));
            }
        });
    }
}
