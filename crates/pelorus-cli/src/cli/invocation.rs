//! A whole command line.

use std::{ffi::OsString, path::PathBuf};

use clap::{CommandFactory, Parser, Subcommand};

use super::{command::Command, export_flags::Export, globals::Globals};

/// Checks that pages load and work, logs in, and drives a browser for agents
#[derive(Parser)]
#[command(name = "pelorus", version, args_override_self = true, max_term_width = 110, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub mode: Mode,
    #[command(flatten)]
    pub globals: Globals,
}

const EXAMPLES: &str = "\
Examples:
  pelorus navigate https://app.example.com/admin --session auth.json
  pelorus run 'Click \"New order\"' --url https://app.example.com
  pelorus open localhost:8000 && pelorus act 'click Orders; fill Search Ada; press Enter; find Total'

Credentials come from PELORUS_USERNAME, PELORUS_PASSWORD and PELORUS_TOTP_SECRET, or from .env.
Exit status: 0 done; 1 the site, the page or the task said no; 2 pelorus could not do its job.";

#[derive(Subcommand)]
pub enum Mode {
    #[command(flatten)]
    Command(Command),
    /// Take commands and plain instructions, one a line
    #[command(after_help = "Example:\n  pelorus shell localhost:8000 --headed")]
    Shell {
        /// The page to start on
        url: Option<String>,
    },
    /// Serve the Model Context Protocol on stdio
    #[command(after_help = "Example:\n  claude mcp add pelorus -- pelorus mcp --url https://app.example.com")]
    Mcp {
        /// The site that the credentials belong to
        #[arg(long)]
        url: Option<String>,
    },
    /// Choose the action for an instruction from a saved snapshot, with no model or browser
    #[command(after_help = "Example:\n  pelorus plan 'Click Save' --snapshot page.yaml --json")]
    Plan {
        instruction: String,
        /// A snapshot written by pelorus or Playwright; - reads stdin
        #[arg(long, value_name = "FILE")]
        snapshot: PathBuf,
    },
    /// Print a session in the form that another tool takes
    #[command(after_help = "\
Examples:
  pelorus export auth.json --as cookies-txt > cookies.txt
  pelorus export auth.json --as headers --url https://api.example.com/orders > headers.txt")]
    Export(Export),
    /// Write a run as one HTML page
    #[command(after_help = "Example:\n  pelorus report --output report.html")]
    Report {
        /// A run's name in .pelorus/runs, or its folder [default: the latest]
        run: Option<PathBuf>,
        /// Where to write the page [default: report.html in the run's folder]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Check the configuration, browser, sandbox and model
    Doctor,
    /// Fetch Chrome for Testing's headless shell, or with --headed the full browser
    #[command(after_help = "Example:\n  pelorus install 152")]
    Install {
        /// A channel such as beta, a major version, or an exact version
        #[arg(default_value = "stable")]
        release: pelorus::Release,
        /// A mirror of Chrome for Testing's index
        #[arg(long, value_name = "URL")]
        index: Option<pelorus::Url>,
    },
    /// Print the skill that teaches a coding agent this version's commands
    #[command(after_help = "Example:\n  pelorus skill > .claude/skills/pelorus/SKILL.md")]
    Skill,
    /// Print a completion script
    #[command(after_help = "Example:\n  source <(pelorus completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Be the process that keeps a browser open
    #[command(hide = true)]
    Keep,
}

impl Cli {
    /// Parses a command line whose options may stand before or after the command.
    pub fn read(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let mut arguments: Vec<OsString> = arguments.into_iter().collect();
        let mut grammar = Self::command();
        if let Some(up_to_command) = command_position(&grammar, &arguments).and_then(|at| arguments.get_mut(1..=at)) {
            up_to_command.rotate_right(1);
        }
        let mut words = arguments.iter().skip(1).filter_map(|word| word.to_str());
        if let Some(command) = words.find(|word| *word != "help")
            && grammar.find_subcommand(command).is_some()
        {
            grammar = grammar.mut_args(|option| {
                let is_hidden = option.is_hide_set() || !concerns(&option, command);
                option.hide(is_hidden)
            });
        }
        clap::FromArgMatches::from_arg_matches_mut(&mut grammar.try_get_matches_from_mut(arguments)?)
    }
}

/// Whether the help of `command` lists this general option. Every command takes them all, and `pelorus --help` lists them.
fn concerns(option: &clap::Arg, command: &str) -> bool {
    let is_one_of = |names: &[&str]| names.contains(&option.get_id().as_str());
    let heading = option.get_help_heading().unwrap_or_default();
    match command {
        "navigate" | "run" | "shell" | "mcp" | "doctor" => true,
        "open" if !["General", "Model", "Verdicts", "Limits"].contains(&heading) => true,
        "emulate" if heading == "Emulation" => true,
        "extract" if heading == "Model" => true,
        "install" => is_one_of(&["json", "headed"]),
        "plan" | "report" | "skill" | "completions" | "export" => is_one_of(&["json"]),
        _ => is_one_of(&["json", "quiet", "name", "timeout"]),
    }
}

/// Where the command is, if only options and their values come before it.
fn command_position(grammar: &clap::Command, arguments: &[OsString]) -> Option<usize> {
    let option = |word: &str| {
        let all = grammar.get_arguments().chain(grammar.get_subcommands().flat_map(clap::Command::get_arguments));
        let mut valued = all.filter(|option| option.get_action().takes_values());
        valued.find(|option| match word.strip_prefix("--") {
            Some(long) => option.get_long() == Some(long),
            None => option.get_short().is_some_and(|short| word.ends_with(short)),
        })
    };
    let is_command = |word: &OsString| grammar.find_subcommand(word).is_some();
    let mut words = arguments.iter().enumerate().skip(1).peekable();
    while let Some((position, word)) = words.next() {
        let text = word.to_str()?;
        if !text.starts_with('-') {
            return is_command(word).then_some(position);
        }
        if let Some(option) = option(text) {
            let is_optional = option.get_num_args().is_some_and(|count| count.min_values() == 0);
            // `--urls` takes a file for `navigate`, and nothing for `snapshot`.
            let is_switch_of = |command: &clap::Command| {
                command
                    .get_arguments()
                    .any(|own| own.get_long() == option.get_long() && !own.get_action().takes_values())
            };
            words.next_if(|(_, value)| {
                let may_follow = is_optional && (is_command(value) || value.as_encoded_bytes().starts_with(b"-"));
                !(may_follow || grammar.find_subcommand(value).is_some_and(is_switch_of))
            });
        }
    }
    None
}
