//! The eval runner and the benchmarks of pelorus. Both drive the `pelorus` binary that lies beside this one.

mod apps;
mod bench;
mod error;
mod numbers;
mod pages;
mod results;
mod run;
mod table;
mod tasks;
mod tools;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::error::Result;
use crate::results::{Results, compare};
use crate::table::Table;

/// Evals and benchmarks for pelorus. Tables go to stdout as Markdown.
#[derive(Parser)]
enum Command {
    /// Play tasks with a planner; exit 1 if a target is missed
    Run(run::Run),
    /// Summarise saved results
    Summary { file: PathBuf },
    /// Name the tasks that changed between two saved runs; exit 1 if any got worse
    Compare { before: PathBuf, after: PathBuf },
    /// Probe real applications, working and broken; exit 1 if a verdict is wrong
    Apps(apps::Apps),
    /// Time pelorus beside its peers, and say which targets are met
    Bench(bench::Bench),
}

impl Command {
    fn execute(self) -> Result<bool> {
        let print = |(table, passed): (Table, bool)| Ok(writeln!(io::stdout(), "{table}").map(|()| passed)?);
        match self {
            Self::Run(run) => run.run(),
            Self::Summary { file } => print(Results::read(&file)?.summary()),
            Self::Compare { before, after } => print(compare(&Results::read(&before)?, &Results::read(&after)?)),
            Self::Apps(apps) => apps.run(),
            Self::Bench(bench) => bench.run(),
        }
    }
}

fn main() -> ExitCode {
    match Command::parse().execute() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
    }
}
