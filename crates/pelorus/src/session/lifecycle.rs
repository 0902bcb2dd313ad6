//! A browser that is started on first use, and again if it dies.

use std::sync::Arc;

use pelorus_aria::Snapshot;
use pelorus_core::Failure;
use url::Url;

use super::{
    commands,
    request::{Expectations, Request},
    response::Response,
    trust::Trust,
};
use crate::{OpenBrowser, Pelorus};

/// Carries out requests in one browser, which the first of them starts. The command line, the shell and MCP all
/// work through it.
///
/// ```no_run
/// use pelorus::{Pelorus, Request, Response, Session, Settings, Trust};
///
/// # async fn example() -> Result<(), pelorus::Failure> {
/// let mut session = Session::new(Pelorus::new(Settings::default())?);
/// if let Response::Opened { page, .. } = session.execute(Request::open("example.com"), Trust::User).await? {
///     println!("{page}");
/// }
/// session.close().await;
/// # Ok(())
/// # }
/// ```
pub struct Session {
    pelorus: Pelorus,
    browser: Option<OpenBrowser>,
    /// The URL whose origin the credentials belong to. It outlasts a restart.
    home: Option<Url>,
}

impl Session {
    /// What is noted when a browser that has died is replaced.
    pub const RESTARTED: &'static str = "the browser had died; starting afresh, without its tabs and cookies";

    /// A session with these settings and this event sink. It starts no browser yet.
    pub fn new(pelorus: Pelorus) -> Self {
        Self { home: pelorus.settings().home.clone(), pelorus, browser: None }
    }

    /// Takes the settings and the event sink for later requests. A running browser keeps the options that it was
    /// started with, the credentials' origin, and the secrets that are not replaced.
    pub fn configure(&mut self, pelorus: Pelorus) {
        self.pelorus = pelorus;
    }

    /// Carries out one request. A site that says no to a job is a verdict in the response, and not an `Err`.
    /// Dropping the future cancels the request, and leaves the browser open.
    pub async fn execute(&mut self, request: Request, trust: Trust) -> Result<Response, Failure> {
        // A browser that was killed a moment ago may not be known to be dead yet, and opening twice does no harm.
        let again =
            (self.is_open() && matches!(request, Request::Open { sign_in: false, .. })).then(|| request.clone());
        let mut result = self.attempt(request, trust).await;
        if let Some(request) = again
            && result.is_err()
            && !self.is_open()
        {
            result = self.attempt(request, trust).await;
        }
        result.map_err(|mut failure| {
            self.mask(&mut failure.message);
            failure
        })
    }

    async fn attempt(&mut self, mut request: Request, trust: Trust) -> Result<Response, Failure> {
        trust.admit(&request, &self.pelorus)?;
        if request == Request::Close {
            self.close().await;
            return Ok(Response::Closed);
        }
        let pelorus = match request.expectations() {
            Some(expect) if *expect != Expectations::default() => {
                self.pelorus.with_settings(expect.clone().over(self.pelorus.settings().clone()))?
            }
            _ => self.pelorus.clone(),
        };
        if let Some(url) = request.first_url().map(|url| pelorus.resolve(&url)).transpose()?
            && trust == Trust::User
        {
            self.adopt_home(url).await;
        }
        if let Request::Open { session, .. } = &mut request
            && !self.is_open()
            && *session == pelorus.settings().session
        {
            // The new browser loads that file as it starts.
            *session = None;
        }
        let browser = self.browser_for(pelorus.clone()).await?;
        let result = Box::pin(commands::execute(browser, &pelorus, request, trust)).await;
        browser.archive().await;
        result
    }

    /// Makes the user's first web address the home.
    async fn adopt_home(&mut self, url: Url) {
        if self.home.is_some() || !matches!(url.scheme(), "http" | "https") {
            return;
        }
        self.home = Some(url);
        // A browser learns where its headers go as it starts. This one has not been on the web yet, so nothing is lost.
        let settings = self.pelorus.settings();
        if !settings.headers.is_empty() || settings.basic_auth.is_some() {
            self.close().await;
        }
    }

    async fn browser_for(&mut self, pelorus: Pelorus) -> Result<&mut OpenBrowser, Failure> {
        if self.browser.is_some() && !self.is_open() {
            pelorus.note(0, Self::RESTARTED.to_owned());
            self.close().await;
        }
        let browser = match &mut self.browser {
            Some(browser) => browser,
            none => none.insert(Box::pin(pelorus.start()).await?),
        };
        if let Some(home) = &self.home {
            browser.set_home(home.as_str())?;
        }
        browser.reconfigure(pelorus);
        Ok(browser)
    }

    /// Whether a browser is running.
    pub fn is_open(&self) -> bool {
        self.browser.as_ref().is_some_and(OpenBrowser::is_alive)
    }

    /// Whether a login has been submitted in the running browser that did not get in.
    pub fn has_failed_login(&self) -> bool {
        self.browser.as_ref().is_some_and(OpenBrowser::has_failed_login)
    }

    /// Whether a browser was started and has not been closed, even if it has died since.
    pub fn has_browser(&self) -> bool {
        self.browser.is_some()
    }

    /// The page as it is now, if there is one and it can be read.
    pub async fn page(&mut self) -> Option<Arc<Snapshot>> {
        self.browser.as_mut()?.driver().await.ok()?.current().await.ok()
    }

    /// Replaces every secret that the session knows in `text` with its placeholder.
    pub fn mask(&self, text: &mut String) {
        match &self.browser {
            Some(browser) => browser.mask(text),
            None => self.pelorus.mask(text),
        }
    }

    /// Ends the browser, or only its own tabs in one that pelorus did not start.
    pub async fn close(&mut self) {
        if let Some(mut browser) = self.browser.take() {
            browser.close().await;
        }
    }
}
