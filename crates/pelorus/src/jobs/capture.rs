//! Captures the session of a new login, and proves that it works.

use pelorus_browser::{Browser, Context};
use pelorus_core::{Code, Driver, Failure, StorageState};

use super::{job::JobSpec, tab_factory::TabFactory};
use crate::{Pelorus, storage::has_rotated};

pub(super) struct Capture<'a> {
    pub pelorus: &'a Pelorus,
    pub browser: &'a Browser,
    pub tabs: &'a TabFactory,
    /// Reaches a page that needs the login.
    pub proof: JobSpec,
    /// A fresh context for the proof, if one has been made ahead.
    pub spare: Option<(Context, Driver)>,
}

impl Capture<'_> {
    /// The session of a tab that is no longer needed. It is closed first, so that it can't use up a token meanwhile.
    pub async fn and_close(mut self, mut driver: Driver) -> Result<StorageState, Failure> {
        let captured = driver.storage_state().await?;
        drop(driver);
        self.prove(&captured).await
    }

    /// The session of a tab that goes on, with any token that the proof has replaced.
    pub async fn and_go_on(mut self, driver: &mut Driver) -> Result<StorageState, Failure> {
        let captured = driver.storage_state().await?;
        let proved = self.prove(&captured).await?;
        if !has_rotated(&captured, &proved) || captured.origins == proved.origins {
            driver
                .load_storage_state(&StorageState { cookies: proved.cookies.clone(), ..StorageState::default() })
                .await?;
            return Ok(proved);
        }
        // Loading storage takes the tab off its page, and opening that again may replace the token once more.
        let page = driver.address();
        driver.load_storage_state(&proved).await?;
        if let Some(page) = page {
            driver.open(&page).await?;
        }
        Ok(driver.storage_state().await?)
    }

    /// The state of a fresh context that has reached the page with this session.
    async fn prove(&mut self, session: &StorageState) -> Result<StorageState, Failure> {
        let (_context, mut fresh) = match self.spare.take() {
            Some(spare) => spare,
            None => self.tabs.clone().for_probes().in_new_context(self.browser, None).await?,
        };
        fresh.load_storage_state(session).await?;
        if self.proof.is_reached_as_is(self.pelorus, &mut fresh).await {
            return Ok(fresh.storage_state().await?);
        }
        let location = fresh.location();
        let status = location.status.map(|status| format!(" (HTTP {status})")).unwrap_or_default();
        let reason = format!(
            "the login succeeded, but its session does not work in a fresh browser, where {} ends at {}{status}; \
             the site may keep its token in memory. The session file was not written",
            self.proof.url.as_ref().map_or("the page", url::Url::as_str),
            location.url,
        );
        Err(Failure::new(Code::SessionUnproved, self.tabs.vault.masked(reason)))
    }
}
