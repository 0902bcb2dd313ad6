//! A browser context: one cookie jar, with its storage.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::{browser, target};
use pelorus_core::PageError;
use serde::Deserialize;

use crate::{
    options::{ContextOptions, PROXY_BYPASS, proxy_server},
    state::{ContextState, Shared},
};

/// A cookie jar and storage of its own, held in memory. It ends with its last clone and page.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<ContextHandle>);

pub(crate) struct ContextHandle {
    pub shared: Arc<Shared>,
    pub id: String,
    pub options: Arc<ContextOptions>,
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
        shared.browser.post(browser::SetDownloadBehaviorParams {
            behavior: match options.downloads {
                Some(_) => browser::SetDownloadBehaviorBehavior::AllowAndName,
                None => browser::SetDownloadBehaviorBehavior::Deny,
            },
            browser_context_id: Some(id.clone().into()),
            download_path: options.downloads.as_ref().map(|folder| folder.display().to_string()),
            events_enabled: Some(true),
        });
        let options = Arc::new(options);
        shared.state().contexts.insert(id.clone(), ContextState::new(Arc::clone(&options)));
        Ok(Self(Arc::new(ContextHandle { shared: Arc::clone(shared), id, options })))
    }
}

impl Drop for ContextHandle {
    fn drop(&mut self) {
        self.shared.state().contexts.remove(&self.id);
        self.shared.browser.post(target::DisposeBrowserContextParams::new(self.id.clone()));
    }
}
