//! The commands that need no browser.

use std::{io, path::Path};

use clap::CommandFactory;
use pelorus::Failure;
use pelorus_aria::{Snapshot, SnapshotOptions};
use pelorus_core::{Code, FileError, read_text, read_text_from};
use pelorus_plan::{PickReport, pick};

use crate::{
    cli::Cli,
    exit::{Exit, usage},
    output::{Printer, Stream},
};

const LARGEST_SNAPSHOT: u64 = 64 << 20;

pub fn snapshot(file: &Path, options: &SnapshotOptions, printer: &Printer) -> Result<Exit, Failure> {
    printer.snapshot(&read_snapshot(file)?.scoped(options).map_err(usage)?, options);
    Ok(Exit::Done)
}

pub fn plan(instruction: &str, snapshot: &Path, printer: &Printer) -> Result<Exit, Failure> {
    let report = PickReport::from(&pick(instruction, &read_snapshot(snapshot)?));
    printer.result(&report.to_string(), &report);
    Ok(Exit::Done)
}

pub fn completions(shell: clap_complete::Shell, printer: &Printer) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "pelorus", &mut script);
    printer.plain(Stream::Out, &String::from_utf8_lossy(&script));
    Exit::Done
}

pub fn skill(printer: &Printer) -> Exit {
    // By a link inside the crate, so that the packaged crate has the file too.
    let skill = include_str!("../skills/pelorus/SKILL.md");
    printer.result(skill.trim_end(), &serde_json::json!({ "skill": skill }));
    Exit::Done
}

/// Reads a text file, or stdin for `-`.
pub fn read_input(file: &Path, limit: u64) -> Result<String, FileError> {
    if file == Path::new("-") { read_text_from(io::stdin(), Path::new("stdin"), limit) } else { read_text(file, limit) }
}

fn read_snapshot(file: &Path) -> Result<Snapshot, Failure> {
    Snapshot::parse(&read_input(file, LARGEST_SNAPSHOT)?)
        .map_err(|error| Failure::new(Code::SnapshotUnreadable, format!("{}, {error}", file.display())))
}
