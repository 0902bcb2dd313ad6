//! Opens contexts and tabs that know the user's secrets and the site that those belong to.

use std::sync::Arc;

use pelorus_aria::SnapshotOptions;
use pelorus_browser::{Browser, Context, ContextOptions, HttpLogin, SiteAccess};
use pelorus_core::{Driver, HarFile, PASSWORD, PageError, Scope, StorageState, USERNAME, Vault};
use secrecy::ExposeSecret;
use url::Url;

use crate::{Pelorus, Settings};

/// What every tab of one job or open browser has in common.
#[derive(Clone)]
pub(super) struct TabFactory {
    pub vault: Vault,
    pub scope: Scope,
    pub options: ContextOptions,
    pub snapshot: SnapshotOptions,
    pub har: Option<Arc<HarFile>>,
}

impl TabFactory {
    /// For a task, whose planners answer dialogs and read the page as the user has set.
    pub fn new(pelorus: &Pelorus, first_url: Option<&Url>) -> Self {
        let settings = pelorus.settings();
        let options = ContextOptions {
            answer_dialogs: false,
            // A person at a window has passkeys of their own, which a virtual authenticator would hide.
            creates_passkeys: !super::stops::is_visible(pelorus),
            navigation_timeout: settings.timeout,
            downloads: settings.downloads.clone(),
            download_limit: settings.download_limit,
            site: None,
            keep_details: true,
            emulation: settings.emulation.clone(),
        };
        let mut tabs = Self {
            vault: pelorus.vault().clone(),
            scope: pelorus.scope().clone(),
            options,
            snapshot: settings.snapshot.clone(),
            har: None,
        };
        if let Some(home) = settings.home.as_ref().or(first_url) {
            tabs.set_home(pelorus, home);
        }
        tabs
    }

    /// For probes, whose verdicts must not depend on what a snapshot is set to leave out.
    pub fn for_probes(self) -> Self {
        Self {
            options: ContextOptions {
                answer_dialogs: true,
                creates_passkeys: false,
                keep_details: false,
                ..self.options
            },
            snapshot: SnapshotOptions::default(),
            ..self
        }
    }

    /// Binds the credentials and headers to this URL's site, unless they are bound already.
    pub fn set_home(&mut self, pelorus: &Pelorus, url: &Url) {
        self.scope.set_home(url);
        self.vault.note_home(url);
        self.vault.note_address(url);
        let settings = pelorus.settings();
        let basic_auth = http_login(settings, &self.vault);
        let headers: Vec<_> =
            settings.headers.iter().map(|(name, value)| (name.clone(), value.expose_secret().to_owned())).collect();
        if let Some(home) = self.scope.home()
            && (basic_auth.is_some() || !headers.is_empty())
        {
            self.options.site = Some(SiteAccess { origins: home.origins(), headers, basic_auth });
        }
    }

    /// A fresh context, and its first tab with `session` loaded.
    pub async fn in_new_context(
        &self,
        browser: &Browser,
        session: Option<&StorageState>,
    ) -> Result<(Context, Driver), PageError> {
        let context = browser.context(self.options.clone()).await?;
        let driver = self.tab(&context, session).await?;
        Ok((context, driver))
    }

    /// The same in the context that jobs work in, which may be that of a profile.
    pub async fn in_main_context(
        &self,
        browser: &Browser,
        session: Option<&StorageState>,
    ) -> Result<(Context, Driver), PageError> {
        let keep_details = self.options.keep_details || self.har.is_some();
        let context = browser.main_context(ContextOptions { keep_details, ..self.options.clone() }).await?;
        // An old file must not replace the logins in the user's own browser.
        let driver = self.tab(&context, session.filter(|_| !browser.is_users_own())).await?;
        Ok((context, driver))
    }

    /// One more tab in `context`.
    pub async fn tab(&self, context: &Context, session: Option<&StorageState>) -> Result<Driver, PageError> {
        let mut driver =
            Driver::new(Box::new(context.page().await?), self.vault.clone(), self.scope.clone(), self.snapshot.clone());
        driver.archive_to(self.har.clone());
        if let Some(session) = session.filter(|session| **session != StorageState::default()) {
            driver.load_storage_state(session).await?;
        }
        Ok(driver)
    }
}

/// What answers a challenge for HTTP authentication: the login that is set for that, or else the user's credentials.
fn http_login(settings: &Settings, vault: &Vault) -> Option<HttpLogin> {
    if let Some((name, password)) = &settings.basic_auth {
        let login = (name.clone(), password.expose_secret().to_owned());
        return Some(Arc::new(move || Box::pin(std::future::ready(Some(login.clone())))));
    }
    // The vault also has the credentials of knowledge files, which are only for the pages that those name.
    let has_command = |name| settings.secret_commands.contains_key(name);
    if !((settings.username.is_some() || has_command(USERNAME))
        && (settings.password.is_some() || has_command(PASSWORD)))
    {
        return None;
    }
    let vault = vault.clone();
    Some(Arc::new(move || {
        let vault = vault.clone();
        Box::pin(async move {
            let (name, password) =
                vault.answer_challenge().await.inspect_err(|error| tracing::warn!("{error}")).ok()?;
            Some((name.expose_secret().to_owned(), password.expose_secret().to_owned()))
        })
    }))
}
