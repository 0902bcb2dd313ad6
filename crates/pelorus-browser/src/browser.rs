//! A browser that pelorus has started or attached to.

use std::{sync::Arc, time::Duration};

use chromiumoxide::cdp::browser_protocol::{browser, target};
use pelorus_core::PageError;
use serde::{Deserialize, de::IgnoredAny};
use tokio::sync::Mutex;

use crate::{
    context::Context,
    events,
    launch::{self, LaunchError, Process},
    options::{BrowserOptions, ContextOptions},
    state::Shared,
};

const START_TIMEOUT: Duration = Duration::from_secs(30);

/// A Chromium that pelorus started, or one that it attached to.
pub struct Browser {
    shared: Arc<Shared>,
    process: Mutex<Option<Process>>,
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
        match (shared.browser.ask_within::<IgnoredAny, _>(START_TIMEOUT, events::auto_attach()).await, process) {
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
