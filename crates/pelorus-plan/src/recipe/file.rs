//! Reads and writes a recipe, which is TOML.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use pelorus_core::{FileError, Goal, Planner, locate_in_toml, read_text, write_atomic};
use serde::{Deserialize, Serialize};

use super::{replay::Replay, step::RecipeStep};
use crate::text::composed;

const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 1 << 20;

/// Why a recipe can't be used.
#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    /// The file can't be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// It is not a recipe that this version reads.
    #[error("the recipe {} can't be used: {cause}; mend it, or delete it to record a new one", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    version: u32,
    /// Absent for `navigate`, whose sign-in serves any URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<String>,
    #[serde(default, rename = "step")]
    steps: Vec<RecipeStep>,
}

impl Recipe {
    fn parse(text: &str, task: Option<&str>) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let describe = |error: toml::de::Error| {
            let (line, cause) = locate_in_toml(&error, text);
            format!("line {line}: {cause}")
        };
        let Versioned { version } = toml::from_str(text).map_err(describe)?;
        if version > VERSION {
            return Err(format!("it has version {version}, which needs a newer pelorus"));
        }
        let recipe: Self = toml::from_str(text).map_err(describe)?;
        for (index, step) in recipe.steps.iter().enumerate() {
            step.validate().map_err(|cause| format!("step {}: {cause}", index + 1))?;
        }
        // Replaying "add Ada" for "add Bob" would report work that was never done.
        match (&recipe.task, task) {
            (Some(recorded), Some(task)) if recorded.split_whitespace().eq(task.split_whitespace()) => Ok(recipe),
            (Some(recorded), _) => Err(format!("it was recorded for another task, {recorded:?}")),
            (None, Some(_)) => Err("it names no task, so it is for `navigate`".to_owned()),
            (None, None) => Ok(recipe),
        }
    }
}

/// A recipe on disk, and the recording of the run that uses it. Clones share both.
#[derive(Clone)]
pub struct RecipeFile(Arc<Shared>);

struct Shared {
    path: PathBuf,
    recipe: Recipe,
    recording: Mutex<Recording>,
}

#[derive(Default)]
struct Recording {
    steps: Vec<RecipeStep>,
    differs: bool,
}

impl RecipeFile {
    /// Reads the recipe for `goal`, if the file exists and is not empty.
    pub fn open(path: &Path, goal: &Goal) -> Result<Self, RecipeError> {
        let task = match goal {
            Goal::Task(task) | Goal::Instruction(task) => Some(composed(task.trim())),
            Goal::Reach(_) => None,
        };
        let text = match read_text(path, LARGEST_FILE) {
            Err(error) if error.is_not_found() => String::new(),
            text => text?,
        };
        let recipe = if text.trim().is_empty() {
            Recipe { version: VERSION, task, steps: Vec::new() }
        } else {
            Recipe::parse(&composed(&text), task.as_deref())
                .map_err(|cause| RecipeError::Invalid { path: path.to_owned(), cause })?
        };
        Ok(Self(Arc::new(Shared { path: path.to_owned(), recipe, recording: Mutex::default() })))
    }

    /// After a successful run, writes what was done unless the file already says so. Returns a note for the user.
    ///
    /// `answer` is the run's answer, which is kept out of the file.
    pub fn save(&self, answer: Option<&str>) -> Result<Option<String>, RecipeError> {
        let Recording { mut steps, differs } = std::mem::take(&mut *self.recording());
        if !differs {
            return Ok(None);
        }
        if let Some(answer) = answer {
            for step in &mut steps {
                step.expect.forget(answer);
            }
        }
        let doubtful = steps.iter().position(RecipeStep::is_ambiguous);
        let text = toml::to_string(&Recipe { version: VERSION, task: self.0.recipe.task.clone(), steps });
        let text =
            text.map_err(|error| RecipeError::Invalid { path: self.0.path.clone(), cause: error.to_string() })?;
        write_atomic(self.path(), text.as_bytes())?;

        let note =
            format!("{} the recipe {}", if self.has_steps() { "updated" } else { "recorded" }, self.path().display());
        Ok(Some(match doubtful {
            Some(index) => format!(
                "{note}; nothing tells the target of step {} from its look-alikes, so that step will need a model",
                index + 1
            ),
            None => note,
        }))
    }

    pub(crate) fn planner(&self) -> Box<dyn Planner> {
        Box::new(Replay::new(self.clone()))
    }

    pub(crate) fn has_steps(&self) -> bool {
        !self.steps().is_empty()
    }

    pub(super) fn path(&self) -> &Path {
        &self.0.path
    }

    pub(super) fn steps(&self) -> &[RecipeStep] {
        &self.0.recipe.steps
    }

    pub(super) fn record(&self, step: RecipeStep, is_new: bool) {
        let mut recording = self.recording();
        recording.steps.push(step);
        recording.differs |= is_new;
    }

    fn recording(&self) -> MutexGuard<'_, Recording> {
        self.0.recording.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
