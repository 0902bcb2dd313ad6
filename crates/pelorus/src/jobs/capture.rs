//! Captures a session, proves that it works, and writes it.

use std::{path::Path, time::Duration};

use pelorus_browser::{Browser, Context};
use pelorus_core::{Code, Driver, Event, PageError, StorageState, Verdict};
use pelorus_navigator::{Attempts, Ending, Navigator};
use url::Url;

use super::{attend::Errand, session_file, tabs::Tabs};
use crate::Pelorus;

/// A job that has used up its time still gets this long to keep what it has won.
const LEAST_TIME: Duration = Duration::from_millis(1500);

/// The work that is left when a target has been reached with a session file named.
pub(super) struct Capture<'a> {
    pub pelorus: &'a Pelorus,
    pub browser: &'a Browser,
    pub tabs: &'a Tabs,
    pub path: &'a Path,
    /// The page that a new session must reach. A session that was only loaded has just proved itself.
    pub proof: Option<&'a Url>,
    /// The job whose verdict depends on it.
    pub number: usize,
    /// How much of that job's time is gone.
    pub spent: Duration,
    /// A fresh context for the proof, if one has been made ahead.
    pub spare: Option<(Context, Driver)>,
}

/// The tab whose session is captured.
pub(super) enum Source<'a> {
    /// It is closed before the proof, so that it can't use up a token meanwhile.
    Finished(Box<Driver>),
    /// It is given the tokens that the proof has renewed.
    Open(&'a mut Driver),
}

impl Capture<'_> {
    /// Writes the session, or turns the verdict into a failure and leaves the file as it was.
    pub async fn keep(mut self, source: Source<'_>, verdict: Verdict) -> Verdict {
        let time = self.pelorus.rules().limits.timeout.saturating_sub(self.spent).max(LEAST_TIME);
        let timed_out = || {
            Err(PageError::Timeout("the session to be captured and proved; allow more with --timeout".to_owned())
                .into())
        };
        let state = tokio::time::timeout(time, self.working_session(source)).await.unwrap_or_else(|_| timed_out());
        let unwritten = |error: pelorus_core::FileError| Ending::failed(Code::SessionNotWritten, error.to_string());
        match state.and_then(|state| session_file::write(self.path, &state).map_err(unwritten)) {
            Ok(()) => {
                self.pelorus
                    .events
                    .emit(self.number, &Event::Note { text: format!("saved the session to {}", self.path.display()) });
                verdict
            }
            Err(ending) => ending.verdict(verdict),
        }
    }

    async fn working_session(&mut self, source: Source<'_>) -> Result<StorageState, Ending> {
        let (captured, open) = match source {
            Source::Finished(mut driver) => (driver.storage_state().await?, None),
            Source::Open(driver) => (driver.storage_state().await?, Some(driver)),
        };
        let Some(url) = self.proof else { return Ok(captured) };
        let (_context, mut fresh) = match self.spare.take() {
            Some(spare) => spare,
            None => self.tabs.clone().for_probes().first(self.browser, None).await?,
        };
        fresh.load_storage_state(&captured).await?;
        let job = Errand::reach(self.number, url, self.tabs).job(self.pelorus);
        let rules = self.pelorus.rules().for_proof();
        if !Navigator::new(&mut fresh, &mut Attempts::default(), &rules, job).drive().await.is_success() {
            let location = fresh.location();
            let status = location.status.map(|status| format!(" (HTTP {status})")).unwrap_or_default();
            let reason = format!(
                "the sign-in got in, but its session does not work in a fresh browser, where {url} ends at {}{status}; the site may keep its token in memory. {} was not written",
                location.url,
                self.path.display()
            );
            return Err(Ending::failed(Code::SessionUnproved, self.tabs.secrets.masked(reason)));
        }
        // The proof may have used up a token, and been given the next.
        let proved = fresh.storage_state().await?;
        if let Some(open) = open {
            open.load_storage_state(&proved).await?;
        }
        Ok(proved)
    }
}
