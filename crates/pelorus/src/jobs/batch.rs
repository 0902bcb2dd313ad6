//! The `navigate` job: sign in once, and probe the rest in parallel.
//!
//! Probes only look. A URL that needs more waits its turn and is attended alone, since pages that
//! load during a sign-in can replace the cookies that its form depends on.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use futures::future::{OptionFuture, join, join_all};
use pelorus_browser::{Browser, Context};
use pelorus_core::{Driver, PASSWORD, PageError, Site, StorageState, Verdict};
use pelorus_navigator::{Attempts, Ending, Navigator, Need};
use url::Url;

use super::{
    attend::{Errand, announce_stop},
    capture::{Capture, Source},
    session_file,
    tabs::Tabs,
};
use crate::{Error, Pelorus};

/// How long a tab may take to tell what it stores, for the tabs that will share it.
const TIME_TO_SHARE: Duration = Duration::from_secs(5);

impl Pelorus {
    /// Starts a browser, reaches each URL, signing in where needed, and ends the browser.
    /// The verdicts are in the order of `urls`. An `Err` means that no URL was tried.
    pub async fn navigate(&self, urls: &[String]) -> Result<Vec<Verdict>, Error> {
        let started = Instant::now();
        let urls = urls.iter().map(|url| self.resolve_target(url)).collect::<Result<Vec<_>, _>>()?;
        let Some(first) = urls.first() else { return Ok(Vec::new()) };
        let mut tabs = Tabs::new(self, Some(first)).for_probes();
        for url in &urls {
            tabs.hide_password_of(url);
        }
        let first = Errand::reach(0, first, &tabs).with_recipe(self)?;
        let session = session_file::read(self.settings().session.as_deref())?;
        let browser = Browser::start(&self.settings().browser).await?;
        let verdicts = match tabs.first(&browser, session.as_ref()).await {
            Ok((context, driver)) => {
                let per_tab = session.as_ref().map(StorageState::per_tab);
                let results = Mutex::new(Results {
                    verdicts: vec![None; urls.len()],
                    announced: vec![false; urls.len()],
                    held: None,
                });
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
            Err(error) => Err(error.into()),
        };
        browser.close().await;
        verdicts
    }
}

struct Batch<'a> {
    pelorus: &'a Pelorus,
    browser: &'a Browser,
    context: Context,
    tabs: Tabs,
    urls: &'a [Url],
    /// What each new tab needs of the session.
    per_tab: Option<StorageState>,
    results: Mutex<Results>,
    /// The page that the last sign-in opened up.
    entered: Option<Url>,
    /// The sites whose walls nobody will try to pass any more, and why.
    barred: Vec<(Option<Site>, Need)>,
}

struct Results {
    verdicts: Vec<Option<Verdict>>,
    announced: Vec<bool>,
    /// The verdict that is not final until the session has been written.
    held: Option<(usize, Verdict)>,
}

