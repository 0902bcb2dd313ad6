//! The `run` job.

use std::time::{Duration, Instant};

use pelorus_core::{Goal, Verdict};
use pelorus_navigator::Attempts;

use super::{
    attend::Errand,
    capture::{Capture, Source},
    session_file,
    tabs::Tabs,
};
use crate::{Error, Pelorus, browsers::RunningBrowser};

impl Pelorus {
    /// Starts a browser, carries out `task` from the page at `url`, and ends the browser.
    /// An `Err` means that the task was never begun.
    pub async fn run(&self, task: &str, url: &str) -> Result<Verdict, Error> {
        let started = Instant::now();
        let url = self.resolve_target(url)?;
        let tabs = Tabs::new(self, Some(&url));
        let goal = Goal::Task(tabs.secrets.masked_task(task));
        let errand =
            Errand { number: 0, goal, url: Some(url), recipe: None, spent: Duration::ZERO }.with_recipe(self)?;
        let path = self.settings().session.as_deref();
        let session = session_file::read(path)?;
        let browser = RunningBrowser::start(self.settings()).await?;
        let work = async {
            let (_context, mut driver) =
                tabs.first(&browser, session.as_ref()).await.map_err(|error| session_file::blame(path, error))?;
            errand.announce(self, &tabs);
            let errand = Errand { spent: started.elapsed(), ..errand };
            let mut attended = self.attend(&errand, &mut driver, &mut Attempts::default(), &tabs).await;
            if !driver.has_typed_secret() {
                self.note_unused_credentials(&mut attended.verdict);
            }
            let Some(path) = path.filter(|_| attended.ending.is_success()) else { return Ok(attended.verdict) };
            let capture = Capture {
                pelorus: self,
                browser: &browser,
                tabs: &tabs,
                path,
                proof: attended.proof.as_ref(),
                number: 0,
                spent: attended.spent,
                spare: None,
            };
            Ok(capture.keep(Source::Finished(Box::new(driver)), attended.verdict).await)
        };
        let verdict = work.await.map(|verdict| self.finish(0, verdict));
        browser.close().await;
        verdict
    }
}
