//! Everything that can be asked of a browser.

use std::path::PathBuf;

use clap::{FromArgMatches, Subcommand};
use pelorus_core::Action;

use super::{
    job_flags::{NavigateJob, TaskJob},
    snapshot_flags::SnapshotFlags,
};

#[derive(Clone, Subcommand)]
pub enum Command {
    /// Reach each URL, signing in where needed
    #[command(after_help = "\
Examples:
  pelorus navigate localhost:8000/admin --session auth.json
  pelorus navigate /orders --expect-text 'Open orders' --base-url https://app.example.com
  pelorus navigate --urls pages.txt --jobs 8 --shard 1/4 --junit results.xml --wait-up 60")]
    Navigate(NavigateJob),
    /// Carry out a task of many steps and print the answer
    #[command(after_help = "\
Examples:
  pelorus run 'Fill Email with ada@example.test, then click Subscribe' --url localhost:8000
  pelorus run 'How many orders are open?' --url https://app.example.com --model ollama/qwen3")]
    Run(TaskJob),
    /// Go to a URL in a browser that stays open for the next commands
    #[command(after_help = "Example:\n  pelorus open https://app.example.com --session auth.json")]
    Open { url: String },
    /// Print the page, with a ref on whatever can be acted on
    #[command(
        after_help = "Examples:\n  pelorus snapshot --interactive\n  pelorus snapshot --scope main --format json"
    )]
    Snapshot {
        /// Read a snapshot written by Playwright or pelorus, with no browser; - reads stdin
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        #[command(flatten)]
        flags: SnapshotFlags,
    },
    #[command(flatten)]
    Action(Action),
    /// Carry out one instruction in plain words
    #[command(after_help = "Example:\n  pelorus act 'Click Delete in the row of Ada'")]
    Act { instruction: String },
    /// Have the model read data from the page, as JSON
    #[command(after_help = "Example:\n  pelorus extract 'the open orders' --schema orders.json --model ollama/qwen3")]
    Extract {
        what: String,
        /// A JSON Schema that the answer must satisfy
        #[arg(long, value_name = "FILE")]
        schema: Option<PathBuf>,
    },
    /// List the open tabs
    Tabs,
    /// Evaluate an expression in the page and print its JSON value
    #[command(after_help = "Example:\n  pelorus js document.title")]
    Js {
        #[arg(allow_hyphen_values = true)]
        code: String,
    },
    /// Save a PNG of the viewport
    Screenshot {
        file: PathBuf,
        /// Draw each element's ref on the picture
        #[arg(long)]
        refs: bool,
    },
    /// Save the cookies and storage as a session file
    Save { file: PathBuf },
    /// End the browser
    Close,
}

impl Command {
    /// The commands alone, with none of the options that change settings.
    pub fn grammar() -> clap::Command {
        let bare = clap::Command::new("").no_binary_name(true).subcommand_required(true).disable_help_subcommand(true);
        Self::augment_subcommands(bare)
    }

    pub fn from_words(words: impl IntoIterator<Item = String>) -> Result<Self, clap::Error> {
        Self::from_arg_matches(&Self::grammar().try_get_matches_from(words)?)
    }
}
