//! Takes turns between attending one URL and probing all that are left.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use futures::future::{OptionFuture, join};
use pelorus_browser::{Browser, Context};
use pelorus_core::{Driver, PASSWORD, Site, StorageState, Verdict};
use pelorus_navigator::{Attempts, Ending, Need};
use url::Url;

use super::{probes::is_spoiled, results::Results};
use crate::{
    Error, Pelorus,
    browsers::RunningBrowser,
    jobs::{
        attend::Errand,
        capture::{Capture, Source},
        session_file,
        tabs::Tabs,
    },
};

/// How long a tab may take to tell what it stores, for the tabs that will share it.
const TIME_TO_SHARE: Duration = Duration::from_secs(5);

impl Pelorus {
    /// Starts a browser, reaches each URL, signing in where needed, and ends the browser.
    /// The verdicts are in the order of `urls`. An `Err` means that no URL was tried.
    pub async fn navigate(&self, urls: &[String]) -> Result<Vec<Verdict>, Error> {
        let started = Instant::now();
        let urls = urls.iter().map(|url| self.resolve_target(url)).collect::<Result<Vec<_>, _>>()?;
        let Some(first) = urls.first() else { return Ok(Vec::new()) };
        let tabs = Tabs::new(self, Some(first)).for_probes();
        for url in &urls {
            tabs.secrets.note_address(url);
        }
        let first = Errand::reach(0, first, &tabs).with_recipe(self)?;
        let session = session_file::read(self.settings().session.as_deref())?;
        let browser = RunningBrowser::start(self.settings()).await?;
        let verdicts = match tabs.first(&browser, session.as_ref()).await {
            Ok((context, driver)) => {
                let per_tab = session.as_ref().map(StorageState::per_tab);
                let results = Results::new(self);
                let batch = Batch {
                    pelorus: self,
                    browser: &browser,
                    context,
                    tabs,
                    urls: &urls,
                    per_tab,
                    results,
                    entered: None,
                    barred: Vec::new(),
                };
                Ok(Box::pin(batch.run(Errand { spent: started.elapsed(), ..first }, driver, session.is_some())).await)
            }
            Err(error) => Err(session_file::blame(self.settings().session.as_deref(), error)),
        };
        browser.close().await;
        verdicts
    }
}

pub(super) struct Batch<'a> {
    pub pelorus: &'a Pelorus,
    pub browser: &'a Browser,
    pub context: Context,
    pub tabs: Tabs,
    pub urls: &'a [Url],
    /// What each new tab needs of the session.
    pub per_tab: Option<StorageState>,
    pub results: Results<'a>,
    /// The page that the last sign-in opened up.
    pub entered: Option<Url>,
    /// The sites whose walls nobody will try to pass any more, and why.
    pub barred: Vec<(Option<Site>, Need)>,
}

impl Batch<'_> {
    async fn run(mut self, first: Errand, mut driver: Driver, has_session: bool) -> Vec<Verdict> {
        let has_password = self.pelorus.vault().has(PASSWORD) || self.pelorus.rules().knowledge.has_password();
        let path = self.pelorus.settings().session.as_deref();
        // A context takes a new process, which can start while the sign-in waits for its server.
        let (tabs, browser) = (self.tabs.clone(), self.browser);
        let spare =
            OptionFuture::from((has_password && path.is_some() && !has_session).then(|| tabs.first(browser, None)));
        let ((), spare) = join(self.work(first, &mut driver, has_password), spare).await;

        if let Some(((number, verdict), path)) = self.results.take_held().zip(path) {
            let (spent, spare) = (Duration::from_millis(verdict.duration_ms), spare.and_then(Result::ok));
            // A sign-in may have got in although its own URL failed.
            let proof = self.entered.as_ref().or(self.urls.get(number).filter(|_| driver.has_typed_secret()));
            let capture =
                Capture { pelorus: self.pelorus, browser, tabs: &self.tabs, path, proof, number, spent, spare };
            let verdict = capture.keep(Source::Finished(Box::new(driver)), verdict).await;
            self.results.publish(number, verdict);
        }
        self.results.into_verdicts()
    }

    async fn work(&mut self, first: Errand, driver: &mut Driver, has_password: bool) {
        let mut attempts = Attempts::default();
        let mut waiting: VecDeque<usize> = (0..self.urls.len()).collect();
        let settings = self.pelorus.settings();
        let mut first = Some(first).filter(|first| {
            has_password || first.recipe.is_some() || self.urls.len() == 1 || !settings.wait_up.is_zero()
        });
        let (mut worth_probing, mut is_shared) = (first.is_none(), true);
        loop {
            if worth_probing {
                let before = waiting.len();
                waiting = self.probe_all(waiting).await;
                if self.entered.is_some() && !waiting.is_empty() && self.bar_unless_signed_out().await {
                    waiting = self.probe_all(waiting).await;
                }
                // A site that keeps its token in memory needs a sign-in for each page.
                is_shared = self.entered.is_none() || waiting.len() < before;
            }
            let Some((number, url)) = waiting.pop_front().and_then(|number| Some((number, self.urls.get(number)?)))
            else {
                return;
            };
            let was_first = first.is_some();
            let errand = first.take().unwrap_or_else(|| Errand::reach(number, url, &self.tabs));
            self.results.announce(&errand, &self.tabs);
            let mut attended = self.pelorus.attend(&errand, driver, &mut attempts, &self.tabs).await;
            worth_probing = was_first || (attended.proof.is_some() && is_shared);
            if let Ending::Stopped(need) = &attended.ending
                && attended.at_sign_in
            {
                self.barred.push((Site::of(url), not_again(need)));
                worth_probing = true;
            }
            if !driver.has_typed_secret() {
                self.pelorus.note_unused_credentials(&mut attended.verdict);
            }
            let signed_in = attended.proof.is_some();
            if attended.verdict.steps > 0 && !waiting.is_empty() {
                let state = tokio::time::timeout(TIME_TO_SHARE, driver.storage_state()).await;
                self.per_tab = state.ok().and_then(Result::ok).map(|state| state.per_tab()).or(self.per_tab.take());
            }
            self.entered = attended.proof.or(self.entered.take());
            if is_spoiled(&attended.ending)
                && self.urls.len() > 1
                && let Ok(fresh) = self.tabs.another(&self.context, self.per_tab.as_ref()).await
            {
                *driver = fresh;
            }
            self.results.record(number, attended.verdict, signed_in);
        }
    }
}

/// What the other URLs behind a wall are told of the stop at the first.
fn not_again(need: &Need) -> Need {
    let mut need = need.clone();
    need.stop.reason = format!(
        "it is behind a sign-in wall, which is not tried again after an earlier URL stopped: {}",
        need.stop.reason
    );
    need
}
