//! One turn: ask the planners in order, and do what the first one decides.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use pelorus_core::{Action, Code, Decision, Failure, Locator, Notice, Plan, Remedy, Situation, Step, Term, locating};
use tokio::time::Instant;

use super::{
    ending::{Ending, Need},
    state::{Navigator, Waiting},
    step::Unusable,
    view::View,
};

/// What came of a turn.
pub(super) enum Turn {
    Acted {
        all_done: bool,
    },
    Done(Option<String>),
    /// No planner decided, and the first that said why said this.
    Passed(Option<Failure>),
}

/// A planner's answer, with who gave it and how long that took.
struct Answer {
    planner: String,
    plan: Plan,
    took: Duration,
}

impl Navigator<'_> {
    pub(super) async fn take_turn(&mut self, view: &View, remark: Option<&str>) -> Result<Turn, Ending> {
        self.check_tokens()?;
        let Answer { planner, plan, took } = self.ask(view, remark).await?;
        if plan.decisions.is_empty() {
            return Ok(Turn::Passed(plan.passed_because));
        }
        let by_model = plan.usage.model_calls > 0;
        // The first step of a reply bears its cost.
        let mut blank =
            Step { planner, usage: plan.usage, duration_ms: super::report::milliseconds(took), ..Step::default() };
        let mut before = view.clone();
        let mut decisions = VecDeque::from(plan.decisions);
        let (steps, mut has_acted) = (self.transcript.steps.len(), false);
        while let Some(decision) = decisions.pop_front() {
            let mut step = Step {
                planner: blank.planner.clone(),
                usage: std::mem::take(&mut blank.usage),
                duration_ms: std::mem::take(&mut blank.duration_ms),
                ..Step::default()
            };
            let is_unseen = by_model && self.transcript.steps.len() > steps;
            let submissions = self.attempts.submissions();
            let asked = match decision {
                // A model has to see what came of its steps, unless the user's checks see it.
                Decision::Done(_) if is_unseen && !self.has_expectation() => {
                    decisions.push_front(decision);
                    break;
                }
                Decision::Done(answer) => {
                    // If the task is not done after all, the next plan is counted by itself.
                    self.repetition.end_plan();
                    return Ok(Turn::Done(answer));
                }
                Decision::Stop(reason) => {
                    let missing = self.explain(&before).worth_asking();
                    return Err(Ending::Stopped(Need { stop: reason, code: Code::Stopped, missing }));
                }
                Decision::Query(query) => {
                    self.check_steps()?;
                    if self.answer_query(step, &query, &before).await? {
                        continue;
                    }
                    has_acted = false;
                    break;
                }
                Decision::Invalid(reason) => Err(Unusable::invalid(reason)),
                Decision::Act(action) => self.resolve(action.into(), view, &mut before, &mut step).await?,
                Decision::ActOn(action) => self.resolve(action, view, &mut before, &mut step).await?,
            };
            self.check_steps()?;
            let after = self.take_step(step, asked, &before, by_model).await?;
            has_acted = self.transcript.steps.last().is_some_and(|step| step.error.is_none());
            let has_logged_in = self.attempts.submissions() > submissions;
            let halts = decisions.front().is_some_and(|next| self.must_halt(next, has_logged_in, &before, &after));
            before = after;
            if halts || !has_acted {
                break;
            }
        }
        if self.repetition.end_plan() && !(self.goal.ends_on_arrival() && before.unmet_goal.is_none()) {
            return Err(self.stuck(&before));
        }
        self.transcript.skipped = decisions.into();
        Ok(Turn::Acted { all_done: has_acted && self.transcript.skipped.is_empty() })
    }

    /// The action with a ref for each of its elements. `shown` is the page that the planner saw, and `page` becomes the
    /// one in which they were found. The step gets their points.
    async fn resolve(
        &mut self,
        action: Action<Locator>,
        shown: &View,
        page: &mut View,
        step: &mut Step,
    ) -> Result<Result<Action, Unusable>, Ending> {
        let mut line = action.verb().to_uppercase();
        let mut names_only_refs = true;
        for target in action.targets() {
            if let Locator::Ref(reference) = target {
                if [shown, page].iter().all(|view| view.snapshot.position(*reference).is_none()) {
                    let reason = format!("{reference} is not a ref in the snapshot, so nothing was done");
                    return Ok(Err(Unusable::invalid(reason)));
                }
            } else if let Err(refusal) = super::query::admit(target) {
                return Ok(Err(Unusable { line, failure: refusal }));
            } else {
                line = format!("{line} {:?}", target.to_string());
                names_only_refs = false;
            }
        }
        let resolved = locating::resolve(self.driver, action, self.job.matcher).await;
        let resolved = resolved.map(|(action, points)| {
            step.points = points;
            action
        });
        if !names_only_refs && !Arc::ptr_eq(&self.driver.last_snapshot(), &page.snapshot) {
            *page = self.read_page().await?;
        }
        Ok(resolved.map_err(|failure| Unusable { line, failure }))
    }

    /// Whether the last step has brought about something that the rest of its plan can't have allowed for.
    fn must_halt(&self, next: &Decision, has_logged_in: bool, before: &View, after: &View) -> bool {
        if self.driver.dialog().is_some() {
            return !matches!(next, Decision::Act(Action::Dialog { .. }) | Decision::ActOn(Action::Dialog { .. }));
        }
        let mut notices = self.transcript.steps.last().into_iter().flat_map(|step| &step.reaction.notices);
        let has_moved = notices.any(|notice| matches!(notice, Notice::Navigated { .. } | Notice::TabClosed { .. }));
        // The loop judges each page on the way in.
        let has_passed = (before.login_page().is_some() && after.login_page().is_none())
            || (self.goal.ends_on_arrival() && after.unmet_goal.is_none());
        let is_getting_in = self.route.is_heading_for_target && (has_moved || has_logged_in || has_passed);
        is_getting_in || (after.login_page().is_some() && (has_logged_in || before.login_page().is_none()))
    }

    async fn ask(&mut self, view: &View, remark: Option<&str>) -> Result<Answer, Ending> {
        let knowledge = self.rules.knowledge.text(&self.pages_in_play(view), &view.snapshot, self.driver.vault());
        let sign_in = self.sign_in_form(view);
        let dialog = self.driver.dialog();
        let (skipped, picture) = (std::mem::take(&mut self.transcript.skipped), self.transcript.picture.take());
        let situation = Situation {
            skipped: &skipped,
            picture: picture.as_deref(),
            goal: &self.job.goal,
            snapshot: &view.snapshot,
            dialog: dialog.as_ref(),
            history: &self.transcript.steps,
            secret_names: &self.driver.vault().names(),
            knowledge: &knowledge,
            hints: &self.transcript.hints,
            remark,
            sign_in: sign_in.as_ref(),
        };
        let started = Instant::now();
        let mut answer = Answer { planner: String::new(), plan: Plan::pass(), took: Duration::ZERO };
        self.page_state.waiting = Waiting::Planner;
        for planner in &mut self.job.planners {
            let plan = planner.plan(&situation).await?;
            self.transcript.usage += plan.usage;
            answer.plan.usage += plan.usage;
            answer.plan.passed_because = answer.plan.passed_because.or(plan.passed_because);
            if !plan.decisions.is_empty() {
                (answer.plan.decisions, answer.planner) = (plan.decisions, planner.name().to_owned());
                break;
            }
        }
        self.page_state.waiting = Waiting::Page;
        Ok(Answer { took: started.elapsed(), ..answer })
    }

    fn check_steps(&self) -> Result<(), Ending> {
        let limit = self.rules.limits.steps;
        if self.transcript.steps.len() < limit as usize {
            return Ok(());
        }
        Err(Ending::failed(Code::MaxSteps, format!("the limit of {limit} steps is used up"))
            .with_remedy(Remedy::Raise(Term::MaxSteps)))
    }

    fn check_tokens(&self) -> Result<(), Ending> {
        let used = self.transcript.usage.input_tokens.saturating_add(self.transcript.usage.output_tokens);
        match self.rules.limits.tokens.filter(|limit| used >= *limit) {
            Some(limit) => {
                Err(Ending::failed(Code::TokenLimit, format!("{used} tokens are spent, and the limit is {limit}"))
                    .with_remedy(Remedy::Raise(Term::TokenLimit)))
            }
            None => Ok(()),
        }
    }
}
