//! Decides what a list does next: probe in parallel, probe alone, attend a URL, log in again, or replace the browser.

use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use pelorus_core::{Code, Driver, Event, Failure, PageError, Site, Verdict};
use pelorus_navigator::{CrawlRole, CrawlRules, Ending, is_logout_address};
use url::Url;

use super::{
    crawl::{Crawl, excuse_logout, has_logged_out, has_way_back, leads_back},
    fleet::Fleet,
    lane::Lane,
    logins::{Login, Logins, ends_session, not_allowed},
    pace::{Evidence, Pace},
    probe::{Probe, Prober},
    queue::{Item, Queue},
};
use crate::{
    Error,
    browsers::RunningBrowser,
    jobs::{
        job::{JobResult, JobSpec},
        runner::{Runner, TabUse},
        stops::announce_stop,
    },
};

/// How many browsers are started in a row without any URL getting its verdict.
const MOST_RESTARTS: u32 = 3;

pub(in crate::jobs) struct Scheduler<'a> {
    runner: &'a mut Runner,
    fleet: Fleet,
    queue: Queue,
    crawl: Option<Crawl>,
    logins: Logins,
    pace: Pace,
    /// The probes that met a login page. No other starts until it is known why, since it might only meet another.
    walls: Vec<Probe>,
    /// No page has been loaded since the last login.
    has_just_logged_in: bool,
    /// A URL whose address says that it logs out, if one has been opened since the last login.
    logout: Option<Item>,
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
            walls: Vec::new(),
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
        if !self.walls.is_empty() {
            self.explain_walls().await?;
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

    fn spec(&self, item: &Item) -> JobSpec {
        item.spec(&self.runner.tabs.vault)
    }

    /// Tells of a URL the first time that it is opened.
    fn announce(&mut self, item: &Item) {
        if item.is_reported && self.queue.begin(item) {
            self.runner.pelorus.events.emit(item.number, &self.spec(item).started(&self.runner.tabs.vault));
        }
    }

    /// Every URL's last result comes here, once.
    fn record(&mut self, item: &Item, result: JobResult) {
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

    fn accept(&mut self, Probe { item, result, events, .. }: Probe) {
        if let Ending::Stopped(need) = &result.ending {
            announce_stop(&self.runner.pelorus, item.number, need);
        }
        for event in if item.is_reported { events.as_slice() } else { &[] } {
            self.runner.pelorus.events.emit(item.number, event);
        }
        self.record(&item, result);
    }

    fn accept_as(&mut self, mut probe: Probe, ending: Ending) {
        probe.result.end_as(ending);
        self.accept(probe);
    }

    /// Fails all that are left, when there is no browser or tab to load them in.
    fn give_up(&mut self, failure: &Failure) {
        let walls: Vec<_> = self.walls.drain(..).map(|probe| probe.item).collect();
        for item in walls.into_iter().chain(self.queue.drain()) {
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

/// Probing.
impl Scheduler<'_> {
    async fn prober(&mut self) -> Result<(Prober, Driver), Error> {
        let (context, driver) = self.runner.lend_tab().await?;
        let (pelorus, tabs) = (self.runner.pelorus.clone(), self.runner.tabs.clone());
        Ok((Prober { pelorus, tabs, context, per_tab: self.runner.per_tab() }, driver))
    }

    /// Goes on until no URL waits and none is loading, or until the browsers need a new start: one has met a login page,
    /// another has come, or the main one has died.
    async fn probe_in_parallel(&mut self) -> Result<(), Error> {
        let (prober, main_tab) = self.prober().await?;
        let (jobs, mut loading) = (prober.pelorus.settings().jobs.max(1), FuturesUnordered::new());
        let mut lanes = self.fleet.lanes(self.runner, &prober).await;
        lanes.insert(0, Lane::new(prober, main_tab, None));
        let mut is_ending = false;
        self.has_just_logged_in = false;
        loop {
            is_ending |= !self.walls.is_empty() || !self.runner.browser.is_alive() || self.fleet.has_grown();
            while loading.len() < jobs
                && !is_ending
                && let Some((number, lane)) =
                    lanes.iter_mut().enumerate().filter(|(_, lane)| !lane.is_gone).min_by_key(|(_, lane)| lane.busy)
                && let Some(item) = self.queue.waiting.pop_front()
            {
                self.announce(&item);
                loading.push(lane.begin(item).map(move |ended| (number, ended)));
            }
            let Some((number, (probe, tab))) = loading.next().await else { break };
            let lane = &mut lanes[number];
            lane.end(&probe, tab);
            if lane.member.is_some() && probe.result.suggests_logout() && self.runner.store.state().is_some() {
                // Only its copy of the session may be at fault, so the main browser gives the verdict.
                (lane.is_rejected, is_ending) = (true, true);
                self.queue.suspects.push_back(probe.item);
            } else {
                self.sort(probe);
            }
        }
        self.runner.return_tab(lanes.first_mut().and_then(Lane::take_tab));
        self.fleet.review(lanes).await;
        Ok(())
    }

    /// Probes the next URL in the main tab, and sees what that does to the session.
    async fn probe_alone(&mut self) -> Result<(), Error> {
        let (prober, main_tab) = self.prober().await?;
        let Some(item) = self.queue.suspects.pop_front().or_else(|| self.queue.waiting.pop_front()) else {
            return Ok(());
        };
        self.announce(&item);
        let (spec, url) = (self.spec(&item), item.url.clone());
        let (mut probe, tab) = prober.probe(item, Some(main_tab)).await;
        probe.followed_login = std::mem::take(&mut self.has_just_logged_in);
        self.runner.return_tab(tab);
        if self.pace != Pace::Parallel {
            let has_rotated = self.runner.keep_session(&spec, &mut probe.result, TabUse::LeadsList, None).await;
            let has_used_session = probe.result.has_shown_page() && probe.result.has_fetched;
            let evidence = match (has_rotated, self.pace) {
                (true, Pace::OneAtATime) => Evidence::Rotates,
                // A token that had merely run out is replaced once, and then stays.
                (true, _) => self.reload(spec.number, &url).await?.1,
                (false, _) if has_used_session || !self.runner.store.has_tokens() => Evidence::Stable,
                (false, _) => Evidence::Nothing,
            };
            self.pace = self.pace.after(evidence);
        }
        self.sort(probe);
        Ok(())
    }

    /// Loads a page from its server once more. Tells whether it is reached, and what that does to the session.
    async fn reload(&mut self, number: usize, url: &Url) -> Result<(bool, Evidence), Error> {
        let (prober, mut tab) = self.prober().await?;
        tab.clear_cache().await?;
        let is_reached =
            JobSpec::reach(number, url, &prober.tabs.vault).is_reached_as_is(&prober.pelorus, &mut tab).await;
        self.runner.return_tab(Some(tab));
        let renewed = tokio::time::timeout(prober.pelorus.rules().limits.timeout, self.runner.renew(is_reached)).await;
        // If this fails, so does the next write, which has a verdict to tell of it.
        drop(self.runner.save_renewed(false));
        Ok((is_reached, if renewed == Ok(Ok(true)) { Evidence::Rotates } else { Evidence::Stable }))
    }

    /// Makes a probe's result final, or puts its URL where it waits for more.
    fn sort(&mut self, probe: Probe) {
        self.runner.observe(&probe.result);
        if is_logout_address(&probe.item.url) {
            self.logout = Some(probe.item.clone());
        }
        if probe.is_browser_gone && self.try_again_elsewhere(&probe.item) {
            return;
        }
        let pelorus = &self.runner.pelorus;
        let has_planner = pelorus.model().is_some() || !pelorus.plug_ins.is_empty();
        let has_help = has_planner || pelorus.user.is_some();
        match (&probe.result.ending, &self.logins.of(&probe.item.url).login) {
            (Ending::Stopped(_), Login::Barred(ending)) => {
                let ending = ending.clone();
                self.accept_as(probe, ending);
            }
            (Ending::Stopped(need), _) if need.code == Code::CredentialsMissing && !has_help => self.accept(probe),
            (Ending::Stopped(_), Login::Untried | Login::Shared(_)) if probe.result.is_at_login => {
                self.walls.push(probe);
            }
            (Ending::Stopped(_), _) => self.queue.unattended.push_back(probe.item),
            // A crawl clicks nothing on the pages that it finds.
            (Ending::Failed(_), _) if has_planner && probe.result.could_be_helped && !probe.item.role.is_link() => {
                self.queue.unattended.push_back(probe.item);
            }
            _ => self.accept(probe),
        }
    }
}

/// Logging in.
impl Scheduler<'_> {
    /// Works on a URL with the planners and the user at hand.
    async fn attend(&mut self, item: Item, spec: JobSpec) {
        self.announce(&item);
        let result = self.carry_out(&spec).await;
        if !result.ending.is_success() && !self.runner.browser.ping().await && self.try_again_elsewhere(&item) {
            return;
        }
        let site = self.logins.of(&item.url);
        if result.is_at_login && !result.ending.is_success() {
            site.note_failure(&result.ending);
        }
        let new_login = if matches!(site.login, Login::Untried) { result.login_url.clone() } else { None };
        self.record(&item, result);
        if let Some(url) = new_login
            && !self.queue.is_finished()
            && let Ok((lasts, evidence)) = self.reload(item.number, &url).await
        {
            self.logins.of(&item.url).login = if lasts { Login::Shared(url) } else { Login::PerPage };
            self.pace = self.pace.after(evidence);
        }
    }

    async fn carry_out(&mut self, spec: &JobSpec) -> JobResult {
        let result = Box::pin(self.runner.carry_out(spec, TabUse::LeadsList))
            .await
            .unwrap_or_else(|error| JobResult::unstarted(spec, Failure::from(error).into(), &self.runner.tabs.vault));
        if result.may_have_hung() {
            self.runner.return_tab(None);
        }
        if let (Some(url), Some(_)) = (&spec.url, &result.login_url) {
            self.logins.of(url).note_success();
        }
        result
    }

    /// Finds out why one site's probes met its login page: it has had no login, the session has ended, or the account
    /// is not allowed there. Where it can, it logs in on a page that is known to work, since one of theirs may log out.
    async fn explain_walls(&mut self) -> Result<(), Error> {
        self.walls.sort_by_key(|probe| probe.item.number);
        let Some(first) = self.walls.first().map(|probe| probe.item.clone()) else { return Ok(()) };
        let site = self.logins.of(&first.url);
        let (known_page, needs_login) = match &site.login {
            Login::Shared(url) => (Some(url.clone()), true),
            Login::Untried => (site.last_reached.take(), false),
            Login::PerPage | Login::Barred(_) => {
                self.take_walls(&first.url).into_iter().for_each(|probe| self.sort(probe));
                return Ok(());
            }
        };
        let Some(page) = known_page else {
            let item = self.walls.remove(0).item;
            self.attend(item, self.spec(&first)).await;
            if matches!(self.logins.of(&first.url).login, Login::Shared(_)) {
                let others = self.take_walls(&first.url);
                others.into_iter().rev().for_each(|probe| self.queue.waiting.push_front(probe.item));
            }
            return Ok(());
        };
        let result = self.log_in_if_asked(first.number, &page).await?;
        if result.login_url.is_some() {
            let gave_way_back = result.form_url.is_some_and(|login| leads_back(login.as_str(), &page));
            self.logins.of(&first.url).login = Login::Shared(page);
            self.has_just_logged_in = true;
            self.retry_walls(&first.url, gave_way_back);
        } else if result.is_at_login {
            self.logins.of(&first.url).note_failure(&result.ending);
        } else if needs_login && result.has_shown_page() {
            self.runner.confirm_login();
            self.take_walls(&first.url).into_iter().for_each(|probe| self.accept_as(probe, not_allowed()));
        } else if self.runner.browser.is_alive() {
            // The page is public, or broken by now.
            self.logins.of(&first.url).login = Login::Untried;
        }
        Ok(())
    }

    /// Loads a page that is known to work, and logs in there if it asks for that.
    async fn log_in_if_asked(&mut self, number: usize, page: &Url) -> Result<JobResult, Error> {
        self.logout = None;
        // A page from the cache would say nothing of the session.
        self.runner.driver().await?.clear_cache().await?;
        Ok(self.carry_out(&JobSpec::reach(number, page, &self.runner.tabs.vault)).await)
    }

    /// After a new login. A URL that was all that had come between the last login and the session's end is its cause.
    fn retry_walls(&mut self, url: &Url, gave_way_back: bool) {
        let walls = self.take_walls(url);
        let site_gives_way_back = gave_way_back || walls.iter().any(has_way_back);
        for mut probe in walls.into_iter().rev() {
            if has_logged_out(&probe, site_gives_way_back) || (probe.followed_login && probe.item.role.is_link()) {
                excuse_logout(&mut probe.result);
                self.record(&probe.item, probe.result);
            } else if probe.followed_login || is_logout_address(&probe.item.url) {
                self.accept_as(probe, ends_session());
            } else {
                self.queue.suspects.push_front(probe.item);
            }
        }
    }

    /// Those of this URL's site.
    fn take_walls(&mut self, url: &Url) -> Vec<Probe> {
        self.walls.extract_if(.., |probe| Site::of(&probe.item.url) == Site::of(url)).collect()
    }
}

/// Losing the browser.
impl Scheduler<'_> {
    /// A URL whose browser has died gets one more try, alone in case it was the cause.
    fn try_again_elsewhere(&mut self, item: &Item) -> bool {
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
