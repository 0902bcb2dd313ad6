//! Raw results, as JSON lines: a header, and then one line for each episode.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use pelorus_core::{Usage, read_text, write_atomic};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::numbers::real;
use crate::run::Attempt;
use crate::tasks::{Judgement, Set};

const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 1 << 28;
/// Enough of a reason to tell misses apart, and little enough to keep the file small.
const LONGEST_MISS: usize = 240;

pub struct Results {
    pub(super) header: Header,
    pub(super) episodes: Vec<Episode>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    version: u32,
    pelorus: String,
    finished: Timestamp,
    pub(super) planner: PlannerKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) model: Option<String>,
}

/// The three kinds of run, whose figures are never merged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum PlannerKind {
    /// Scripted solutions, which show what the runtime can do
    Reference,
    /// pelorus with no model
    Embedded,
    /// pelorus with the model that --model names
    Model,
}

/// One task played once.
#[derive(Serialize, Deserialize)]
pub struct Episode {
    pub(super) set: Set,
    pub(super) task: String,
    /// Why it failed; a pass has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub miss: Option<String>,
    pub(super) wrong_actions: usize,
    pub(super) actions: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "is_free")]
    pub(super) usage: Usage,
    pub(super) ms: u32,
}

fn is_free(usage: &Usage) -> bool {
    *usage == Usage::default()
}

impl Episode {
    pub fn new(set: Set, task: &str, attempt: Attempt, judgement: Judgement) -> Self {
        let miss = (attempt.broke || judgement.complaint.is_some()).then(|| {
            let causes: Vec<_> = judgement.complaint.into_iter().chain(attempt.reason).collect();
            causes.join("; ").chars().take(LONGEST_MISS).collect()
        });
        Self {
            set,
            task: task.to_owned(),
            miss,
            wrong_actions: judgement.wrong_actions,
            actions: attempt.actions,
            usage: attempt.usage,
            ms: attempt.duration.as_millis().try_into().unwrap_or(u32::MAX),
        }
    }
}

impl Results {
    pub fn new(planner: PlannerKind, model: Option<String>, mut episodes: Vec<Episode>) -> Self {
        episodes.sort_by(|a, b| (a.set, &a.task).cmp(&(b.set, &b.task)));
        let pelorus = env!("CARGO_PKG_VERSION").to_owned();
        Self { header: Header { version: VERSION, pelorus, finished: Timestamp::now(), planner, model }, episodes }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, LARGEST_FILE)?;
        let mut lines = serde_json::Deserializer::from_str(&text);
        let header = Header::deserialize(&mut lines).map_err(Error::in_file(path))?;
        if header.version > VERSION {
            return Err(Error::in_file(path)("was written by a later version of pelorus-evals"));
        }
        let episodes = lines.into_iter().collect::<serde_json::Result<_>>().map_err(Error::in_file(path))?;
        Ok(Self { header, episodes })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let mut text = serde_json::to_string(&self.header)? + "\n";
        for episode in &self.episodes {
            text += &(serde_json::to_string(episode)? + "\n");
        }
        Ok(write_atomic(path, text.as_bytes())?)
    }

    /// The episodes that have the same `key`, added up.
    pub(super) fn totals<'a, K: Ord>(&'a self, key: impl Fn(&'a Episode) -> K) -> BTreeMap<K, Total<'a>> {
        let mut totals: BTreeMap<K, Total> = BTreeMap::new();
        for episode in &self.episodes {
            totals.entry(key(episode)).or_default().0.push(episode);
        }
        totals
    }
}

/// Some episodes; never none.
#[derive(Default)]
pub(super) struct Total<'a>(pub(super) Vec<&'a Episode>);

impl Total<'_> {
    pub(super) fn passes(&self) -> usize {
        self.0.iter().filter(|episode| episode.miss.is_none()).count()
    }

    pub(super) fn wrong_actions(&self) -> usize {
        self.0.iter().map(|episode| episode.wrong_actions).sum()
    }

    /// `count` for each episode.
    pub(super) fn rate(&self, count: usize) -> f64 {
        real(count) / real(self.0.len())
    }
}
