//! A browser in use, with the grid's session that holds it.

use std::{iter, ops::Deref, time::Duration};

use pelorus_browser::{Browser, BrowserOptions};
use pelorus_core::PageError;
use url::Url;

use super::grid::{self, GridError, GridSession};
use crate::{error::Error, settings::Settings};

/// Lets a browser that fails say why, which is more use than a timeout.
const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct RunningBrowser {
    browser: Browser,
    /// The debugging address that it was attached at.
    address: Option<Url>,
    grid_session: Option<GridSession>,
}

impl RunningBrowser {
    /// Starts, attaches to or borrows the browser that the settings name. Of several addresses, it takes the first
    /// that answers.
    pub async fn start(settings: &Settings) -> Result<Self, Error> {
        let Some(grid) = &settings.grid else {
            if settings.browser.cdp_url.is_some() {
                return Self::attach(cdp_urls(settings).cloned().collect(), settings).await;
            }
            let browser = in_time(settings, "the browser to start", Browser::start(&settings.browser)).await?;
            return Ok(Self { browser, address: None, grid_session: None });
        };
        let (session, addresses) =
            in_time(settings, "a free browser on the grid", GridSession::open(grid, &settings.browser)).await?;
        Ok(Self { grid_session: Some(session), ..Self::attach(addresses, settings).await? })
    }

    async fn attach(addresses: Vec<Url>, settings: &Settings) -> Result<Self, Error> {
        let mut first_error = None;
        for address in addresses {
            let options = BrowserOptions { cdp_url: Some(address), ..settings.browser.clone() };
            match in_time(settings, "the browser to answer", Browser::start(&options)).await {
                Ok(browser) => return Ok(Self { browser, address: options.cdp_url, grid_session: None }),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or(GridError::NoAddress.into()))
    }

    /// The settings for each further browser that could work beside this one, on a list of at most `urls`.
    pub async fn others(&self, settings: &Settings, urls: usize) -> Vec<Settings> {
        if let Some(grid) = &settings.grid {
            let count = match settings.grid_sessions {
                Some(count) => count.get(),
                None => (1 + grid::free_slots(grid).await).min(settings.jobs),
            };
            return iter::repeat_n(settings.clone(), count.min(urls).saturating_sub(1)).collect();
        }
        let only = |address: &Url| Settings {
            browser: BrowserOptions { cdp_url: Some(address.clone()), ..settings.browser.clone() },
            more_cdp_urls: Vec::new(),
            ..settings.clone()
        };
        cdp_urls(settings).filter(|address| Some(*address) != self.address.as_ref()).map(only).collect()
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

fn cdp_urls(settings: &Settings) -> impl Iterator<Item = &Url> {
    settings.browser.cdp_url.iter().chain(&settings.more_cdp_urls)
}

/// Each way to get a browser has a limit of its own, which holds unless the user has set a timeout.
async fn in_time<T, E: Into<Error>>(
    settings: &Settings,
    what: &str,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Error> {
    let limit = settings.timeout.map_or(Duration::MAX, |limit| limit.saturating_add(GRACE));
    let done = tokio::time::timeout(limit, Box::pin(work)).await;
    done.map_err(|_| PageError::Timeout(what.to_owned()))?.map_err(Into::into)
}
