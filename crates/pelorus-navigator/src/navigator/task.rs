//! The goals of `run` and `act`: a planner says when it is done, and `--expect-…` may overrule it.

use pelorus_core::{Code, Failure, Goal, Reaction, Remedy};

use super::{
    Ending, Navigator,
    look::{After, View},
    turn::Turn,
};
use crate::{target::Place, wall::offers_sign_out};

impl Navigator<'_> {
    pub(super) async fn carry_out(&mut self) -> Result<Ending, Ending> {
        let mut overruled: Option<String> = None;
        let mut overruled_at = None;
        loop {
            let view = self.arrive().await?;
            self.note_whereabouts(&view);
            let answer = match self.take_turn(&view, overruled.take().as_deref()).await? {
                Turn::Done(answer) => answer,
                Turn::Acted { all_done: true } if matches!(self.job.goal, Goal::Instruction(_)) => None,
                Turn::Acted { .. } => continue,
                Turn::Passed(reason) => return Err(self.give_up(&view, reason)),
            };
            if self.rules.expect_text.is_empty() && self.rules.expect_url.is_none() {
                return Ok(Ending::Done(answer));
            }
            let view = self.look(After::Finishing, &mut Reaction::default()).await?;
            let Some(shortfall) = &view.shortfall else { return Ok(Ending::Done(answer)) };
            // A planner that has done nothing since it was told has nothing more to offer.
            if overruled_at.replace(self.history.len()) == Some(self.history.len())
                || matches!(self.job.goal, Goal::Instruction(_))
            {
                return Err(self.fall_short(&view, shortfall));
            }
            overruled = Some(format!("The task is not done: {}.", self.describe(&view, shortfall)));
            self.view = Some(view);
        }
    }

    /// Ends the way in once the task's first page is there.
    fn note_whereabouts(&mut self, view: &View) {
        if self.entry.heading_for_target
            && (view.wall.is_none() || (self.place(&view.url) == Place::Target && self.history.is_empty()))
        {
            self.entry.heading_for_target = false;
            self.confirm_sign_in();
        }
        if !self.entry.heading_for_target && self.entry.submitted && !self.attempts.has_refusal() {
            (self.entry.submitted, self.entry.signed_in) = (false, true);
        }
        self.entry.was_inside |= self.entry.signed_in || (view.wall.is_none() && offers_sign_out(&view.snapshot));
    }

    fn give_up(&self, view: &View, reason: Option<Failure>) -> Ending {
        if view.wall.is_some() && (self.entry.heading_for_target || self.entry.submitted) {
            return self.stop_at_wall(view);
        }
        let last_error = self.history.last().and_then(|step| step.error.clone());
        let no_planner =
            || Failure::new(Code::NoDecision, "no planner knows the next step").with_remedy(Remedy::NameModel);
        Ending::Failed(Failure { code: Code::NoDecision, ..reason.or(last_error).unwrap_or_else(no_planner) })
    }
}
