//! The scheduler's ways to probe: in parallel over all browsers, or one URL alone.

use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use pelorus_core::{Code, Driver};
use pelorus_navigator::{Ending, is_logout_address};
use url::Url;

use super::{
    lane::Lane,
    logins::Login,
    pace::{Evidence, Pace},
    probe::{Probe, Prober},
    scheduler::Scheduler,
};
use crate::{
    Error,
    jobs::{job::JobSpec, runner::TabUse},
};

impl Scheduler<'_> {
    async fn prober(&mut self) -> Result<(Prober, Driver), Error> {
        let (context, driver) = self.runner.lend_tab().await?;
        let (pelorus, tabs) = (self.runner.pelorus.clone(), self.runner.tabs.clone());
        Ok((Prober { pelorus, tabs, context, per_tab: self.runner.per_tab() }, driver))
    }

    /// Goes on until no URL waits and none is loading, or until the browsers need a new start: one has met a login page,
    /// another has come, or the main one has died.
    pub(super) async fn probe_in_parallel(&mut self) -> Result<(), Error> {
        let (prober, main_tab) = self.prober().await?;
        let (jobs, mut loading) = (prober.pelorus.settings().jobs.max(1), FuturesUnordered::new());
        let mut lanes = self.fleet.lanes(self.runner, &prober).await;
        lanes.insert(0, Lane::new(prober, main_tab, None));
        let mut is_ending = false;
        self.has_just_logged_in = false;
        loop {
            is_ending |= !self.at_login.is_empty() || !self.runner.browser.is_alive() || self.fleet.has_grown();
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
    pub(super) async fn probe_alone(&mut self) -> Result<(), Error> {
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
    pub(super) async fn reload(&mut self, number: usize, url: &Url) -> Result<(bool, Evidence), Error> {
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
    pub(super) fn sort(&mut self, probe: Probe) {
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
                self.at_login.push(probe);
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
