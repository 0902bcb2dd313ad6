//! A browser, and its contexts.

use std::{sync::Arc, time::Duration};

use chromiumoxide::cdp::browser_protocol::{browser, target};
use pelorus_core::PageError;
use serde::{Deserialize, de::IgnoredAny};
use tokio::sync::Mutex;

use crate::{
    BrowserOptions, BrowserPage, ContextOptions, LaunchError, events,
    launch::{self, Process},
    options::{PROXY_BYPASS, proxy_server},
    state::{ContextState, Shared},
};

const START_PATIENCE: Duration = Duration::from_secs(30);

/// A Chromium that pelorus started, or one that it attached to.
pub struct Browser {
    shared: Arc<Shared>,
    process: Mutex<Option<Process>>,
}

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

#[derive(Deserialize)]
struct Version {
    product: String,
}

impl Browser {
    /// Starts a browser, or attaches to the one at `cdp_url`.
    pub async fn start(options: &BrowserOptions) -> Result<Self, LaunchError> {
        let (process, transport) = match &options.cdp_url {
            Some(_) if options.ca_file.is_some() => return Err(LaunchError::ForeignAuthority),
            Some(address) => (None, launch::attach(address).await?),
            None => Process::start(options).map(|(process, transport)| (Some(process), transport))?,
        };
        let shared = events::follow(transport, options.proxy.clone());
        match (shared.browser.ask_within::<IgnoredAny, _>(START_PATIENCE, events::auto_attach()).await, process) {
            (Ok(_), process) => Ok(Self { shared, process: Mutex::new(process) }),
            (Err(_), Some(process)) => Err(process.failure().await),
            (Err(error), None) => {
                let host = options.cdp_url.as_ref().and_then(|address| address.host_str()).unwrap_or_default();
                Err(LaunchError::Attach { host: host.to_owned(), cause: error.to_string() })
            }
        }
    }

    /// A new, empty context. Tabs outside pelorus's contexts are never touched.
    pub async fn context(&self, options: ContextOptions) -> Result<Context, PageError> {
        Context::create(&self.shared, options).await
    }

    /// The browser's name and version.
    pub async fn version(&self) -> Result<String, PageError> {
        Ok(self.shared.browser.ask::<Version, _>(browser::GetVersionParams::default()).await?.product)
    }

    /// Whether the browser is still there.
    pub fn is_alive(&self) -> bool {
        !self.shared.connection.is_closed()
    }

    /// Ends a browser that pelorus started. Of any other, it closes only its own contexts.
    pub async fn close(&self) {
        if let Some(mut process) = self.process.lock().await.take() {
            process.end().await;
        } else {
            let contexts = std::mem::take(&mut self.shared.state().contexts);
            let disposals =
                contexts.into_keys().map(|id| self.shared.browser.send(target::DisposeBrowserContextParams::new(id)));
            tokio::time::timeout(Duration::from_secs(1), futures::future::join_all(disposals)).await.ok();
        }
        self.shared.connection.close();
    }
}

impl Context {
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

    /// A new page with one blank tab. The pages of a context share its cookies and storage.
    pub async fn page(&self) -> Result<BrowserPage, PageError> {
        BrowserPage::open(self.clone()).await
    }
}

impl Drop for ContextHandle {
    fn drop(&mut self) {
        self.shared.state().contexts.remove(&self.id);
        self.shared.browser.post(target::DisposeBrowserContextParams::new(self.id.clone()));
    }
}
