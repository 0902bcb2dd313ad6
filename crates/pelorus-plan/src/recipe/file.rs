//! A recipe's file during a run: what is replayed from it, and what will be written to it.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use pelorus_core::{Goal, Planner, Vault};
use url::{Position, Url};

use super::{
    format::{Checks, Recipe, RecipeError, note},
    replay::{Recording, Replay},
    task::passwords_if_same,
};
use crate::text::composed;

/// A recipe on disk, and the recording of the run that uses it. Clones share both.
#[derive(Clone)]
pub struct RecipeFile(Arc<Shared>);

struct Shared {
    path: PathBuf,
    recipe: Recipe,
    /// Where this run starts.
    url: Option<Url>,
    /// The passwords that the task spells out, each after the placeholder that the recipe has for it.
    passwords: Vec<(String, String)>,
    recording: Arc<Mutex<Recording>>,
}

impl RecipeFile {
    /// Reads the recipe for `goal` at `url`, if the file exists and is not empty. An empty task becomes the recipe's.
    pub fn open(path: &Path, goal: &mut Goal, url: Option<&Url>) -> Result<Self, RecipeError> {
        let stored = Recipe::read(path)?;
        let task = match goal {
            Goal::Task(task) | Goal::Instruction(task) => {
                if task.trim().is_empty() {
                    let recorded = stored.as_ref().and_then(|recipe| recipe.task.clone());
                    *task = recorded.ok_or_else(|| RecipeError::NoTask(path.to_owned()))?;
                }
                Some(composed(task.trim()))
            }
            Goal::Reach(_) => None,
        };
        let invalid = |cause: String| RecipeError::Invalid { path: path.to_owned(), cause };
        let recipe = stored.unwrap_or_else(|| Recipe::of_task(task.clone()));
        let passwords = match (&recipe.task, &task) {
            (Some(recorded), task) => task
                .as_ref()
                .and_then(|task| passwords_if_same(recorded, task))
                .ok_or_else(|| invalid(format!("it was recorded for another task, {recorded:?}")))?,
            (None, Some(_)) => return Err(invalid("it names no task, so it is for `navigate`".to_owned())),
            (None, None) => Vec::new(),
        };
        let (path, url) = (path.to_owned(), url.cloned());
        Ok(Self(Arc::new(Shared { path, recipe, url, passwords, recording: Arc::default() })))
    }

    /// The stored checks that hold for this run.
    pub fn checks(&self) -> Checks {
        if self.is_same_job() { self.0.recipe.checks() } else { Checks::default() }
    }

    /// The recipe of a login also serves other URLs than its own, where its checks would not hold.
    fn is_same_job(&self) -> bool {
        let Shared { recipe, url, .. } = &*self.0;
        let recorded = recipe.url.as_deref().and_then(|url| Url::parse(url).ok());
        recipe.task.is_some()
            || recorded
                .zip(url.as_ref())
                .is_none_or(|(was, is)| was[Position::BeforePath..] == is[Position::BeforePath..])
    }

    /// After a run that met `checks`, writes what was done unless the file already says so. The `answer` is kept out of
    /// the file. Returns a note for the user.
    pub fn save(&self, checks: Checks, answer: Option<&str>, vault: &Vault) -> Result<Option<String>, RecipeError> {
        let Recording { mut steps, differs } = std::mem::take(&mut *self.recording());
        let stored = self.0.recipe.checks();
        // A check that is added for one replay stays out of a recipe that has its own.
        let takes_checks = self.is_same_job() && stored == Checks::default() && checks != stored;
        if !(differs || (takes_checks && self.has_steps())) {
            return Ok(None);
        }
        if let Some(answer) = answer {
            for step in &mut steps {
                step.expect.forget(answer);
            }
        }
        let mut recipe =
            self.0.recipe.clone().with_steps(steps).with_checks(if takes_checks { checks } else { stored });
        recipe.url = recipe.url.take().or(self.0.url.as_ref().map(Url::to_string));
        let doubtful_step = recipe.write(&self.0.path, vault)?;
        Ok(Some(note(if self.has_steps() { "updated" } else { "recorded" }, &self.0.path, doubtful_step)))
    }

    pub(crate) fn planner(&self) -> Box<dyn Planner> {
        let Shared { path, recipe, passwords, recording, .. } = &*self.0;
        Box::new(Replay::new(path.clone(), recipe.clone(), passwords.clone(), Arc::clone(recording)))
    }

    pub(crate) fn has_steps(&self) -> bool {
        !self.0.recipe.steps.is_empty()
    }

    fn recording(&self) -> MutexGuard<'_, Recording> {
        self.0.recording.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
