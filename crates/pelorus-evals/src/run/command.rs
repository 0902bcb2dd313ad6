//! The `run` command.

use std::io::{self, Write};
use std::num::{NonZeroU32, NonZeroUsize};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;

use clap::ValueEnum;
use jiff::Timestamp;
use pelorus_testkit::tools;

use super::{Attempt, Planner};
use crate::error::{Result, ensure};
use crate::results::{Episode, PlannerKind, Results};
use crate::tasks::{Judgement, Set, Task};

#[derive(clap::Args)]
pub struct Run {
    /// Which sets to run [default: all]
    sets: Vec<Set>,
    /// Who decides [default: model if one is named, or else reference]
    #[arg(long, requires_if("model", "model"))]
    planner: Option<PlannerKind>,
    /// The model behind the embedded planners, as for pelorus
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Only tasks whose name holds this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// How often each task is played
    #[arg(long, short = 'n', default_value = "1", value_name = "N")]
    times: NonZeroUsize,
    /// How many seeds each MiniWoB++ task is played on
    #[arg(long, default_value = "3", value_name = "N")]
    seeds: NonZeroU32,
    /// How many are played at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Where the raw results go [default: a new file in runs/local/]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// More options for pelorus, such as --model-url
    #[arg(last = true)]
    options: Vec<String>,
}

impl Run {
    /// Plays, saves and summarises. False if a target of the planner's row is missed.
    pub fn run(self) -> Result<bool> {
        let kind =
            self.planner.unwrap_or(if self.model.is_some() { PlannerKind::Model } else { PlannerKind::Reference });
        ensure(self.model.is_none() || kind == PlannerKind::Model, || "--model goes only with --planner model".into())?;
        let model = self.model.iter().map(|name| format!("--model={name}"));
        let planner = match kind {
            PlannerKind::Reference => Planner::Reference,
            PlannerKind::Embedded | PlannerKind::Model => Planner::Pelorus(model.chain(self.options.clone()).collect()),
        };

        let mut tasks = Vec::new();
        for &set in Set::value_variants().iter().filter(|set| self.sets.is_empty() || self.sets.contains(set)) {
            tasks.extend(set.load(self.seeds)?.into_iter().map(|(name, task)| (set, name, task)));
        }
        tasks.retain(|(_, name, _)| self.only.is_empty() || self.only.iter().any(|text| name.contains(text)));
        ensure(!tasks.is_empty(), || format!("no task's name holds {}", self.only.join(" or ")))?;

        let queue = Mutex::new((0..self.times.get()).flat_map(|_| &tasks));
        let next = || queue.lock().ok()?.next();
        let work = || std::iter::from_fn(next).map(|(set, name, task)| play(*set, name, &**task, &planner)).collect();
        let jobs = self.jobs.map_or_else(thread::available_parallelism, Ok)?.get();
        let episodes = thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| -> Vec<Episode> { worker.join().unwrap_or_else(|panic| resume_unwind(panic)) })
                .collect()
        });

        let results = Results::new(kind, self.model, episodes);
        let by_time = || format!("runs/local/{}.jsonl", Timestamp::now().strftime("%Y%m%dT%H%M%SZ"));
        let path = self.out.unwrap_or_else(|| tools::repository().join(by_time()));
        let (summary, targets_met) = results.summary();
        writeln!(io::stdout(), "{summary}")?;
        results.write(&path)?;
        writeln!(io::stderr(), "The raw results are in {}", path.display())?;
        Ok(targets_met)
    }
}

fn play(set: Set, name: &str, task: &dyn Task, planner: &Planner) -> Episode {
    // The test kit answers a hang with a panic, which should cost one episode and not the run.
    let (attempt, judgement) = catch_unwind(AssertUnwindSafe(|| task.play(planner))).unwrap_or_else(|_| {
        (
            Attempt::default(),
            Judgement { complaint: Some("a command hung or could not start".into()), wrong_actions: 0 },
        )
    });
    let episode = Episode::new(set, name, attempt, judgement);
    _ = match &episode.miss {
        None => writeln!(io::stderr(), "pass  {name}"),
        Some(miss) => writeln!(io::stderr(), "MISS  {name}: {miss}"),
    };
    episode
}
