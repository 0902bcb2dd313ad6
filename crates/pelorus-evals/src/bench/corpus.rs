//! A corpus of instructions, each with a snapshot and the right action.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use pelorus_aria::Snapshot;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result, ensure};

/// One line of `picks.jsonl`.
#[derive(Deserialize)]
pub(super) struct Case {
    snapshot: String,
    pub instruction: String,
    /// `none` if the picker must abstain.
    verb: String,
    pub refs: Vec<String>,
    text: Option<String>,
}

impl Case {
    pub fn is_met_by(&self, decision: &Value) -> bool {
        let presses = |verb: &str| matches!(verb, "click" | "check");
        let verb = decision["verb"].as_str().unwrap_or_default();
        (verb == self.verb || presses(verb) && presses(&self.verb))
            && decision["text"].as_str() == self.text.as_deref()
            && self.refs.iter().any(|reference| decision["ref"] == *reference)
    }
}

/// The cases of `picks.jsonl`, each with its file from `snapshots/`.
pub(super) fn read_cases(folder: &Path) -> Result<Vec<(Case, Rc<Snapshot>)>> {
    let read = |path: &Path| fs::read_to_string(path).map_err(Error::in_file(path));
    let mut snapshots: HashMap<String, Rc<Snapshot>> = HashMap::new();
    let mut cases = Vec::new();
    for line in read(&folder.join("picks.jsonl"))?.lines() {
        let case: Case = serde_json::from_str(line)?;
        if !snapshots.contains_key(&case.snapshot) {
            let path = folder.join("snapshots").join(&case.snapshot);
            let snapshot = Snapshot::parse(&read(&path)?).map_err(Error::in_file(&path))?;
            snapshots.insert(case.snapshot.clone(), Rc::new(snapshot));
        }
        let snapshot = Rc::clone(&snapshots[&case.snapshot]);
        cases.push((case, snapshot));
    }
    ensure(!cases.is_empty(), || format!("{} holds no instruction", folder.display()))?;
    Ok(cases)
}
