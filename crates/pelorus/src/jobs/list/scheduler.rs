//! Decides what a list does next: probe in parallel, probe alone, attend a URL, log in again, or replace the browser.

use pelorus_core::{Event, Failure, PageError, Verdict};
use pelorus_navigator::{CrawlRole, CrawlRules, Ending, is_logout_address};
use url::Url;

use super::{
    crawl::Crawl,
    fleet::Fleet,
    logins::{Login, Logins},
    pace::Pace,
    probe::Probe,
    queue::{Item, Queue},
};
use crate::{
    Error,
    browsers::RunningBrowser,
    jobs::{
        job::{JobResult, JobSpec},
        runner::Runner,
        stops::announce_stop,
    },
};

/// How many browsers are started in a row without any URL getting its verdict.
const MOST_RESTARTS: u32 = 3;

pub(in crate::jobs) struct Scheduler<'a> {
    pub(super) runner: &'a mut Runner,
    pub(super) fleet: Fleet,
    pub(super) queue: Queue,
    crawl: Option<Crawl>,
    pub(super) logins: Logins,
    pub(super) pace: Pace,
    /// The probes that met a login page. No other starts until it is known why, since it might only meet another.
    pub(super) at_login: Vec<Probe>,
    /// No page has been loaded since the last login.
    pub(super) has_just_logged_in: bool,
    /// A URL whose address says that it logs out, if one has been opened since the last login.
    pub(super) logout: Option<Item>,
    /// Counted since the last verdict.
    restarts: u32,
}

impl<'a> Scheduler<'a> {
    pub fn new(runner: &'a mut Runner, urls: Vec<Url>, crawl: Option<CrawlRules>) -> Self {
        let mut queue = Queue::default();
        for url in urls {
            queue.push(url);
        }
        // These may end the session, which the others need.
        queue.waiting.make_contiguous().sort_by_key(|item| is_logout_address(&item.url));
        let pace = if runner.store.name().is_some() { Pace::Trying(0) } else { Pace::Parallel };
        Self {
            crawl: crawl.map(|rules| Crawl::new(rules, &mut queue, &runner.pelorus)),
            fleet: Fleet::new(&runner.pelorus),
            runner,
            queue,
            logins: Logins::default(),
            pace,
            at_login: Vec::new(),
            has_just_logged_in: false,
            logout: None,
            restarts: 0,
        }
    }

    /// Works until every URL has its verdict. `first` is the job of the first one.
    pub async fn run(mut self, first: JobSpec) -> Result<Vec<Verdict>, Error> {
        let most_urls = if self.crawl.is_some() { usize::MAX } else { self.queue.waiting.len() };
        self.fleet.start(&self.runner.browser, most_urls).await;
        let pelorus = &self.runner.pelorus;
        // With a password and no session, a probe would most likely just load a login page for nothing.
        let will_log_in = pelorus.has_password() && self.runner.store.state().is_none();
        if (will_log_in || first.recipe.is_some() || !pelorus.settings().wait_up.is_zero())
            && let Some(item) = self.queue.waiting.pop_front_if(|item| item.number == first.number)
        {
            let first = JobSpec { role: item.role, ..first };
            self.attend(item, first).await;
        }
        while !self.queue.is_finished() {
            let stepped = if self.runner.browser.is_alive() { self.step().await } else { self.replace_browser().await };
            if let Err(error) = stepped
                && (self.restarts >= MOST_RESTARTS || self.runner.browser.ping().await)
            {
                self.give_up(&error.into());
            }
        }
        self.fleet.close().await;
        if let Some(crawl) = &self.crawl {
            self.runner.pelorus.events.emit(0, &crawl.summary());
        }
        self.save_session().await?;
        Ok(self.queue.into_verdicts())
    }

    async fn step(&mut self) -> Result<(), Error> {
        if self.pace == Pace::Parallel {
            self.runner.store.unlock();
        }
        if !self.at_login.is_empty() {
            self.explain_login_pages().await?;
        } else if !self.queue.suspects.is_empty() || (self.pace != Pace::Parallel && !self.queue.waiting.is_empty()) {
            self.probe_alone().await?;
        } else if !self.queue.waiting.is_empty() {
            self.probe_in_parallel().await?;
        } else if let Some(item) = self.queue.unattended.pop_front() {
            let spec = self.spec(&item);
            self.attend(item, spec).await;
        }
        Ok(())
    }

