//! Tries the browser that the settings name.

use pelorus_browser::{ContextOptions, find_browser};
use pelorus_core::Page;

use super::{grid, running::RunningBrowser};
use crate::{Error, Pelorus};

/// A browser that works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrowserInfo {
    /// Its name and version, such as `HeadlessChrome/140.0.7339.16`.
    pub version: String,
    /// Its program, or the origin at which it or its grid listens.
    pub place: String,
}

/// Whether the browser's renderers run in Chromium's sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sandbox {
    /// They do, or the browser does not start.
    On,
    /// Chromium has no sandbox for the root user.
    OffForRoot,
    /// Whoever started the browser has decided.
    Unknown,
}

impl Pelorus {
    /// Starts the browser, runs a script in it, and ends it.
    pub async fn check_browser(&self) -> Result<BrowserInfo, Error> {
        let settings = self.settings();
        let place = match (settings.grid.as_ref().or(settings.browser.cdp_url.as_ref()), &settings.browser.executable) {
            (Some(address), _) => address.origin().ascii_serialization(),
            (None, Some(program)) => program.display().to_string(),
            (None, None) => find_browser(settings.browser.headed)?.display().to_string(),
        };
        let browser = RunningBrowser::start(settings).await?;
        // A browser may start and yet be unable to run a renderer.
        let version = async {
            browser.context(ContextOptions::default()).await?.page().await?.evaluate("1").await?;
            browser.version().await
        }
        .await;
        browser.close().await;
        Ok(BrowserInfo { version: version?, place })
    }

    /// What the browser's sandbox will be.
    pub fn sandbox(&self) -> Sandbox {
        let settings = self.settings();
        let is_foreign = settings.grid.as_ref().map_or(settings.browser.cdp_url.is_some(), |url| !grid::is_local(url));
        if is_foreign {
            Sandbox::Unknown
        } else if rustix::process::geteuid().is_root() {
            Sandbox::OffForRoot
        } else {
            Sandbox::On
        }
    }
}
