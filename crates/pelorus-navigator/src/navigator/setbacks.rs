//! The steps of a task that broke the page, met a server error, or only threw. It is not done while one stands.

use pelorus_core::{Code, Failure, Goal, Since, Step};

use super::{
    ending::Ending,
    state::{Navigator, Setback},
    view::View,
};
use crate::health::{Span, failed_writes, is_made_good};

impl Navigator<'_> {
    /// Gives a step an error if the page failed over it, so that planners learn of it. Returns the page after it.
    pub(super) async fn check_step(&mut self, step: &mut Step, view: View) -> Result<View, Ending> {
        if !matches!(self.job.goal, Goal::Task(_)) || self.route.is_heading_for_target || step.error.is_some() {
            return Ok(view);
        }
        let span = Span::Step { is_unmoved: step.reaction.is_empty() && !step.reaction.sent };
        let checkup = self.examine_patiently(view, span, &mut step.reaction).await?;
        let (traffic, site) = (self.driver.traffic(Since::Step), self.own_site());
        let is_overcome = |setback: &Setback| {
            setback.writes.judge_with(&traffic, |writes, traffic| match writes.as_slice() {
                [] => !step.reaction.is_empty(),
                writes => writes.iter().all(|write| is_made_good(write, traffic)),
            })
        };
        self.setbacks.retain(|setback| !is_overcome(setback));
        if let Some(failure) = checkup.health.failure() {
            step.error = Some(Failure::new(Code::PageBroken, format!("the step was done, but {}", failure.message)));
            let failure = Failure { message: format!("after {}, {}", step.line, failure.message), ..failure };
            let writes = traffic.map(|traffic| failed_writes(traffic, &site, &self.rules.health));
            self.setbacks.push(Setback { failure, problems: checkup.health.problems, writes });
        }
        Ok(checkup.view)
    }

    /// Why the task can't be done, if a setback stands. Its problems become those of the verdict.
    pub(super) fn standing_setback(&mut self) -> Option<Failure> {
        let setback = self.setbacks.first();
        self.transcript.problems = setback.map(|setback| setback.problems.clone());
        setback.map(|setback| setback.failure.clone())
    }

    /// Why no planner got further, if that is because the page does not work.
    pub(super) async fn breakage(&mut self, view: View) -> Option<Failure> {
        if let Some(failure) = self.standing_setback() {
            return Some(failure);
        }
        let health = self.examine(view, Span::Load).await.ok()?.health;
        let failure = health.failure().filter(|failure| failure.code == Code::PageBroken)?;
        self.transcript.problems = Some(health.problems);
        Some(failure)
    }
}
