//! What all tasks have in common.

use std::fmt;
use std::num::NonZeroU32;

use pelorus_core::read_text;
use pelorus_testkit::tools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::local::LocalTask;
use super::miniwob;
use super::sign_in::SignInTask;
use crate::error::{Error, Result};
use crate::pages::files_in;
use crate::run::{Attempt, Planner};

const LARGEST_FILE: u64 = 1 << 24;

pub trait Task: Sync {
    /// Serves the task afresh, lets `planner` try it in a new browser, and judges what happened.
    fn play(&self, planner: &Planner) -> (Attempt, Judgement);
}

#[derive(Debug, PartialEq)]
pub struct Judgement {
    /// What is amiss; `None` is a pass.
    pub complaint: Option<String>,
    /// Effects that the task did not call for.
    pub wrong_actions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Set {
    /// The pages in evals/tasks
    Tasks,
    /// The applications in evals/sign-ins
    SignIns,
    /// Tasks of MiniWoB++, each on several seeds
    Miniwob,
}

pub type Named = (String, Box<dyn Task>);

impl Set {
    pub fn load(self, seeds: NonZeroU32) -> Result<Vec<Named>> {
        match self {
            Self::Tasks => read_folder("tasks", |task: &LocalTask| &task.name),
            Self::SignIns => read_folder("sign-ins", |task: &SignInTask| &task.name),
            Self::Miniwob => Ok(miniwob::episodes(seeds)),
        }
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tasks => "Local tasks",
            Self::SignIns => "Sign-ins",
            Self::Miniwob => "MiniWoB++",
        })
    }
}

/// The tasks of each file in a folder of `evals/`, named `FILE/NAME`.
fn read_folder<T: Task + DeserializeOwned + 'static>(folder: &str, name: fn(&T) -> &str) -> Result<Vec<Named>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File<T> {
        task: Vec<T>,
    }
    let mut tasks: Vec<Named> = Vec::new();
    for path in files_in(&tools::repository().join("evals").join(folder), "toml")? {
        let file: File<T> = toml::from_str(&read_text(&path, LARGEST_FILE)?).map_err(Error::in_file(&path))?;
        let group = path.file_stem().unwrap_or_default().display();
        for task in file.task {
            let name = format!("{group}/{}", name(&task));
            if tasks.iter().any(|(taken, _)| *taken == name) {
                return Err(Error::in_file(&path)(format!("two tasks are named {name}")));
            }
            tasks.push((name, Box::new(task)));
        }
    }
    Ok(tasks)
}