    pub(super) fn spec(&self, item: &Item) -> JobSpec {
        item.spec(&self.runner.tabs.vault)
    }

    /// Tells of a URL the first time that it is opened.
    pub(super) fn announce(&mut self, item: &Item) {
        if item.is_reported && self.queue.begin(item) {
            self.runner.pelorus.events.emit(item.number, &self.spec(item).started(&self.runner.tabs.vault));
        }
    }

    /// Every URL's last result comes here, once.
    pub(super) fn record(&mut self, item: &Item, result: JobResult) {
        self.restarts = 0;
        if result.ending.is_success()
            && !result.is_at_login
            && !is_logout_address(&item.url)
            && self.runner.store.state().is_some()
        {
            self.logins.of(&item.url).last_reached = Some(item.url.clone());
        }
        if let Some((crawl, links)) = self.crawl.as_mut().zip(result.links)
            && let pages @ 1.. = crawl.follow(item, &links, &mut self.queue)
        {
            self.runner.pelorus.events.emit(item.number, &Event::Found { pages });
        }
        // A crawl that can't start must not pass in any shard.
        let is_reported = item.is_reported || (item.role == CrawlRole::Start && !result.ending.is_success());
        let verdict = Verdict { found_on: item.found_on.clone(), ..result.verdict };
        let verdict = if is_reported { self.runner.publish(&self.spec(item), verdict) } else { verdict };
        self.queue.finish(&Item { is_reported, ..item.clone() }, verdict);
    }

    pub(super) fn accept(&mut self, Probe { item, result, events, .. }: Probe) {
        if let Ending::Stopped(need) = &result.ending {
            announce_stop(&self.runner.pelorus, item.number, need);
        }
        for event in if item.is_reported { events.as_slice() } else { &[] } {
            self.runner.pelorus.events.emit(item.number, event);
        }
        self.record(&item, result);
    }

    pub(super) fn accept_as(&mut self, mut probe: Probe, ending: Ending) {
        probe.result.end_as(ending);
        self.accept(probe);
    }

    /// Fails all that are left, when there is no browser or tab to load them in.
    fn give_up(&mut self, failure: &Failure) {
        let at_login: Vec<_> = self.at_login.drain(..).map(|probe| probe.item).collect();
        for item in at_login.into_iter().chain(self.queue.drain()) {
            self.announce(&item);
            let result = JobResult::unstarted(&self.spec(&item), failure.clone().into(), &self.runner.tabs.vault);
            self.record(&item, result);
        }
    }

    async fn save_session(&mut self) -> Result<(), Error> {
        if let Some(item) = self.logout.take()
            && self.runner.store.name().is_some()
            && let Login::Shared(page) = self.logins.of(&item.url).login.clone()
        {
            self.log_in_if_asked(item.number, &page).await?;
        }
        let has_success = self.queue.has_success();
        // A page that is loaded alone has its session kept right after it.
        if self.runner.store.name().is_some() && self.pace == Pace::Parallel && self.runner.browser.is_alive() {
            let limit = self.runner.pelorus.rules().limits.timeout;
            if has_success || self.runner.store.state().is_some() {
                drop(tokio::time::timeout(limit, self.runner.renew(has_success)).await);
            }
            self.runner.save_renewed(has_success)?;
        }
        Ok(())
    }
}

/// Losing the browser.
impl Scheduler<'_> {
    /// A URL whose browser has died gets one more try, alone in case it was the cause.
    pub(super) fn try_again_elsewhere(&mut self, item: &Item) -> bool {
        if !item.has_lost_browser {
            self.queue.suspects.push_back(Item { has_lost_browser: true, ..item.clone() });
        }
        !item.has_lost_browser
    }

    async fn replace_browser(&mut self) -> Result<(), Error> {
        self.restarts += 1;
        if self.restarts > MOST_RESTARTS {
            return Err(PageError::BrowserGone.into());
        }
        // A grid may have no other slot than the one that the dead browser holds.
        self.runner.browser.close().await;
        let browser = match self.fleet.take_one().await {
            Some(browser) => browser,
            None => RunningBrowser::start(self.runner.pelorus.settings()).await?,
        };
        self.runner.move_to(browser);
        self.runner.pelorus.note(0, "the browser has died; going on in another".to_owned());
        Ok(())
    }
}
