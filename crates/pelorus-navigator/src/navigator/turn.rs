//! One turn: ask the planners in order, and do what the first one decides.

use std::{collections::HashSet, time::Duration};

use pelorus_aria::{Ref, Snapshot};
use pelorus_core::{Action, Code, Decision, Failure, Notice, Plan, Remedy, Situation, Step, Term};
use tokio::time::Instant;

use super::{
    ending::{Ending, Need},
    state::{Navigator, Waiting},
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
        let mut decisions = plan.decisions.into_iter().peekable();
        while let Some(decision) = decisions.next() {
            let step = Step {
                planner: blank.planner.clone(),
                usage: std::mem::take(&mut blank.usage),
                duration_ms: std::mem::take(&mut blank.duration_ms),
                ..Step::default()
            };
            let asked = match decision {
                Decision::Done(answer) => return Ok(Turn::Done(answer)),
                Decision::Stop(reason) => {
                    return Err(Ending::Stopped(Need {
                        stop: reason,
                        code: Code::Stopped,
                        missing: self.explain(&before).worth_asking(),
                    }));
                }
                Decision::Invalid(reason) => Err(reason),
                Decision::Act(action) => {
                    match action.refs().into_iter().find(|reference| view.snapshot.target(*reference).is_none()) {
                        Some(invented) => Err(format!("{invented} is not a ref in the snapshot, so nothing was done")),
                        None => Ok(action),
                    }
                }
            };
            self.check_steps()?;
            let after = self.take_step(step, asked, &before, by_model).await?;
            let Some(step) = self.transcript.steps.last().filter(|step| step.error.is_none()) else {
                return Ok(Turn::Acted { all_done: false });
            };
            if let Some(next) = decisions.peek()
                && changed_under(step, next, &before.snapshot, &after.snapshot)
            {
                return Ok(Turn::Acted { all_done: false });
            }
            before = after;
        }
        Ok(Turn::Acted { all_done: true })
    }

    async fn ask(&mut self, view: &View, remark: Option<&str>) -> Result<Answer, Ending> {
        let knowledge = self.rules.knowledge.text(&self.pages_in_play(view), &view.snapshot, self.driver.vault());
        let sign_in = self.sign_in_form(view);
        let dialog = self.driver.dialog();
        let situation = Situation {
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
        self.sight.waiting = Waiting::Planner;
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
        self.sight.waiting = Waiting::Page;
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

/// Whether a step has changed the page so that the rest of its reply was decided on another one.
fn changed_under(step: &Step, next: &Decision, before: &Snapshot, after: &Snapshot) -> bool {
    let moved = step.reaction.notices.iter().any(|notice| {
        matches!(
            notice,
            Notice::Navigated { .. }
                | Notice::TabOpened { current: true, .. }
                | Notice::TabClosed { .. }
                | Notice::DialogOpened { .. }
        )
    });
    let refs =
        |snapshot: &Snapshot| -> HashSet<Ref> { snapshot.nodes.iter().filter_map(|node| node.reference).collect() };
    let (had, has) = (refs(before), refs(after));
    match (next, &step.action) {
        // An answer given before the page replied is a guess; the bare word that it is done is not.
        (Decision::Done(answer), _) => answer.is_some() && (moved || had != has),
        (Decision::Act(Action::Dialog { .. }), _) => false,
        _ if moved => true,
        // Typing brings up suggestions and buttons that clear, which leave the form as it was.
        (Decision::Act(next), Some(Action::Fill { .. } | Action::Type { .. })) => {
            !next.refs().iter().all(|reference| has.contains(reference))
        }
        _ => had != has,
    }
}
