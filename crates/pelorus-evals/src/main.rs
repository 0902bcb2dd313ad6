//! The eval runner and the benchmarks of pelorus. Both drive the `pelorus` binary that lies beside this one.

mod bench;
mod error;
mod pages;
mod table;
mod tools;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Evals and benchmarks for pelorus. Tables go to stdout as Markdown.
#[derive(Parser)]
enum Command {
    /// Time pelorus beside its peers, and say which targets are met
    Bench(bench::Bench),
}

fn main() -> ExitCode {
    let passed = match Command::parse() {
        Command::Bench(bench) => bench.run(),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
    }
}
