//! A browser that pelorus has started or attached to.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use chromiumoxide::cdp::browser_protocol::target;
use pelorus_core::PageError;
use tokio::sync::Mutex;

use crate::{
    context::Context,
    launch::{self, BrowserVersion, LaunchError, Process},
    options::{BrowserOptions, ContextOptions},
    state::Shared,
};

/// A Chromium that pelorus started, or one that it attached to.
pub struct Browser {
    shared: Arc<Shared>,
    version: BrowserVersion,
    program: Option<PathBuf>,
    process: Mutex<Option<Process>>,
}

impl Browser {
    /// Starts a browser, or attaches to the one at `cdp_url`.
    pub async fn start(options: &BrowserOptions) -> Result<Self, LaunchError> {
        let launch::Started { shared, version, process } = launch::start(options).await?;
        let program = process.as_ref().map(|process| process.program().to_owned());
        Ok(Self { shared, version, program, process: Mutex::new(process) })
    }

    /// A new, empty context. Tabs outside pelorus's contexts are never touched.
    pub async fn context(&self, options: ContextOptions) -> Result<Context, PageError> {
        Context::create(&self.shared, options).await
    }

    /// The browser's name and version.
    pub fn version(&self) -> &BrowserVersion {
        &self.version
    }

    /// The program, if pelorus started it.
    pub fn program(&self) -> Option<&Path> {
        self.program.as_deref()
    }

    /// Whether the browser is still there.
    pub fn is_alive(&self) -> bool {
        !self.shared.connection.is_closed()
    }

    /// The same, by asking it. One that does not answer counts as gone from then on.
    pub async fn ping(&self) -> bool {
        self.shared.ping().await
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
