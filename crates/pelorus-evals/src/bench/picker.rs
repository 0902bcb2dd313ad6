//! How much the embedded picker decides of a corpus of instructions, how rightly and how fast.

use std::collections::HashMap;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use pelorus_aria::Snapshot;
use pelorus_plan::{PickReport, pick};
use serde::Deserialize;
use serde_json::Value;

use super::Bench;
use crate::error::{Error, Result};
use crate::table::{Table, ms, real};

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
    fn is_met_by(&self, decision: &Value) -> bool {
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
    Ok(cases)
}

pub fn measure(bench: &Bench) -> Result<Table> {
    let mut table = Table::new("Embedded picker", ["Not got right", "Decision"]);
    let Some(folder) = &bench.picks else {
        table.note("Not measured: name a corpus with --picks");
        return Ok(table);
    };
    let cases = read_cases(folder)?;
    let (mut decided, mut wrong, mut times) = (0, 0, Vec::new());
    for (case, snapshot) in &cases {
        let turn = |_| {
            let start = Instant::now();
            black_box(pick(&case.instruction, snapshot)).ok();
            start.elapsed()
        };
        let mut turns: Vec<Duration> = (0..bench.repetitions.get()).map(turn).collect();
        turns.sort_unstable();
        times.push(turns[turns.len() / 2].as_secs_f64() * 1000.0);
        let result = pick(&case.instruction, snapshot);
        let report = PickReport::from(&result);
        decided += usize::from(result.is_ok() && !case.refs.is_empty());
        if result.is_ok() && !case.is_met_by(&serde_json::to_value(&report)?) {
            wrong += 1;
            table.row([case.instruction.clone(), format!("WRONG: {report}")]);
        } else if result.is_err() && !case.refs.is_empty() {
            table.row([case.instruction.clone(), report.to_string()]);
        }
    }
    let answerable = cases.iter().filter(|(case, _)| !case.refs.is_empty()).count();
    let share = 100.0 * real(decided) / real(answerable);
    table.target("70% of the answerable decided", format!("{decided} of {answerable}, {share:.0}%"), share >= 70.0);
    table.target("at most one wrong", format!("{wrong} in {} instructions", cases.len()), wrong <= 1);
    times.sort_by(f64::total_cmp);
    if let (Some(median), Some(longest)) = (times.get(times.len() / 2), times.last()) {
        table.target(
            "under 5 ms a decision",
            format!("median {}, longest {}", ms(*median), ms(*longest)),
            *longest < 5.0,
        );
    }
    Ok(table)
}
