//! The jobs that start a browser of their own, and end it.

use std::time::Instant;

use pelorus_core::{Goal, Verdict};
use pelorus_navigator::CrawlRules;

use super::{
    job::JobSpec,
    list::Scheduler,
    runner::{Runner, TabUse},
    tab_factory::TabFactory,
};
use crate::{Error, Pelorus, storage::SessionStore};

impl Pelorus {
    /// Starts a browser, reaches each URL, signing in where needed, and ends the browser. The verdicts are in the order
    /// of `urls`. An `Err` means that no URL was tried, or that the session could not be written after the last.
    pub async fn navigate(&self, urls: &[String]) -> Result<Vec<Verdict>, Error> {
        self.probe(urls, None).await
    }

    /// As [`navigate`](Self::navigate), and goes on to the pages of the same origins that these link to, and so on.
    /// The verdicts are in the order in which the pages were found. The last event tells what was left out.
    pub async fn crawl(&self, urls: &[String], rules: CrawlRules) -> Result<Vec<Verdict>, Error> {
        self.probe(urls, Some(rules)).await
    }

    async fn probe(&self, urls: &[String], crawl: Option<CrawlRules>) -> Result<Vec<Verdict>, Error> {
        let urls = urls.iter().map(|url| self.resolve_target(url)).collect::<Result<Vec<_>, _>>()?;
        let Some(first) = urls.first() else { return Ok(Vec::new()) };
        let mut tabs = TabFactory::new(self, Some(first)).for_probes();
        if crawl.is_some() {
            tabs.options.downloads = None;
        }
        for url in &urls {
            tabs.vault.note_address(url);
        }
        let first = JobSpec::reach(0, first, &tabs.vault).first(self)?;
        let (mut runner, first) = Box::pin(self.start_for(first, tabs)).await?;
        let verdicts = if urls.len() == 1 && crawl.is_none() {
            runner.work_on(&first, TabUse::Ends).await.map(|verdict| vec![verdict])
        } else {
            Box::pin(Scheduler::new(&mut runner, urls, crawl).run(first)).await
        };
        runner.browser.close().await;
        verdicts
    }

    /// Starts a browser, carries out `task` from the page at `url`, and ends the browser.
    /// An empty task is that of the recipe. An `Err` means that the task was never begun.
    pub async fn run(&self, task: &str, url: &str) -> Result<Verdict, Error> {
        let url = self.resolve_target(url)?;
        let tabs = TabFactory::new(self, Some(&url));
        let spec = JobSpec::new(Goal::Task(tabs.vault.masked_task(task)), Some(url)).first(self)?;
        let (mut runner, spec) = Box::pin(self.start_for(spec, tabs)).await?;
        let verdict = runner.work_on(&spec, TabUse::Ends).await;
        runner.browser.close().await;
        verdict
    }

    /// A browser with the session loaded, and the job with the time that this took.
    async fn start_for(&self, spec: JobSpec, tabs: TabFactory) -> Result<(Runner, JobSpec), Error> {
        let will_log_in = spec.is_reach() && self.has_password();
        let (session, patience) = (self.settings().session.as_deref(), self.rules().limits.timeout);
        let store = SessionStore::open_in_turn(session, will_log_in, patience, |file| {
            self.note(0, format!("waiting for another run that uses {}", file.display()));
        });
        let store = store.await?;
        let started = Instant::now();
        let mut runner = Runner::start(self, tabs, store).await?;
        // A grid's queue is no part of the job's time.
        let started = if self.settings().grid.is_some() { Instant::now() } else { started };
        if let Err(error) = runner.driver().await {
            runner.browser.close().await;
            return Err(error);
        }
        Ok((runner, JobSpec { spent: started.elapsed(), ..spec }))
    }
}
