//! Tries the browser that the settings name.

use pelorus_browser::{BrowserVersion, ContextOptions};
use pelorus_core::{Page, is_loopback};
use pelorus_platform::system;

use super::running::RunningBrowser;
use crate::{Error, Pelorus};

/// A browser that works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrowserInfo {
    /// Its name and version, such as `HeadlessChrome/140.0.7339.16`.
    pub version: BrowserVersion,
    /// Its program, or the origin at which it or its grid listens.
    pub place: String,
}

/// Whether the browser's renderers run in Chromium's sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sandbox {
    /// They do, or the browser does not start.
    On,
    /// The settings have turned it off.
    Off,
    /// Chromium has no sandbox for the root user.
    OffForRoot,
    /// Whoever started the browser has decided.
    Unknown,
}

impl Pelorus {
    /// Starts the browser, runs a script in it, and ends it.
    pub async fn check_browser(&self) -> Result<BrowserInfo, Error> {
        let settings = self.settings();
        let browser = RunningBrowser::start(settings).await?;
        let place = match settings.grid.as_ref().or(settings.browser.cdp_url.as_ref()) {
            Some(address) => address.origin().ascii_serialization(),
            None => browser.program().map(|program| program.display().to_string()).unwrap_or_default(),
        };
        let version = browser.version().clone();
        // A browser may start and yet be unable to run a renderer.
        let ran =
            async { browser.context(ContextOptions::default()).await?.page().await?.evaluate("1", None).await }.await;
        browser.close().await;
        ran?;
        Ok(BrowserInfo { version, place })
    }

    /// What the browser's sandbox will be.
    pub fn sandbox(&self) -> Sandbox {
        let settings = self.settings();
        let is_foreign = settings.grid.as_ref().map_or(settings.browser.cdp_url.is_some(), |url| !is_loopback(url));
        if is_foreign {
            Sandbox::Unknown
        } else if settings.browser.no_sandbox {
            Sandbox::Off
        } else if system::is_root() {
            Sandbox::OffForRoot
        } else {
            Sandbox::On
        }
    }
}
