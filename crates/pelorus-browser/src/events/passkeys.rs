//! Passkeys that a page makes or uses, and the tabs that need a copy of them.

use serde::Deserialize;

use crate::{
    cdp::Incoming,
    state::{ContextState, Reported, State, TabState},
};

#[derive(Deserialize)]
struct Used {
    credential: Reported,
}

pub(super) fn apply(state: &mut State, event: &Incoming) -> Option<()> {
    let passkey = event.parse::<Used>()?.credential.into_passkey()?;
    let context = state.tab_of(&event.session)?.context.clone();
    passkey.add_to(&mut state.contexts.get_mut(&context)?.passkeys);
    let others = state.tabs.iter().filter(|tab| tab.context == context && !tab.has_session(&event.session));
    for tab in others {
        equip(tab, state.contexts.get(&context)?);
    }
    Some(())
}

/// Gives the tab an authenticator with its context's passkeys, if there are any or pages may make some.
pub(super) fn equip(tab: &TabState, context: &ContextState) {
    if context.options.creates_passkeys || !context.passkeys.is_empty() {
        let (authenticator, session, passkeys) =
            (tab.authenticator.clone(), tab.session.clone(), context.passkeys.clone());
        tokio::spawn(async move { authenticator.hold(&session, &passkeys).await.ok() });
    }
}
