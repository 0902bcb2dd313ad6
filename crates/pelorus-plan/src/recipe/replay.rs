//! The recipe as a planner. It replays what it is sure of, and records what any planner does.

use async_trait::async_trait;
use pelorus_aria::Snapshot;
use pelorus_core::{Decision, Goal, Plan, PlanError, Planner, Remedy, Situation, Step};

use super::{RecipeFile, step::RecipeStep};

const NAME: &str = "recipe";

pub(super) struct Replay {
    file: RecipeFile,
    next: usize,
    state: State,
}

enum State {
    Replaying,
    /// The page refused the next step, for this reason. It is tried again once another planner has acted.
    Refused(String),
    /// The run has left the recipe for good, perhaps for this reason.
    Over(Option<String>),
}

impl Replay {
    pub fn new(file: RecipeFile) -> Self {
        let state = if file.has_steps() { State::Replaying } else { State::Over(None) };
        Self { file, next: 0, state }
    }

    fn trouble(&self, what: &str) -> String {
        format!("step {} of {}: {what}", self.next + 1, self.file.path().display())
    }

    /// Moves past the step that another planner has just done in the recipe's place, if it has.
    fn follow(&mut self, done: &RecipeStep, before: &Snapshot, step: &Step, after: &Snapshot) {
        let mut ahead = self.file.steps().iter().skip(self.next);
        let is_same = |recorded: &RecipeStep| recorded.action_on(before).ok() == step.action;
        // Clicking a banner away is a click too, but has another effect, or leaves the step still to do.
        let heals = |recorded: &RecipeStep| {
            recorded.is_like(done)
                && recorded.expect.unmet(step, after).is_none()
                && (is_same(recorded) || recorded.action_on(after).is_err())
        };
        if ahead.next().is_some_and(heals) {
            self.next += 1;
        } else if let Some(skipped) = ahead.position(|later| is_same(later) && heals(later)) {
            self.next += skipped + 2;
        }
    }
}

#[async_trait]
impl Planner for Replay {
    fn name(&self) -> &'static str {
        NAME
    }

    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        let give_up = |reason: &str| {
            Plan::pass_because(format!(
                "{reason}; a model can heal the recipe, and a new one is recorded if you delete it"
            ))
            .with_remedy(Remedy::NameModel)
        };
        match &self.state {
            State::Replaying => {}
            State::Refused(reason) | State::Over(Some(reason)) => return Ok(give_up(reason)),
            State::Over(None) => return Ok(Plan::pass()),
        }
        while let Some(step) = self.file.steps().get(self.next) {
            match step.action_on(situation.snapshot) {
                // A step that is not needed today stays in a recipe that is healed today.
                _ if step.sign_in && situation.sign_in.is_none() => self.file.record(step.clone(), false),
                Ok(action) => return Ok(Plan::of([Decision::Act(action)])),
                Err(_) if step.optional => self.file.record(step.clone(), false),
                Err(_) if step.sign_in => {}
                Err(miss) => return Ok(give_up(&self.trouble(&miss))),
            }
            self.next += 1;
        }
        self.state = State::Over(None);
        // Whether a URL is reached is for the loop to say. And a wall means that a sign-in was skipped.
        let is_done = matches!(situation.goal, Goal::Task(_))
            && (situation.sign_in.is_none() || self.file.steps().iter().any(|step| !step.sign_in));
        Ok(Plan::of(is_done.then_some(Decision::Done(None))))
    }

    fn observe(&mut self, before: &Snapshot, step: &Step, after: &Snapshot) {
        let is_own = step.planner == NAME;
        if let Some(error) = &step.error {
            if is_own {
                self.state = State::Refused(self.trouble(&error.message));
            }
            return;
        }
        let replayed = self.file.steps().get(self.next).filter(|_| is_own).cloned();
        let unmet = replayed.as_ref().and_then(|replayed| replayed.expect.unmet(step, after));
        if let Some(replayed) = replayed.filter(|_| unmet.is_none()) {
            self.file.record(replayed, false);
            self.next += 1;
            return;
        }
        let Some(done) = RecipeStep::record(before, step, after) else { return };
        if let Some(unmet) = unmet {
            self.state = State::Over(Some(self.trouble(&format!("{} should {unmet}, and did not", step.line))));
        } else if !matches!(self.state, State::Over(_)) {
            self.state = State::Replaying;
            self.follow(&done, before, step, after);
        }
        self.file.record(done, true);
    }
}
