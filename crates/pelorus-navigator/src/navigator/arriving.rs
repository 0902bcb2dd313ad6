//! The moves that the loop makes by itself on the way to the job's URL, before any planner is asked.

use pelorus_core::{Event, Observation, Outage, Raw, TOTP};
use url::Url;

use super::{
    ending::Ending,
    route::MailState,
    state::Navigator,
    view::{UnmetGoal, View},
};
use crate::{assess::asks_something, target::Place};

impl Navigator<'_> {
    /// The page to judge: the job's URL at first, and again after a login that has landed elsewhere.
    pub(super) async fn arrive(&mut self) -> Result<View, Ending> {
        if self.needs_opening {
            self.page_state.view = self.request_target().await?;
            self.needs_opening = false;
        }
        let mut view = match self.page_state.view.take() {
            Some(view) => view,
            None => self.read_page().await?,
        };
        loop {
            if let Some(answer) = self.driver.dialog().and_then(|dialog| self.goal.answer_to(&dialog)) {
                view = self.answer_dialog(answer).await?;
                continue;
            }
            view = self.check_in_fresh_context(view).await?;
            self.observe_page(&view);
            if let Some(link) = self.login_link(&view).await {
                // A site that remembers the browser lets it in with no form, and may send it anywhere.
                self.attempts.observe(Observation::LetThrough);
                view = self.open(&link).await?;
            } else if self.awaits_mail(&view) {
                view = self.receive_mail(view).await?;
            } else if self.must_request_target(&view) {
                self.check_way_in(&view)?;
                view = self.request_target_again(view).await?;
            } else {
                break;
            }
        }
        if self.driver.vault().has(TOTP) && self.route.mail != MailState::GaveCode && self.attempts.renew_code() {
            // Sites refuse a code that they have seen, as from another run in the same half minute.
            self.emit(&Event::Note { text: "the one-time code was refused; trying the next one".to_owned() });
        }
        Ok(view)
    }

    /// Tells the login's state what the page is, and reports why.
    fn observe_page(&mut self, view: &View) {
        let observation = match view.login_form() {
            Some(form) => {
                let origin = form.origin(&view.snapshot);
                let is_new_origin = self.route.last_form.as_ref().is_some_and(|last| last.origin != origin);
                Observation::LoginForm { step: form.step, is_new_origin }
            }
            None if view.login_page().is_some() && view.assessment.consent.is_none() => Observation::LoginPage,
            None => Observation::OtherPage,
        };
        self.attempts.note_progress(&view.assessment);
        self.attempts.observe(observation);
        // A task's own pages are reported by its steps.
        let is_being_filled = self.attempts.state().awaits_credentials()
            && self.route.is_same_form(view)
            && self.route.last_form.as_ref().is_some_and(|form| form.is_at(&view.url));
        if (self.route.is_heading_for_target || view.login_page().is_some()) && !is_being_filled {
            let reasons = view.assessment.reasons.iter().map(ToString::to_string).collect();
            let event = Event::Assessed { url: view.url.to_string(), reasons };
            if self.transcript.assessed.as_ref() != Some(&event) {
                self.emit(&event);
                self.transcript.assessed = Some(event);
            }
        }
    }

    pub(super) fn must_request_target(&self, view: &View) -> bool {
        // The planners see a further step of the login first.
        let is_for_planners =
            self.choice(view).is_some() || (self.goal.ends_on_arrival() && self.route.is_further_step(view));
        !is_for_planners && self.route.must_request_target(self.attempts.state(), view, self.goal.is_destination(view))
    }

    /// Stops if a link or a provider's button has led to no login page, since its server is down or has refused the
    /// credentials as HTTP authentication. To request the target again would hide that.
    fn check_way_in(&self, view: &View) -> Result<(), Ending> {
        if view.place == Place::Target || self.attempts.state().attempt().is_none_or(|attempt| attempt.step.is_some()) {
            return Ok(());
        }
        match view.status {
            _ if self.driver.location().error.is_some() => Err(self.explain(view).stop_for_outage(Outage::NoAnswer)),
            Some(status @ (429 | 500..)) => Err(self.explain(view).stop_for_outage(Outage::Status(status))),
            Some(401) if self.driver.vault().has_answered_challenge() => Err(self.explain(view).stop_at_challenge()),
            _ => Ok(()),
        }
    }

    async fn request_target(&mut self) -> Result<Option<View>, Ending> {
        let Some(target) = self.target.clone() else { return Ok(None) };
        self.attempts.observe(Observation::TargetRequested);
        // A hash route must not inherit the last one's page, unless the login may live in that page's memory.
        let keeps_document = self.driver.has_typed_secret() || !self.goal.ends_on_arrival();
        let mut view = if keeps_document { self.open(&target).await? } else { self.open_afresh(&target).await? };
        while self.heeds_retry_after() {
            view = self.open_afresh(&target).await?;
        }
        Ok(Some(view))
    }

    /// Requests the target after a login has `landed` on another page.
    pub(super) async fn request_target_again(&mut self, landed: View) -> Result<View, Ending> {
        let Some(view) = self.request_target().await? else { return Ok(landed) };
        let was_at_form = self.route.last_form.as_ref().is_some_and(|form| form.is_at(&landed.url));
        if was_at_form || self.route.landed_at.replace(landed.url.clone()).is_some() {
            return Ok(view);
        }
        let is_turned_back =
            view.login_page().is_some_and(|login_page| login_page.login_link.is_some() || view.place != Place::Target);
        if !is_turned_back || !asks_something(&landed.snapshot) || landed.assessment.is_logged_in {
            return Ok(view);
        }
        // That page was a step on the way in, such as terms to accept, of which the target knows nothing yet.
        let mut view = self.open(&landed.address).await?;
        // Even under a root, it is not the target.
        view.unmet_goal.get_or_insert(UnmetGoal::Address);
        Ok(view)
    }

    /// The link to the login, on a page that only points to it. It is followed once.
    async fn login_link(&mut self, view: &View) -> Option<Raw<Url>> {
        let is_untried = !self.route.has_tried_login_link && self.attempts.state().attempt().is_none();
        if !is_untried || !self.route.is_heading_for_target || view.login_form().is_some() {
            return None;
        }
        let is_expected = self.goal.ends_on_arrival() && view.unmet_goal.is_none();
        let arrival = self.arrival(&view.url, view.status, None, view.place, &view.snapshot);
        let may_have_link = match view.login_page() {
            Some(_) => view.place == Place::Target && view.assessment.consent.is_none(),
            None => arrival.may_need_login() && !view.assessment.is_logged_in,
        };
        let shown = view.login_page().and_then(|login_page| login_page.login_link.clone());
        let names_provider = self.rules.login.via.is_some() && self.choice(view).is_some();
        if is_expected || names_provider || !(may_have_link || shown.is_some()) || !self.wants_in(view) {
            return None;
        }
        self.route.has_tried_login_link = true;
        if shown.is_none() && view.login_page().is_some_and(|login_page| !login_page.providers.is_empty()) {
            return None;
        }
        self.find_login_link(view, shown).await
    }
}
