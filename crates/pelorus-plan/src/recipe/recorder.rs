//! Keeps the steps of a browser that stays open, in case someone asks for them as a recipe.

use std::{
    collections::VecDeque,
    path::Path,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use async_trait::async_trait;
use pelorus_aria::Snapshot;
use pelorus_core::{Action, Plan, PlanError, Planner, Situation, Step, Vault};

use super::{
    format::{Checks, Recipe, RecipeError, note},
    step::RecipeStep,
};

const MOST_STEPS: usize = 500;
const TOO_MANY_STEPS: &str = "there were more than 500 steps since the last `open`";
const UNSEEN_TARGET: &str = "a step acted on something that the snapshot does not show, so no replay could find it";

/// Few steps are ever recorded, so their pages are kept unread until they have this many nodes together.
const MOST_KEPT_NODES: usize = 20_000;

/// A step that is described when that is first needed.
type LazyStep = Arc<LazyLock<Option<RecipeStep>, Box<dyn FnOnce() -> Option<RecipeStep> + Send>>>;

/// The steps since a page was opened. Clones share them. As a planner it decides nothing, and records what others do.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Log>>);

#[derive(Default)]
struct Log {
    url: Option<String>,
    steps: Vec<LazyStep>,
    /// How many nodes each of the latest steps keeps, of those that have not been described.
    kept: VecDeque<usize>,
    /// The texts that were waited for after the last other step.
    awaited: Vec<String>,
}

impl Recorder {
    /// Starts anew, at this address.
    pub fn restart(&self, url: String) {
        *self.log() = Log { url: Some(url), ..Log::default() };
    }

    /// Adds a step that was done.
    pub fn push(&self, before: Arc<Snapshot>, step: &Step, after: Arc<Snapshot>) {
        let log = &mut *self.log();
        if log.steps.len() > MOST_STEPS {
            return;
        }
        match &step.action {
            Some(Action::Wait { text }) => log.awaited.push(text.clone()),
            _ => log.awaited.clear(),
        }
        log.awaited.retain(|text| after.shows(text));
        log.kept.push_back(after.nodes.len());
        let step = step.clone();
        log.steps.push(Arc::new(LazyLock::new(Box::new(move || RecipeStep::record(&before, &step, &after)))));
        while log.kept.iter().sum::<usize>() > MOST_KEPT_NODES {
            let oldest = Arc::clone(&log.steps[log.steps.len() - log.kept.len()]);
            log.kept.pop_front();
            // On another thread, so that no step waits for it.
            tokio::task::spawn_blocking(move || LazyLock::force(&oldest).is_some());
        }
    }

    /// Writes the steps as a recipe, and returns a note for the user. The recording goes on.
    pub fn write(&self, path: &Path, vault: &Vault) -> Result<String, RecipeError> {
        // Only a recipe is overwritten, since a slip of the name must not cost another file.
        Recipe::read(path)?;
        let log = self.log();
        let steps: Vec<RecipeStep> = match log.steps.len() {
            0 => Err("there has been no step since the last `open`"),
            count if count > MOST_STEPS => Err(TOO_MANY_STEPS),
            _ => log.steps.iter().map(|step| LazyLock::force(step).clone().ok_or(UNSEEN_TARGET)).collect(),
        }
        .map_err(RecipeError::NothingToRecord)?;
        // A model that heals the recipe has nothing else to tell it what the steps are for.
        let task = steps.iter().map(RecipeStep::to_string).collect::<Vec<_>>().join(", then ");
        let checks = Checks { expect_text: log.awaited.clone(), ..Checks::default() };
        let mut recipe = Recipe::of_task(Some(task)).with_steps(steps).with_checks(checks);
        recipe.url.clone_from(&log.url);
        Ok(note("recorded", path, recipe.write(path, vault)?))
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Planner for Recorder {
    fn name(&self) -> &'static str {
        "recorder"
    }

    async fn plan(&mut self, _situation: &Situation<'_>) -> Result<Plan, PlanError> {
        Ok(Plan::pass())
    }

    fn observe(&mut self, before: &Snapshot, step: &Step, after: &Snapshot) {
        if step.error.is_none() && step.action.is_some() {
            self.push(Arc::new(before.clone()), step, Arc::new(after.clone()));
        }
    }
}
