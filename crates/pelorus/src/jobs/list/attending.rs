//! The scheduler's work with planners: a URL that needs them, and a new login when probes meet a login page.

use pelorus_core::{Failure, Site};
use pelorus_navigator::is_logout_address;
use url::Url;

use super::{
    crawl::{excuse_logout, has_logged_out, has_way_back, leads_back},
    logins::{Login, ends_session, not_allowed},
    probe::Probe,
    queue::Item,
    scheduler::Scheduler,
};
use crate::{
    Error,
    jobs::{
        job::{JobResult, JobSpec},
        runner::TabUse,
    },
};

impl Scheduler<'_> {
    /// Works on a URL with the planners and the user at hand.
    pub(super) async fn attend(&mut self, item: Item, spec: JobSpec) {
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
    pub(super) async fn explain_login_pages(&mut self) -> Result<(), Error> {
        self.at_login.sort_by_key(|probe| probe.item.number);
        let Some(first) = self.at_login.first().map(|probe| probe.item.clone()) else { return Ok(()) };
        let site = self.logins.of(&first.url);
        let (known_page, needs_login) = match &site.login {
            Login::Shared(url) => (Some(url.clone()), true),
            Login::Untried => (site.last_reached.take(), false),
            Login::PerPage | Login::Barred(_) => {
                self.take_login_pages(&first.url).into_iter().for_each(|probe| self.sort(probe));
                return Ok(());
            }
        };
        let Some(page) = known_page else {
            let item = self.at_login.remove(0).item;
            self.attend(item, self.spec(&first)).await;
            if matches!(self.logins.of(&first.url).login, Login::Shared(_)) {
                let others = self.take_login_pages(&first.url);
                others.into_iter().rev().for_each(|probe| self.queue.waiting.push_front(probe.item));
            }
            return Ok(());
        };
        let result = self.log_in_if_asked(first.number, &page).await?;
        if result.login_url.is_some() {
            let gave_way_back = result.form_url.is_some_and(|login| leads_back(login.as_str(), &page));
            self.logins.of(&first.url).login = Login::Shared(page);
            self.has_just_logged_in = true;
            self.retry_login_pages(&first.url, gave_way_back);
        } else if result.is_at_login {
            self.logins.of(&first.url).note_failure(&result.ending);
        } else if needs_login && result.has_shown_page() {
            self.runner.confirm_login();
            self.take_login_pages(&first.url).into_iter().for_each(|probe| self.accept_as(probe, not_allowed()));
        } else if self.runner.browser.is_alive() {
            // The page is public, or broken by now.
            self.logins.of(&first.url).login = Login::Untried;
        }
        Ok(())
    }

    /// Loads a page that is known to work, and logs in there if it asks for that.
    pub(super) async fn log_in_if_asked(&mut self, number: usize, page: &Url) -> Result<JobResult, Error> {
        self.logout = None;
        // A page from the cache would say nothing of the session.
        self.runner.driver().await?.clear_cache().await?;
        Ok(self.carry_out(&JobSpec::reach(number, page, &self.runner.tabs.vault)).await)
    }

    /// After a new login. A URL that was all that had come between the last login and the session's end is its cause.
    fn retry_login_pages(&mut self, url: &Url, gave_way_back: bool) {
        let at_login = self.take_login_pages(url);
        let site_gives_way_back = gave_way_back || at_login.iter().any(has_way_back);
        for mut probe in at_login.into_iter().rev() {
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
    fn take_login_pages(&mut self, url: &Url) -> Vec<Probe> {
        self.at_login.extract_if(.., |probe| Site::of(&probe.item.url) == Site::of(url)).collect()
    }
}
