//! The loop of `run` and `act`: a planner says when it is done, and what the user expects may overrule it.

use pelorus_core::{Attempt, Code, Failure, Goal, Observation, Reaction, Remedy};

use super::{ending::Ending, state::Navigator, turn::Turn, view::View, waiting::After};
use crate::target::Place;

impl Navigator<'_> {
    /// Returns the task's answer, if it has one.
    pub(super) async fn carry_out(&mut self) -> Result<Option<String>, Ending> {
        let is_one_instruction = matches!(self.job.goal, Goal::Instruction(_));
        let mut remark: Option<String> = None;
        // Why the last `done` was overruled, and after how many steps.
        let mut overruled: Option<(usize, Ending)> = None;
        loop {
            let view = self.arrive().await?;
            self.note_whereabouts(&view);
            let turn = self.take_turn(&view, remark.take().as_deref()).await?;
            let steps = self.transcript.steps.len();
            // A planner that has done nothing since it was told has nothing more to offer.
            let unanswered = overruled.take().filter(|(at, _)| *at == steps).map(|(_, ending)| ending);
            let answer = match turn {
                Turn::Done(answer) => answer,
                Turn::Acted { all_done: true } if is_one_instruction => None,
                Turn::Acted { .. } => continue,
                Turn::Passed(reason) => {
                    let is_judged = view.login_page().is_some() || is_one_instruction;
                    let breakage = if is_judged { None } else { self.breakage(view.clone()).await };
                    return Err(breakage
                        .map(Ending::Failed)
                        .or(unanswered)
                        .unwrap_or_else(|| self.give_up(&view, reason)));
                }
            };
            let Some((fact, ending)) = self.objection().await? else { return Ok(answer) };
            if unanswered.is_some() || is_one_instruction {
                return Err(ending);
            }
            remark = Some(self.driver.vault().masked(format!("The task is not done: {fact}.")));
            overruled = Some((steps, ending));
        }
    }

    /// Why the task is not done although a planner says so: the fact for the planner, and the ending if that stays so.
    async fn objection(&mut self) -> Result<Option<(String, Ending)>, Ending> {
        let failure = match self.standing_setback() {
            None => self.rejected_text().await?,
            setback => setback,
        };
        if let Some(failure) = failure {
            return Ok(Some((failure.message.clone(), failure.into())));
        }
        if !self.has_expectation() {
            return Ok(None);
        }
        let view = self.look(After::Finishing, &mut Reaction::default()).await?;
        let explained = self.explain(&view);
        let objection = view.unmet_goal.as_ref().map(|it| (explained.fact(it), explained.falls_short(it)));
        self.page_state.view = Some(view);
        Ok(objection)
    }

    pub(super) fn has_expectation(&self) -> bool {
        !self.rules.expect_text.is_empty() || self.rules.expect_url.is_some()
    }

    /// Ends the way in once the task's first page is there.
    fn note_whereabouts(&mut self, view: &View) {
        // A task may be meant to start on a login form.
        let starts_at_form =
            view.place == Place::Target && view.login_form().is_some() && self.transcript.steps.is_empty();
        let is_past_login = view.login_page().is_none() && self.choice(view).is_none();
        if self.route.is_heading_for_target && (is_past_login || starts_at_form) {
            self.route.is_heading_for_target = false;
            self.confirm_sign_in(true);
        }
        // With no target to judge by, a button or a person counts as having got in. The guard judges a password.
        let was_let_through = matches!(self.attempts.state().attempt(), Some(Attempt { step: None, .. }));
        if !self.route.is_heading_for_target && was_let_through && view.login_page().is_none() {
            self.confirm_sign_in(false);
        }
        if view.assessment.is_logged_in {
            self.attempts.observe(Observation::MembersPage);
        }
    }

    fn give_up(&self, view: &View, reason: Option<Failure>) -> Ending {
        if view.login_page().is_some()
            && (self.route.is_heading_for_target || self.attempts.state().attempt().is_some())
        {
            return self.explain(view).stop_at_login_page();
        }
        let last_error = self.transcript.steps.last().and_then(|step| step.error.clone());
        let no_planner =
            || Failure::new(Code::NoDecision, "no planner knows the next step").with_remedy(Remedy::NameModel);
        Ending::Failed(Failure { code: Code::NoDecision, ..reason.or(last_error).unwrap_or_else(no_planner) })
    }
}