impl Batch<'_> {
    async fn run(mut self, first: Errand, mut driver: Driver, has_session: bool) -> Vec<Verdict> {
        let has_password = self.pelorus.secrets().has(PASSWORD) || self.pelorus.rules().knowledge.has_password();
        let path = self.pelorus.settings().session.as_deref();
        // A context takes a new process, which can start while the sign-in waits for its server.
        let (tabs, browser) = (self.tabs.clone(), self.browser);
        let spare =
            OptionFuture::from((has_password && path.is_some() && !has_session).then(|| tabs.first(browser, None)));
        let ((), spare) = join(self.work(first, &mut driver, has_password), spare).await;

        let held = self.results().held.take();
        if let Some(((number, verdict), path)) = held.zip(path) {
            let (spent, spare) = (Duration::from_millis(verdict.duration_ms), spare.and_then(Result::ok));
            let capture = Capture {
                pelorus: self.pelorus,
                browser,
                tabs: &self.tabs,
                path,
                proof: self.entered.as_ref(),
                number,
                spent,
                spare,
            };
            let verdict = capture.keep(Source::Finished(Box::new(driver)), verdict).await;
            self.publish(number, verdict);
        }
        std::mem::take(&mut self.results().verdicts).into_iter().flatten().collect()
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
            self.announce(&errand);
            let mut attended = self.pelorus.attend(&errand, driver, &mut attempts, &self.tabs).await;
            // The user may have supplied secrets since.
            self.tabs.secrets = driver.secrets().clone();
            worth_probing = was_first || (attended.proof.is_some() && is_shared);
            if let Ending::Stopped(need) = &attended.ending {
                self.barred.push((Site::of(url), not_again(need)));
                worth_probing = true;
            }
            if self.urls.len() == 1 && !driver.secrets().were_typed() {
                self.pelorus.note_unused_credentials(&mut attended.verdict);
            }
            let signed_in = attended.proof.is_some();
            if signed_in && !waiting.is_empty() {
                let state = tokio::time::timeout(TIME_TO_SHARE, driver.page().storage_state()).await;
                self.per_tab = state.ok().and_then(Result::ok).map(|state| state.per_tab());
            }
            self.entered = attended.proof.or(self.entered.take());
            if is_spoiled(&attended.ending)
                && self.urls.len() > 1
                && let Ok(fresh) = self.tabs.another(&self.context, self.per_tab.as_ref()).await
            {
                *driver = fresh;
            }
            self.record(number, attended.verdict, signed_in);
        }
    }

    /// While the session still works, another sign-in would not open the walls that are left.
    async fn bar_unless_signed_out(&mut self) -> bool {
        let Some(url) = self.entered.as_ref().filter(|url| self.barred.iter().all(|(site, _)| *site != Site::of(url)))
        else {
            return false;
        };
        let Ok(mut driver) = self.tabs.another(&self.context, self.per_tab.as_ref()).await else { return false };
        let (job, rules) = (Errand::reach(0, url, &self.tabs).job(self.pelorus), self.pelorus.rules().for_proof());
        let still_in = Navigator::new(&mut driver, &mut Attempts::default(), &rules, job).drive().await.is_success();
        if still_in {
            let reason =
                "it asks to sign in although the run is signed in; the account may not be allowed there".to_owned();
            let stop = pelorus_core::Stop { reason, kind: pelorus_core::StopKind::Blocked };
            self.barred.push((Site::of(url), Need { stop, code: "sign-in-wall", missing: Vec::new() }));
        }
        still_in
    }

    /// Probes these URLs, and returns those that a planner or the user might yet get further.
    async fn probe_all(&self, numbers: VecDeque<usize>) -> VecDeque<usize> {
        let workers = self.pelorus.settings().jobs.max(1).min(numbers.len());
        let queue = Mutex::new(numbers);
        let mut left: Vec<usize> = join_all((0..workers).map(|_| self.probe_from(&queue))).await.concat();
        left.sort_unstable();
        left.into()
    }

    async fn probe_from(&self, queue: &Mutex<VecDeque<usize>>) -> Vec<usize> {
        let (mut left, mut tab) = (Vec::new(), None);
        let next = || lock(queue).pop_front().and_then(|number| Some((number, self.urls.get(number)?)));
        while let Some((number, url)) = next() {
            let errand = Errand::reach(number, url, &self.tabs);
            self.announce(&errand);
            match self.probe(&errand, &mut tab).await {
                Ok(Some(verdict)) => self.record(number, verdict, false),
                Ok(None) => left.push(number),
                Err(error) => self.publish(
                    number,
                    Ending::from(error)
                        .verdict(Verdict { url: self.tabs.secrets.masked(url.as_str()), ..Verdict::default() }),
                ),
            }
        }
        left
    }

    /// The verdict, unless the URL needs attending.
    async fn probe(&self, errand: &Errand, tab: &mut Option<Driver>) -> Result<Option<Verdict>, PageError> {
        let mut driver = match tab.take() {
            Some(driver) => driver,
            None => self.tabs.another(&self.context, self.per_tab.as_ref()).await?,
        };
        let mut attempts = Attempts::default();
        let mut navigator = Navigator::new(&mut driver, &mut attempts, self.pelorus.rules(), errand.job(self.pelorus))
            .without_wait_up();
        let mut ending = navigator.drive().await;
        let site = errand.url.as_ref().and_then(Site::of);
        let barred = self.barred.iter().find(|(barred, _)| *barred == site).map(|(_, need)| need);
        let has_planner = self.pelorus.model().is_some() || !self.pelorus.plug_ins.is_empty();
        let needs_attending = match (&mut ending, barred) {
            (Ending::Stopped(need), Some(barred)) => {
                need.clone_from(barred);
                false
            }
            (Ending::Stopped(need), None) => {
                has_planner || self.pelorus.user.is_some() || need.code != "credentials-missing"
            }
            (Ending::Failed(_), None) => has_planner && navigator.could_be_helped(),
            _ => false,
        };
        if let (Ending::Stopped(need), false) = (&ending, needs_attending) {
            announce_stop(&navigator, need);
        }
        let mut verdict = if needs_attending { None } else { Some(navigator.conclude(&ending).await) };
        if let Some(verdict) = verdict.as_mut().filter(|_| self.tabs.secrets.scope().home() != site.as_ref()) {
            self.pelorus.note_unused_credentials(verdict);
        }
        *tab = Some(driver).filter(|_| !is_spoiled(&ending));
        Ok(verdict)
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        lock(&self.results)
    }

    fn announce(&self, errand: &Errand) {
        if self.results().announced.get_mut(errand.number).is_some_and(|announced| !std::mem::replace(announced, true))
        {
            errand.announce(self.pelorus, &self.tabs);
        }
    }

    /// Publishes a verdict, except that one success waits for the session: that of the sign-in, if there was one.
    fn record(&self, number: usize, verdict: Verdict, signed_in: bool) {
        let holds = self.pelorus.settings().session.is_some()
            && verdict.exit_code() == 0
            && (signed_in || self.results().held.is_none());
        let released = if holds { self.results().held.replace((number, verdict)) } else { Some((number, verdict)) };
        if let Some((number, verdict)) = released {
            self.publish(number, verdict);
        }
    }

    fn publish(&self, number: usize, verdict: Verdict) {
        let verdict = self.pelorus.finish(number, verdict);
        if let Some(slot) = self.results().verdicts.get_mut(number) {
            *slot = Some(verdict);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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

/// Whether the tab may be stuck, and so unfit for the next URL.
fn is_spoiled(ending: &Ending) -> bool {
    matches!(ending, Ending::Failed(failure) if matches!(failure.code, "timeout" | "unresponsive" | "page-crashed" | "never-settled"))
}
