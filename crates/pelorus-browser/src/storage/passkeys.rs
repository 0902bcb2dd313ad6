//! The passkeys of a session.

use pelorus_core::{PageError, Passkey};

use crate::BrowserPage;

pub(super) fn read(page: &BrowserPage) -> Vec<Passkey> {
    let context = &page.context.0;
    context.shared.state().contexts.get(&context.id).map(|context| context.passkeys.clone()).unwrap_or_default()
}

/// Adds them to the context, for its later tabs, and to the page's own tabs.
pub(super) async fn write(page: &BrowserPage, passkeys: &[Passkey]) -> Result<(), PageError> {
    if passkeys.is_empty() {
        return Ok(());
    }
    let mut all = read(page);
    passkeys.iter().cloned().for_each(|passkey| passkey.add_to(&mut all));
    for tab in page.all_tabs() {
        if let Some(authenticator) = tab.with(|tab| tab.authenticator.clone()) {
            authenticator.hold(&tab.session, &all).await?;
        }
    }
    let context = &page.context.0;
    context.shared.state().contexts.entry(context.id.clone()).and_modify(|context| context.passkeys = all);
    Ok(())
}
