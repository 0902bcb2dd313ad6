//! The recipe as a planner. It replays what it is sure of, and records what any planner does.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use async_trait::async_trait;
use pelorus_aria::Snapshot;
use pelorus_core::{
    Action, Decision, Goal, Plan, PlanError, Planner, Remedy, Situation, Step, names_code, placeholder,
    placeholder_names,
};

use super::{format::Recipe, step::RecipeStep};

const NAME: &str = "recipe";

/// The steps of a run so far.
#[derive(Default)]
pub(super) struct Recording {
    pub steps: Vec<RecipeStep>,
    /// Whether any is not as the recipe has it.
    pub differs: bool,
}

pub(super) struct Replay {
    path: PathBuf,
    recipe: Recipe,
    /// The passwords that the task spells out, each after its placeholder.
    passwords: Vec<(String, String)>,
    recording: Arc<Mutex<Recording>>,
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
    pub fn new(
        path: PathBuf,
        recipe: Recipe,
        passwords: Vec<(String, String)>,
        recording: Arc<Mutex<Recording>>,
    ) -> Self {
        let state = if recipe.steps.is_empty() { State::Over(None) } else { State::Replaying };
        Self { path, recipe, passwords, recording, next: 0, state }
    }

    fn trouble(&self, what: &str) -> String {
        format!("step {} of {}: {what}", self.next + 1, self.path.display())
    }

    fn record(&self, step: RecipeStep, is_new: bool) {
        let mut recording = self.recording.lock().unwrap_or_else(PoisonError::into_inner);
        recording.steps.push(step);
        recording.differs |= is_new;
    }

    /// The action with the task's own passwords in it. A secret that has no value must not be typed as plain text.
    fn supplied(&self, step: &RecipeStep, mut action: Action, secret_names: &[String]) -> Plan {
        if let Action::Fill { text, .. } | Action::Type { text, .. } = &mut action {
            if let Some((_, password)) = self.passwords.iter().find(|(placeholder, _)| placeholder == text) {
                text.clone_from(password);
            }
            let is_among = |names: &[String], name: &str| names.iter().any(|known| known == name);
            let is_missing = |name: &&str| is_among(&self.recipe.secrets, name) && !is_among(secret_names, name);
            if let Some(name) = placeholder_names(text).find(is_missing).filter(|_| !names_code(text)) {
                return Plan::pass_because(self.trouble(&format!("the secret {} has no value", placeholder(name))));
            }
        }
        Plan::of([step.decision(action)])
    }

    /// Moves past the step that another planner has just done in the recipe's place, if it has.
    fn follow(&mut self, done: &RecipeStep, before: &Snapshot, step: &Step, after: &Snapshot) {
        let mut ahead = self.recipe.steps.iter().skip(self.next);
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
        while let Some(step) = self.recipe.steps.get(self.next) {
            match step.action_on(situation.snapshot) {
                // A step that is not needed today stays in a recipe that is healed today.
                _ if step.sign_in && situation.sign_in.is_none() => self.record(step.clone(), false),
                Ok(action) => return Ok(self.supplied(step, action, situation.secret_names)),
                Err(_) if step.optional => self.record(step.clone(), false),
                Err(_) if step.sign_in => {}
                Err(miss) => return Ok(give_up(&self.trouble(&miss))),
            }
            self.next += 1;
        }
        self.state = State::Over(None);
        // Whether a URL is reached is for the loop to say. And a login form means that a login was skipped.
        let is_done = matches!(situation.goal, Goal::Task(_))
            && (situation.sign_in.is_none() || self.recipe.steps.iter().any(|step| !step.sign_in));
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
        let replayed = self.recipe.steps.get(self.next).filter(|_| is_own).cloned();
        let unmet = replayed.as_ref().and_then(|replayed| replayed.expect.unmet(step, after));
        if let Some(replayed) = replayed.filter(|_| unmet.is_none()) {
            self.record(replayed, false);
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
        self.record(done, true);
    }
}
