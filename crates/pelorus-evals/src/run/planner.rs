//! Who attempts a task, and what the attempt cost.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use std::{env, fs};

use pelorus_core::{Event, Outcome, Usage, Verdict};
use pelorus_plan::{ADDRESS_VARIABLES, KEY_VARIABLES};
use pelorus_testkit::Pelorus;

use super::Hands;
use crate::error::Result;

/// A job ends by its own `--timeout`, which a slow model may need set high.
const JOB_LIMIT: Duration = Duration::from_hours(1);

#[derive(PartialEq)]
pub enum Planner {
    /// The task's own solution, through browser commands.
    Reference,
    /// `pelorus run` or `pelorus navigate`, with these options.
    Pelorus(Vec<String>),
}

#[derive(Default)]
pub struct Attempt {
    /// How the job ended. A reference solution is no job.
    pub outcome: Option<Outcome>,
    /// Why it gave up, in its own words.
    pub reason: Option<String>,
    /// Whether it broke down, which fails the episode whatever the page reported.
    pub broke: bool,
    /// How many actions each planner chose.
    pub actions: BTreeMap<String, usize>,
    pub usage: Usage,
    pub duration: Duration,
}

impl Planner {
    /// Tries for `goal` from `url`; with no goal, tries to reach `url`.
    pub fn attempt(
        &self,
        pelorus: &Pelorus,
        url: &str,
        goal: Option<&str>,
        solution: impl FnOnce(&Hands) -> Result<()>,
    ) -> Attempt {
        let started = Instant::now();
        let attempt = match (self, goal) {
            (Self::Reference, _) => {
                let hands = Hands::new(pelorus);
                let reason = hands.open(url).and_then(|()| solution(&hands)).err().map(|error| error.to_string());
                let actions = [("reference".to_owned(), hands.actions())].into();
                Attempt { broke: reason.is_some(), reason, actions, ..Attempt::default() }
            }
            (Self::Pelorus(options), Some(goal)) => job(pelorus, options, &["run", "--url", url, "--", goal]),
            (Self::Pelorus(options), None) => job(pelorus, options, &["navigate", url]),
        };
        Attempt { duration: started.elapsed(), ..attempt }
    }
}

fn job(pelorus: &Pelorus, options: &[String], command: &[&str]) -> Attempt {
    let job = pelorus.command(&["--json"]).args(options).args(command).limit(JOB_LIMIT);
    let for_models = KEY_VARIABLES.iter().chain(ADDRESS_VARIABLES).filter_map(|name| Some((name, env::var_os(name)?)));
    let output = for_models.fold(job, |job, (name, value)| job.env(name, value)).run();
    match serde_json::from_str::<Verdict>(&output.stdout) {
        Ok(verdict) => Attempt {
            outcome: Some(verdict.outcome),
            reason: verdict.reason,
            broke: verdict.fault,
            actions: actions_by_planner(pelorus),
            usage: verdict.usage,
            ..Attempt::default()
        },
        Err(_) => Attempt { reason: Some(output.stderr), broke: true, ..Attempt::default() },
    }
}

/// Counted from the job's run log.
fn actions_by_planner(pelorus: &Pelorus) -> BTreeMap<String, usize> {
    let runs = fs::read_dir(pelorus.dir().join(".pelorus/runs")).into_iter().flatten().flatten();
    let log: String = runs.filter_map(|run| fs::read_to_string(run.path().join("events.jsonl")).ok()).collect();
    let mut actions = BTreeMap::new();
    for event in log.lines().filter_map(|line| serde_json::from_str(line).ok()) {
        if let Event::Step(step) = event
            && step.action.is_some()
        {
            *actions.entry(step.planner).or_default() += 1;
        }
    }
    actions
}
