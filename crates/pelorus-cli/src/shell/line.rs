//! Tells a command from a sentence that merely starts with the same word.

use std::ffi::OsString;

use pelorus::Failure;
use pelorus_aria::Ref;
use pelorus_core::{Action, Locator};

use crate::{
    cli::{Cli, Command, Globals, Mode, TaskJob},
    exit::usage,
};

pub enum Line {
    Blank,
    Quit,
    Help(String),
    /// A command, with the options that it was typed with.
    Command(Box<(Command, Option<Globals>)>),
}

impl Line {
    pub fn parse(text: &str) -> Result<Self, Failure> {
        let text = text.trim();
        let (first, rest) =
            text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim()));
        let is_command = |word| Command::grammar().find_subcommand(word).is_some();
        let words = match (first, rest) {
            ("", _) => return Ok(Self::Blank),
            _ if first.starts_with('#') => return Ok(Self::Blank),
            ("exit" | "quit", "") => return Ok(Self::Quit),
            ("help" | "?", "") => return Ok(Self::Help(overview())),
            ("help", topic) if is_command(topic) => vec![topic.to_owned(), "-h".to_owned()],
            _ if !is_command(first) => return Ok(Self::plain(text)),
            // "Find the cheapest flight" is a task.
            ("find" | "read", _) if ["the ", "a ", "out ", "me "].iter().any(|word| rest.starts_with(word)) => {
                return Ok(Self::plain(text));
            }
            _ => match Command::words_of(text) {
                Some(words) => words,
                None if looks_like_command(text) => return Err(usage("a quote is not closed")),
                None => return Ok(Self::plain(text)),
            },
        };
        match Cli::read(["pelorus".to_owned()].into_iter().chain(words).map(OsString::from)) {
            // "Select all" and "check out" may be the names of buttons, which `act` knows to try.
            Ok(Cli { mode: Mode::Command(Command::Action(action)), globals })
                if !text.contains(['"', '\''])
                    && !text.contains(" -")
                    && action.targets().iter().any(|it| matches!(it, Locator::Words(_))) =>
            {
                Ok(Self::Command(Box::new((Command::Act { steps: text.to_owned(), terse: false }, Some(globals)))))
            }
            Ok(Cli { mode: Mode::Command(command), globals }) if !is_sentence(&command) => {
                Ok(Self::Command(Box::new((command, Some(globals)))))
            }
            Err(help) if !help.use_stderr() => Ok(Self::Help(help.to_string())),
            Err(error) if looks_like_command(text) => Err(usage(error)),
            _ => Ok(Self::plain(text)),
        }
    }

    /// Plain words are a task, which may be a single instruction.
    fn plain(text: &str) -> Self {
        Self::Command(Box::new((Command::Run(TaskJob { task: Some(text.to_owned()), ..TaskJob::default() }), None)))
    }
}

/// A lone word, or a line with a ref or a flag in it, was meant as a command even if it is a bad one.
fn looks_like_command(text: &str) -> bool {
    let mut arguments = text.split_whitespace().skip(1).peekable();
    arguments.peek().is_none_or(|first| first.parse::<Ref>().is_ok()) || arguments.any(|word| word.starts_with("--"))
}

/// `open Settings`, `save changes` and `navigate to the orders` fit the grammar by accident.
fn is_sentence(command: &Command) -> bool {
    let is_word = |text: &str| !text.contains(['.', ':', '/']) && text != "localhost";
    match command {
        Command::Open { url, .. } | Command::Action(Action::Open { url }) => is_word(url),
        Command::Navigate(job) => job.urls.iter().any(|url| is_word(url)),
        Command::Save { file } | Command::Pdf { file } => is_word(&file.to_string_lossy()),
        _ => false,
    }
}

fn overview() -> String {
    let commands = Command::grammar().help_template("{subcommands}").render_help();
    format!(
        "{commands}\nAnything else is a task in plain words, such as: click Sign in\n\
         `help COMMAND` says more. Tab completes, Ctrl-C cancels a step, and `exit` or Ctrl-D leaves."
    )
}
