//! Applies the browser's events to the state.
//!
//! Events are applied in the order in which they arrive, and before any later reply is delivered.
//! So whoever has a command's reply also sees every event that came before it.

mod console;
mod details;
mod dialogs;
mod downloads;
mod emulation;
mod frames;
mod input;
mod interception;
mod mocks;
mod network;
mod passkeys;
mod sent_tokens;
mod targets;
mod tokens;

use std::sync::Arc;

use futures::StreamExt;
use url::Url;

pub(crate) use self::{emulation::emulate, interception::restore_interception, targets::auto_attach};
use crate::{
    cdp::{Connection, Incoming, Transport},
    state::Shared,
};

/// Starts following the browser at the other end of `transport`.
pub(crate) fn follow(transport: Transport, proxy: Option<Url>) -> Arc<Shared> {
    let Transport { outgoing, mut incoming } = transport;
    let shared = Arc::new(Shared::new(Connection::new(outgoing), proxy));
    // Weak, so that the link closes when the last handle is dropped.
    let follower = Arc::downgrade(&shared);
    tokio::spawn(async move {
        while let Some(mut message) = incoming.next().await {
            let Some(shared) = follower.upgrade() else { return };
            if let Some(event) = shared.connection.receive(&mut message) {
                tracing::trace!(method = event.method, "from the browser");
                apply(&shared, &event);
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

/// Each handler returns `None` for an event that it can't read, or whose tab has gone.
fn apply(shared: &Shared, event: &Incoming) -> Option<()> {
    let mut state = shared.state();
    if event.method == "Network.requestWillBeSent" {
        sent_tokens::note(&mut state, event);
    }
    match event.method.split_once('.')? {
        ("Target" | "Inspector", _) => targets::apply(shared, &mut state, event),
        ("WebAuthn", "credentialAdded" | "credentialAsserted") => passkeys::apply(&mut state, event),
        ("Browser", _) => downloads::apply(&mut state, event),
        ("Fetch", _) => interception::apply(shared, &mut state, event),
        ("Network", "dataReceived") => None,
        ("Network", name) => {
            let tab = state.tab_of(&event.session)?;
            if let (true, Some(filter)) = (name.ends_with("ExtraInfo"), &tab.secret_filter) {
                tokens::note(filter.as_ref(), event);
            }
            network::apply(tab, event);
            if tab.options.keep_details { details::apply(tab, event) } else { None }
        }
        ("Page", "javascriptDialogOpening" | "javascriptDialogClosed") => {
            dialogs::apply(state.tab_of(&event.session)?, event)
        }
        ("Page", "fileChooserOpened") | ("Input", "dragIntercepted") => {
            input::apply(state.tab_of(&event.session)?, event)
        }
        ("Runtime", "consoleAPICalled" | "exceptionThrown" | "exceptionRevoked") | ("Log", "entryAdded") => {
            console::apply(state.tab_of(&event.session)?, event)
        }
        ("Page", "frameNavigated") | ("Runtime", "executionContextCreated") => {
            frames::begin_document(&mut state, event)
        }
        _ => frames::apply(state.tab_of(&event.session)?, event),
    }
}
