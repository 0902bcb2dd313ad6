//! Who may use the clipboard from a script. Nobody is there to answer the browser's own question.
//!
//! Any page may write after a click, as in a person's browser. Only the site that wrote last may read, so that one
//! site never learns what was copied on another. Pasting with the keys needs no permission.

use chromiumoxide::cdp::browser_protocol::browser::{PermissionDescriptor, PermissionSetting, SetPermissionParams};

use crate::{context::protocol_id, launch::BrowserVersion, state::Shared, tab::Tab};

fn permission(context: &str, name: &str, origin: Option<String>, setting: PermissionSetting) -> SetPermissionParams {
    SetPermissionParams {
        origin,
        browser_context_id: protocol_id(context),
        ..SetPermissionParams::new(PermissionDescriptor::new(name), setting)
    }
}

pub(crate) fn allow_writing(shared: &Shared, context: &str) {
    shared.browser.post(permission(context, "clipboard-write", None, PermissionSetting::Granted));
}

impl Tab {
    /// Passes the right to read to the origin that has just written.
    pub async fn note_copy(&self, origin: &str) {
        // A visible browser shares the clipboard with its user, who can answer for it.
        if !self.shared.version.get().is_some_and(BrowserVersion::is_headless) {
            return;
        }
        let Some(context) = self.with(|tab| tab.context.clone()) else { return };
        let earlier = self.shared.state().last_copy.replace((context.clone(), origin.to_owned()));
        if let Some((context, origin)) = earlier {
            self.shared.browser.post(permission(&context, "clipboard-read", Some(origin), PermissionSetting::Denied));
        }
        let grant = permission(&context, "clipboard-read", Some(origin.to_owned()), PermissionSetting::Granted);
        // An opaque origin can't be granted anything.
        self.shared.browser.send(grant).await.ok();
    }
}
