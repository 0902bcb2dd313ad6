//! The options that every command takes.

use std::{env, path::PathBuf};

use clap::ArgAction;

use pelorus::Failure;

use crate::{config::Options, exit::usage};

pub const DEFAULT_NAME: &str = "default";
const LONGEST_NAME: usize = 64;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "General")]
pub struct Globals {
    /// Print results as JSON, one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Print only notices and errors for `open`, `act` and actions
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Show each step's diff and debug logs; twice for everything
    #[arg(short, long, alias = "debug", global = true, action = ArgAction::Count)]
    pub verbose: u8,
    /// Which kept-open browser to use [default: default]
    #[arg(long, global = true)]
    name: Option<String>,
    /// Read settings from this file in place of ./pelorus.toml, and trust it
    #[arg(short, long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Read variables from this file in place of ./.env, and trust it
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    pub env_file: Option<PathBuf>,
    /// Work in this folder
    #[arg(short, long, global = true, value_name = "DIR", hide_short_help = true)]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

impl Globals {
    /// The first of those given that can only be given when pelorus starts.
    pub fn only_for_start(&self) -> Option<&'static str> {
        let all = [
            ("--name", self.name.is_some()),
            ("--config", self.config.is_some()),
            ("--env-file", self.env_file.is_some()),
            ("--path", self.path.is_some()),
            ("--verbose", self.verbose > 0),
        ];
        all.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// The name of the kept-open browser, which becomes part of a file name.
    pub fn name(&self) -> Result<String, Failure> {
        let variable = || env::var("PELORUS_NAME").ok().filter(|name| !name.is_empty());
        let name = self.name.clone().or_else(variable).unwrap_or_else(|| DEFAULT_NAME.to_owned());
        check_name("--name", &name).map(|()| name)
    }
}

/// Refuses a browser's name that is unfit for a file name. `argument` is what the caller gave it as.
pub fn check_name(argument: &str, name: &str) -> Result<(), Failure> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    if is_plain && (1..=LONGEST_NAME).contains(&name.len()) {
        return Ok(());
    }
    Err(usage(format!("{argument} takes up to {LONGEST_NAME} letters, digits, '-', '_' and '.', not {name:?}")))
}
