//! A browser in use, with the grid's session that holds it.

use std::ops::Deref;

use pelorus_browser::{Browser, BrowserOptions};

use super::grid::GridSession;
use crate::{Error, Settings};

pub(crate) struct RunningBrowser {
    browser: Browser,
    grid_session: Option<GridSession>,
}

impl RunningBrowser {
    /// Starts, attaches to or borrows the browser that the settings name.
    pub async fn start(settings: &Settings) -> Result<Self, Error> {
        let Some(grid) = &settings.grid else {
            return Ok(Self { browser: Browser::start(&settings.browser).await?, grid_session: None });
        };
        let (session, address) = GridSession::open(grid, &settings.browser).await?;
        let browser = Browser::start(&BrowserOptions { cdp_url: Some(address), ..settings.browser.clone() }).await?;
        Ok(Self { browser, grid_session: Some(session) })
    }

    /// Ends a browser that pelorus started or borrowed. Of any other, it closes only its own tabs.
    pub async fn close(&self) {
        self.browser.close().await;
        if let Some(session) = &self.grid_session {
            session.close().await;
        }
    }
}

impl Deref for RunningBrowser {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}
