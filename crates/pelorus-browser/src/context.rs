//! A browser context: one cookie jar, with its storage.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::{browser, target};
use pelorus_core::PageError;
use serde::Deserialize;

use crate::{
    clipboard,
    options::{ContextOptions, PROXY_BYPASS, proxy_server},
    state::{ContextState, Shared},
};

/// The id under which the context of the browser's profile is known here. The protocol names it by giving none.
const PROFILE: &str = "";

/// A cookie jar with its storage. Unless it is that of a profile, it is held in memory, and ends with its last clone
/// and page.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<ContextHandle>);

pub(crate) struct ContextHandle {
    pub shared: Arc<Shared>,
    pub id: String,
    pub options: Arc<ContextOptions>,
    pub owner: Owner,
}

/// Whose cookies and tabs a context holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Pelorus,
    /// The user, who is browsing in it.
    User,
}

/// A context's id as the protocol takes it.
pub(crate) fn protocol_id(id: &str) -> Option<browser::BrowserContextId> {
    (id != PROFILE).then(|| id.to_owned().into())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NewContext {
    browser_context_id: String,
}

impl Context {
    /// Whether its browser still answers. One that does not counts as gone from then on.
    pub async fn ping(&self) -> bool {
        self.0.shared.ping().await
    }

    pub(crate) async fn create(shared: &Arc<Shared>, options: ContextOptions) -> Result<Self, PageError> {
        let create = target::CreateBrowserContextParams {
            dispose_on_detach: Some(true),
            // A browser that someone else started has not had the proxy on its command line.
            proxy_server: shared.proxy.as_ref().map(proxy_server),
            proxy_bypass_list: shared.proxy.as_ref().map(|_| PROXY_BYPASS.to_owned()),
            ..Default::default()
        };
        let NewContext { browser_context_id: id } = shared.browser.ask(create).await?;
        Ok(Self::adopt(shared, id, options, Owner::Pelorus))
    }

    /// The context that the browser keeps on disk.
    pub(crate) fn of_profile(shared: &Arc<Shared>, options: ContextOptions, owner: Owner) -> Self {
        Self::adopt(shared, PROFILE.to_owned(), options, owner)
    }

    fn adopt(shared: &Arc<Shared>, id: String, options: ContextOptions, owner: Owner) -> Self {
        shared.browser.post(browser::SetDownloadBehaviorParams {
            behavior: match options.downloads {
                // Any other would also catch what the user downloads in other tabs.
                _ if owner == Owner::User => browser::SetDownloadBehaviorBehavior::Default,
                Some(_) => browser::SetDownloadBehaviorBehavior::AllowAndName,
                None => browser::SetDownloadBehaviorBehavior::Deny,
            },
            browser_context_id: protocol_id(&id),
            download_path: options.downloads.as_ref().map(|folder| folder.display().to_string()),
            events_enabled: Some(true),
        });
        if owner == Owner::Pelorus {
            clipboard::allow_writing(shared, &id);
        }
        let options = Arc::new(options);
        shared.state().contexts.insert(
            id.clone(),
            ContextState { is_users: owner == Owner::User, ..ContextState::new(Arc::clone(&options)) },
        );
        Self(Arc::new(ContextHandle { shared: Arc::clone(shared), id, options, owner }))
    }
}

impl Drop for ContextHandle {
    fn drop(&mut self) {
        self.shared.state().contexts.remove(&self.id);
        if let Some(id) = protocol_id(&self.id) {
            self.shared.browser.post(target::DisposeBrowserContextParams::new(id));
        }
    }
}
