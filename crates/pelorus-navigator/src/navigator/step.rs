//! One step: check a planner's action against the guards, do it, and record what came of it.

use pelorus_core::{
    ActError, Action, BoundAction, Code, Event, Failure, Notice, PageError, Reaction, SecretError, Step, StopKind,
};
use tokio::time::Instant;
use url::Url;

use super::{
    Ending, Navigator,
    look::{After, View},
    repetition::MOST_REPEATS,
    report::milliseconds,
    shortfall::Shortfall,
    sign_in::Landing,
};
use crate::{
    Refusal,
    guard::Authority,
    wall::{Passed, Purpose, forms, offers_sign_out},
};

/// How often a planner may be told that a sign-in is not submitted before the run stops.
const MOST_GUARD_REFUSALS: usize = 3;

impl Navigator<'_> {
    /// Does what was `asked`, or records why it can't be used, and returns the page after it.
    pub(super) async fn take_step(
        &mut self,
        mut step: Step,
        asked: Result<Action, String>,
        before: &View,
        by_model: bool,
    ) -> Result<View, Ending> {
        let started = Instant::now();
        let submitted = self.attempts.submitted();
        let mut refusal = None;
        match asked {
            Ok(action) => match self.perform(action, before, &mut step).await {
                Ok(reaction) => step.reaction = reaction,
                Err(refused) => step.error = Some(refusal.insert(refused).clone().into()),
            },
            Err(reason) => {
                (step.line, step.error) = ("INVALID".to_owned(), Some(Failure::new(Code::ActInvalidDecision, reason)));
            }
        }
        let submitted = self.attempts.submitted() > submitted;
        if let Some(form) = before.sign_in_form().filter(|_| step.error.is_none()) {
            self.entry.last_wall = Some(Passed::new(form, &before.snapshot, &before.url));
        }
        let ending = refusal.and_then(|refusal| self.ending_for(&refusal, before));
        let after = match &ending {
            Some(ending) => Err(ending.clone()),
            None => self.look(if submitted { After::Submitting } else { After::Acting }, &mut step.reaction).await,
        };
        step.duration_ms += milliseconds(started.elapsed());
        step.mask(self.driver.vault());
        self.emit(&Event::Step(step.clone()));
        // A list or a recipe may repeat a step on purpose, and comes to an end by itself.
        let stuck = (by_model || step.error.is_some()) && self.repetition.is_stuck(&step, &before.snapshot);
        let line = step.line.clone();
        let seen = after.as_ref().unwrap_or(before);
        self.job.planners.iter_mut().for_each(|planner| planner.observe(&before.snapshot, &step, &seen.snapshot));
        if let Ok(after) = &after {
            self.note_landing(submitted, &step, before, after);
        }
        let last_error =
            step.error.as_ref().map(|error| format!(" ({}: {})", error.code, error.message)).unwrap_or_default();
        self.history.push(step);
        let after = after?;
        if stuck && !(self.is_probe() && after.shortfall.is_none()) {
            if self.attempts.has_refusal() && after.wall.is_some() {
                return Err(self.stop_after_refusal(&after));
            }
            return Err(Ending::failed(
                Code::Repeating,
                format!(
                    "the same step was repeated on the same page {MOST_REPEATS} times, and got nowhere: {line}{last_error}"
                ),
            ));
        }
        self.view = Some(after.clone());
        Ok(after)
    }

    async fn perform(&mut self, action: Action, page: &View, step: &mut Step) -> Result<Reaction, Refusal> {
        let mut bound = BoundAction::new(action.clone(), &page.snapshot);
        step.line = bound.as_ref().map_or_else(|_| action.verb().to_uppercase(), ToString::to_string);
        step.action = Some(action.clone());
        let mut user_words = self.user_words();
        if matches!(action, Action::Open { .. } | Action::Upload { .. }) {
            // The address as the planner saw it: the real one may hold a password, which `open ""` would send again.
            let base = Url::parse(&page.snapshot.url).unwrap_or_else(|_| page.url.clone());
            bound = BoundAction::new(self.rules.bounds.admit(action, &base, &self.sites, &user_words)?, &page.snapshot);
        }
        let mut bound = bound?;
        let mut enters_sign_in = false;
        if let (Action::Fill { text, .. } | Action::Type { text, .. }, [target]) = (bound.action(), bound.targets()) {
            let position = page.snapshot.position(target.reference());
            if target.node().is_password() && self.is_probe() && !is_in_the_way(page, position) {
                return Err(Refusal::NoSignIn);
            }
            enters_sign_in = page.sign_in_form().zip(position).is_some_and(|(form, at)| form.span.contains(&at));
            if pelorus_core::names_code(text) {
                tokio::time::sleep(self.driver.vault().code_wait(text)).await;
            }
            // A note may give a fixed code in its prose.
            if !target.node().is_password() {
                user_words += &self.rules.knowledge.text(&[&page.url], &page.snapshot);
            }
        }
        let who = Authority::Planner { user_words: &user_words };
        loop {
            bound.under_cover = enters_sign_in && self.entry.is_covered;
            match self.attempts.act(self.driver, &bound, who).await {
                // To type under a banner takes no stand on what the banner asks.
                Err(Refusal::Act(ActError::Page(PageError::Covered { .. })))
                    if enters_sign_in && !bound.under_cover =>
                {
                    self.entry.is_covered = true;
                }
                done => return done,
            }
        }
    }

    /// The end of the run, if no planner could work around the refusal.
    fn ending_for(&self, refusal: &Refusal, page: &View) -> Option<Ending> {
        let is_guard = |step: &&Step| step.error_code() == Some(refusal.code());
        let is_last = self.history.iter().filter(is_guard).count() + 1 >= MOST_GUARD_REFUSALS;
        let Failure { code, message, remedy } = refusal.clone().into();
        let stop_for = |kind, missing| Ending::stopped(kind, code, &message, missing).with_remedy(remedy.clone());
        let stop = |kind| Some(stop_for(kind, self.worth_asking(page)));
        match refusal {
            Refusal::TooManyTries | Refusal::Act(ActError::Secret(SecretError::CodeSpent)) => {
                stop(StopKind::Credentials)
            }
            Refusal::Unchanged | Refusal::Guess if is_last => stop(StopKind::Credentials),
            Refusal::Act(ActError::Secret(SecretError::Unknown(name))) => {
                is_last.then(|| stop_for(StopKind::MissingKnowledge, vec![name.clone()]))
            }
            Refusal::Act(ActError::Secret(_)) => stop(StopKind::Blocked),
            Refusal::Act(ActError::Page(error))
                if code.is_fault() || matches!(error, PageError::Crashed | PageError::Unresponsive) =>
            {
                Some(error.clone().into())
            }
            _ => None,
        }
    }

    fn note_landing(&mut self, submitted: bool, step: &Step, before: &View, after: &View) {
        let reaction = &step.reaction;
        let moved =
            reaction.notices.iter().any(|notice| matches!(notice, Notice::Navigated { .. } | Notice::TabClosed { .. }));
        // A provider's button, a button for guests or an access code gets in without a password.
        let is_link = |reference| before.snapshot.target(reference).is_some_and(|target| target.node().role == "link");
        let by_link = step.action.iter().flat_map(Action::refs).any(is_link);
        let at_gate = before.wall.is_some() || (self.is_probe() && self.driver.has_typed_secret());
        let by_form = moved && !by_link && matches!(step.action, Some(Action::Click { .. } | Action::Press { .. }));
        let let_in = at_gate && after.wall.is_none() && (by_form || offers_sign_out(&after.snapshot));
        self.entry.submitted |= submitted || let_in;
        if submitted {
            self.attempts.note_progress(&after.snapshot);
        }
        if !self.entry.heading_for_target {
            self.attempts.judge_by_landing(&after.snapshot, after.status, submitted.then_some(reaction));
        } else if self.entry.submitted && (submitted || moved) {
            let failed = reaction.notices.iter().any(|notice| matches!(notice, Notice::RequestFailed { .. }));
            self.entry.landing = Some(Landing { by_script: before.document() == after.document() && !failed });
        }
    }
}

/// Whether a password field may be what stands between a probe and its target.
fn is_in_the_way(page: &View, field: Option<usize>) -> bool {
    let form = forms(&page.snapshot).into_iter().find(|form| field.is_some_and(|field| form.span.contains(&field)));
    let barred = page.wall.is_some() || !matches!(page.shortfall, Some(Shortfall::Text(_)));
    barred && form.is_none_or(|form| form.purpose != Purpose::Other)
}
