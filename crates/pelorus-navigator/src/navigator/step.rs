//! One step: check a planner's action against the guards, do it, and record what came of it.

use std::time::Duration;

use pelorus_aria::Role;
use pelorus_core::{
    ActError, Action, BoundAction, Code, Event, Failure, Notice, Observation, PageError, Reaction, SecretError, Step,
    StopKind,
};
use tokio::time::Instant;

use super::{
    ending::Ending, repetition::MOST_REPEATS, report::milliseconds, state::Navigator, view::View, waiting::After,
};
use crate::guard::{Authority, Refusal};

/// How often a planner may be told that a login is not submitted before the run stops.
const MOST_GUARD_REFUSALS: usize = 3;
/// A shorter wait for a one-time code goes unremarked.
const LONGEST_SILENT_WAIT: Duration = Duration::from_secs(2);

/// A decision that can't be carried out.
pub(super) struct Unusable {
    /// What its step is called.
    pub line: String,
    pub failure: Failure,
}

impl Unusable {
    pub fn invalid(reason: String) -> Self {
        Self { line: "INVALID".to_owned(), failure: Failure::new(Code::ActInvalidDecision, reason) }
    }
}

impl Navigator<'_> {
    /// Does what was `asked`, or records why it can't be used, and returns the page after it.
    pub(super) async fn take_step(
        &mut self,
        mut step: Step,
        asked: Result<Action, Unusable>,
        before: &View,
        by_model: bool,
    ) -> Result<View, Ending> {
        let started = Instant::now();
        let (submissions, choice) = (self.attempts.submissions(), self.choice(before));
        let mut refusal = None;
        self.page_state.awaited = if let Ok(Action::Wait { text }) = &asked { Some(text.clone()) } else { None };
        match asked {
            Ok(action) => {
                self.watch_inbox(&action, before).await?;
                match self.perform(action, before, &mut step).await {
                    Ok(reaction) => step.reaction = reaction,
                    Err(refused) => step.error = Some(refusal.insert(refused).clone().into()),
                }
            }
            Err(Unusable { line, failure }) => (step.line, step.error) = (line, Some(failure)),
        }
        self.page_state.awaited = None;
        let was_submitted = self.attempts.submissions() > submissions;
        let was_done = step.error.is_none() || was_submitted;
        let clicked = choice.filter(|choice| was_done && clicks(&step, before, choice.position));
        let was_chosen = clicked.is_some();
        if let Some(choice) = clicked {
            self.route.choices.push((before.url.clone(), choice));
        } else if let Some(form) = before.login_form()
            && was_done
        {
            self.route.last_form = Some(form.remember(&before.snapshot, &before.url));
        }
        let after = match refusal.and_then(|refusal| self.ending_for(&refusal, before)) {
            Some(ending) => Err(ending),
            None => self.look(if was_submitted { After::Submitting } else { After::Acting }, &mut step.reaction).await,
        };
        let after = match after {
            Ok(after) => self.check_step(&mut step, after).await,
            ending => ending,
        };
        step.duration_ms += milliseconds(started.elapsed());
        step.mask(self.driver.vault());
        self.emit(&Event::Step(step.clone()));
        let seen = after.as_ref().unwrap_or(before);
        self.job.planners.iter_mut().for_each(|planner| planner.observe(&before.snapshot, &step, &seen.snapshot));
        if let Ok(after) = &after {
            self.observe_step(&step, was_submitted, was_chosen, before, after);
        }
        // A list or a recipe may repeat a step on purpose, and comes to an end by itself.
        if by_model || step.error.is_some() {
            self.repetition.note(&step, &before.snapshot);
        }
        self.transcript.steps.push(step);
        let after = after?;
        self.page_state.view = Some(after.clone());
        Ok(after)
    }

    async fn perform(&mut self, action: Action, page: &View, step: &mut Step) -> Result<Reaction, Refusal> {
        let mut bound = BoundAction::new(action.clone(), &page.snapshot);
        if let Ok(bound) = &mut bound {
            bound.points.clone_from(&step.points);
        }
        step.line = bound.as_ref().map_or_else(|_| action.verb().to_uppercase(), ToString::to_string);
        let recorded = bound.as_ref().map(|bound| bound.for_the_record(self.driver.vault(), &page.snapshot));
        step.action = Some(recorded.unwrap_or_else(|_| action.clone()));
        let mut user_words = self.user_words();
        if matches!(action, Action::Open { .. } | Action::Upload { .. }) {
            // Relative to the masked address: the real one may hold a password, which `open ""` would send again.
            let admitted = self.rules.bounds.admit(action, &page.url, &self.sites, &user_words)?;
            bound = BoundAction::new(admitted, &page.snapshot);
        }
        let mut bound = bound?;
        let mut enters_login = false;
        if let (Action::Fill { text, .. } | Action::Type { text, .. }, [target]) = (bound.action(), bound.targets()) {
            let position = page.snapshot.position(target.reference());
            if target.node().is_password() && !self.goal.admits_password(page, position) {
                return Err(Refusal::NoSignIn);
            }
            enters_login = page.login_form().zip(position).is_some_and(|(form, at)| form.span.contains(&at));
            // A password manager may wait for its user.
            self.clock.stopped_for(self.driver.vault().fetch(text)).await.map_err(ActError::Secret)?;
            self.wait_for_fresh_code(text).await;
            // A note may give a fixed code in its prose.
            if !target.node().is_password() {
                user_words += &self.rules.knowledge.text(&[&page.url], &page.snapshot, self.driver.vault());
            }
        }
        let login_page_field =
            page.login_form().and_then(|form| form.fields().next()).map(|at| page.snapshot.nodes[at].id);
        let who = Authority::Planner { user_words: &user_words, login_page_field };
        loop {
            bound.under_cover = enters_login && self.route.is_covered;
            match self.attempts.act(self.driver, &bound, who).await {
                // A banner over the login is left unanswered: the fields take their text under it.
                Err(Refusal::Act(ActError::Page(PageError::Covered { .. }))) if enters_login && !bound.under_cover => {
                    self.route.is_covered = true;
                }
                done => return done,
            }
        }
    }

    /// Waits for the next one-time code, if `text` begins one that is spent or about to expire.
    async fn wait_for_fresh_code(&mut self, text: &str) {
        let wait = self.driver.vault().code_wait(text);
        if wait > LONGEST_SILENT_WAIT {
            let text = format!("waiting {:.0} s for the next one-time code", wait.as_secs_f64());
            self.emit(&Event::Note { text });
        }
        if !wait.is_zero() {
            self.clock.pause(wait).await;
        }
    }

    /// What the user has written, which may name files, addresses and passwords.
    fn user_words(&self) -> String {
        let task = self.job.goal.task().unwrap_or_default();
        [task, &self.transcript.hints.join("\n")].join("\n")
    }

    /// The end of the run, if no planner could work around the refusal.
    fn ending_for(&self, refusal: &Refusal, page: &View) -> Option<Ending> {
        let Failure { code, message, remedy } = refusal.clone().into();
        let earlier = self.transcript.steps.iter().filter(|step| step.error_code() == Some(code)).count();
        let is_last = earlier + 1 >= MOST_GUARD_REFUSALS;
        let stop_for = |kind, missing| Ending::stopped(kind, code, &message, missing).with_remedy(remedy.clone());
        let stop = |kind| Some(stop_for(kind, self.explain(page).worth_asking()));
        match refusal {
            Refusal::Unchanged | Refusal::TooManyTries if self.attempts.outage().is_some() => {
                Some(self.explain(page).stop_after_refusal())
            }
            Refusal::TooManyTries | Refusal::Act(ActError::Secret(SecretError::CodeSpent)) => {
                stop(StopKind::Credentials)
            }
            Refusal::Unchanged | Refusal::Guess if is_last => stop(StopKind::Credentials),
            Refusal::Act(ActError::Secret(SecretError::Unknown(name))) => {
                is_last.then(|| stop_for(StopKind::MissingKnowledge, vec![name.clone()]))
            }
            Refusal::Act(ActError::Secret(error)) if code.is_fault() => Some(Ending::Failed(error.clone().into())),
            Refusal::Act(ActError::Secret(_)) => stop(StopKind::Blocked),
            Refusal::Act(ActError::Page(error))
                if code.is_fault() || matches!(error, PageError::Crashed | PageError::Unresponsive) =>
            {
                Some(error.clone().into())
            }
            _ => None,
        }
    }

    /// The ending for a planner that goes round in circles.
    pub(super) fn stuck(&self, page: &View) -> Ending {
        if self.attempts.has_refusal() && page.login_page().is_some() {
            return self.explain(page).stop_after_refusal();
        }
        let step = self.transcript.steps.last();
        let line = step.map_or("", |step| &step.line);
        let error = step.and_then(|step| step.error.as_ref());
        let error = error.map(|error| format!(" ({}: {})", error.code, error.message)).unwrap_or_default();
        let reason =
            format!("the same step was repeated on the same page {MOST_REPEATS} times, and got nowhere: {line}{error}");
        Ending::failed(Code::Repeating, reason)
    }

    /// Tells the login's state what a step has done, beyond the submission that the guard has seen.
    fn observe_step(&mut self, step: &Step, was_submitted: bool, was_chosen: bool, before: &View, after: &View) {
        let has = |is_wanted: fn(&Notice) -> bool| step.reaction.notices.iter().any(is_wanted);
        let has_moved = has(|notice| matches!(notice, Notice::Navigated { .. } | Notice::TabClosed { .. }));
        // A button for guests or an access code gets in without a password. A link only leads away.
        let is_link =
            |reference| before.snapshot.target(reference).is_some_and(|target| target.node().role == Role::Link);
        let sends_form = matches!(step.action, Some(Action::Click { .. } | Action::Press { .. }))
            && !step.action.iter().flat_map(Action::refs).any(is_link);
        let was_at_gate =
            before.login_page().is_some() || (self.goal.ends_on_arrival() && self.driver.has_typed_secret());
        let has_passed =
            was_at_gate && after.login_page().is_none() && ((has_moved && sends_form) || after.assessment.is_logged_in);
        let is_let_through = has_passed || (was_chosen && (has_moved || after.login_page().is_none()));
        if was_submitted {
            self.attempts.note_outage(self.driver);
        } else if is_let_through {
            self.attempts.observe(Observation::LetThrough);
        }
        if !self.route.is_heading_for_target {
            let answer = was_submitted.then_some(&step.reaction);
            self.attempts.judge_without_target(&after.snapshot, after.status, answer);
        } else if was_submitted || is_let_through || has_moved {
            let has_failed = has(|notice| matches!(notice, Notice::RequestFailed { .. }));
            self.attempts
                .observe(Observation::Moved { in_place: before.document() == after.document() && !has_failed });
        }
    }
}

/// Whether the step clicks the node at this position of the page.
fn clicks(step: &Step, page: &View, position: usize) -> bool {
    matches!(step.action, Some(Action::Click { r#ref, .. }) if page.snapshot.position(r#ref) == Some(position))
}
