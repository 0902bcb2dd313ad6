//! A recipe as it is stored, which is TOML.

use std::path::{Path, PathBuf};

use pelorus_core::{FileError, Vault, locate_in_toml, placeholder_names, read_text, write_atomic};
use serde::{Deserialize, Serialize};

use super::step::RecipeStep;
use crate::text::composed;

/// Version 2 added `url`, `secrets` and the checks. A file of version 1 reads as one that has none of them.
const VERSION: u32 = 2;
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
    /// There is no step that a recipe could hold.
    #[error("nothing was recorded: {0}")]
    NothingToRecord(&'static str),
    /// No task was given, and the recipe can't stand in for one.
    #[error("there is no task, and {} holds none to replay; give the task in words, or replay a login with `navigate URL`", .0.display())]
    NoTask(PathBuf),
    /// A step has no equal in the format that it is exported to.
    #[error("step {step} can't be exported: {cause}")]
    NotExportable {
        /// Counted from 1.
        step: usize,
        /// What about it.
        cause: String,
    },
}

/// What must hold at the end of a run, exactly as the user gave it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    /// Texts that the page must show.
    pub expect_text: Vec<String>,
    /// Texts that it must not show.
    pub reject_text: Vec<String>,
    /// A glob that its address must match.
    pub expect_url: Option<String>,
}

impl Checks {
    /// These checks and those of `more`, whose address counts if both have one.
    #[must_use]
    pub fn and(mut self, more: Self) -> Self {
        for (texts, more) in [(&mut self.expect_text, more.expect_text), (&mut self.reject_text, more.reject_text)] {
            let new: Vec<String> = more.into_iter().filter(|text| !texts.contains(text)).collect();
            texts.extend(new);
        }
        Self { expect_url: more.expect_url.or(self.expect_url), ..self }
    }
}

/// The steps of a task, and what must hold after them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub(super) version: u32,
    /// What it carries out. It is absent for `navigate`, whose login serves any URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The page on which it was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    expect_text: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reject_text: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expect_url: Option<String>,
    /// The placeholders in its steps that stand for secrets. Any other `{{word}}` is plain text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) secrets: Vec<String>,
    #[serde(default, rename = "step")]
    pub(super) steps: Vec<RecipeStep>,
}

impl Recipe {
    pub(super) fn of_task(task: Option<String>) -> Self {
        Self { task, ..Self::default() }
    }

    pub(super) fn checks(&self) -> Checks {
        let Self { expect_text, reject_text, expect_url, .. } = self.clone();
        Checks { expect_text, reject_text, expect_url }
    }

    pub(super) fn with_checks(self, Checks { expect_text, reject_text, expect_url }: Checks) -> Self {
        Self { expect_text, reject_text, expect_url, ..self }
    }

    pub(super) fn with_steps(self, steps: Vec<RecipeStep>) -> Self {
        Self { steps, ..self }
    }

    /// The recipe in this file, unless the file is absent or empty.
    pub fn read(path: &Path) -> Result<Option<Self>, RecipeError> {
        let text = match read_text(path, LARGEST_FILE) {
            Err(error) if error.is_not_found() => return Ok(None),
            text => text?,
        };
        if text.trim().is_empty() {
            return Ok(None);
        }
        Self::parse(&composed(&text)).map(Some).map_err(|cause| RecipeError::Invalid { path: path.to_owned(), cause })
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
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
        let mut recipe: Self = toml::from_str(text).map_err(describe)?;
        for (index, step) in recipe.steps.iter().enumerate() {
            step.validate().map_err(|cause| format!("step {}: {cause}", index + 1))?;
        }
        if recipe.expect_text.iter().chain(&recipe.reject_text).any(|text| text.trim().is_empty()) {
            return Err("an empty text in `expect_text` or `reject_text` checks nothing".to_owned());
        }
        if version == 1 {
            // A placeholder that was all of a text could only be a secret then.
            recipe.secrets = recipe.placeholders(|text, _| pelorus_core::is_placeholder(text));
        }
        Ok(recipe)
    }

    /// The names of the placeholders in its steps for which `counts` holds, given the step's text and the name.
    fn placeholders(&self, counts: impl Fn(&str, &str) -> bool) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for text in self.steps.iter().filter_map(RecipeStep::text) {
            names.extend(placeholder_names(text).filter(|name| counts(text, name)).map(str::to_owned));
        }
        names.sort();
        names.dedup();
        names
    }

    /// Writes it, with no secret in it. Returns the number of a step whose target can't be told from another, if any.
    pub(super) fn write(mut self, path: &Path, vault: &Vault) -> Result<Option<usize>, RecipeError> {
        self.version = VERSION;
        self.task = self.task.map(|task| vault.task_for_recipe(&task));
        let texts = self.expect_text.iter_mut().chain(&mut self.reject_text);
        texts.chain(&mut self.url).chain(&mut self.expect_url).for_each(|text| vault.mask(text));
        self.secrets = self.placeholders(|_, name| vault.knows(name));
        let text = toml::to_string(&self);
        let text = text.map_err(|error| RecipeError::Invalid { path: path.to_owned(), cause: error.to_string() })?;
        write_atomic(path, text.as_bytes())?;
        Ok(self.steps.iter().position(RecipeStep::is_ambiguous).map(|index| index + 1))
    }
}

/// What to tell the user of a recipe that was written.
pub(super) fn note(what: &str, path: &Path, doubtful_step: Option<usize>) -> String {
    let note = format!("{what} the recipe {}", path.display());
    match doubtful_step {
        Some(number) => {
            format!(
                "{note}; nothing tells the target of step {number} from its look-alikes, so that step will need a model"
            )
        }
        None => note,
    }
}
