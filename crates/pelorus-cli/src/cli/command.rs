//! Everything that can be asked of a browser.

use std::path::PathBuf;

use clap::{FromArgMatches, Subcommand};
use pelorus_core::{Action, Locator};

use super::{
    devtools_flags::{EmulateFlags, MockFlags, TabFlags},
    job_flags::{NavigateJob, TaskJob},
    snapshot_flags::SnapshotFlags,
};

/// Commands whose one argument is the rest of the line, so that it needs no quotes.
const REST_OF_LINE: [&str; 6] = ["js", "act", "run", "extract", "find", "read"];

#[derive(Clone, Subcommand)]
pub enum Command {
    /// Check that each URL loads and works, logging in where needed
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
    Open {
        url: String,
        /// Log in on the way, as navigate does
        #[arg(long)]
        sign_in: bool,
    },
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
    Action(Action<Locator>),
    /// Take many steps in one call, and print their net change once
    #[command(after_help = "\
A step is an action, `find` or `read` as on the command line, or a plain instruction. The first that fails halts the rest.
`try STEP` is skipped if its target is absent or disabled.

Example:
  pelorus act -t 'click New order; fill \"Customer name\" \"Ada\"; select Status Paid; click Save|Create; find Total'")]
    Act {
        /// Set apart by semicolons or lines
        steps: String,
        /// Print only the last change, or the page on which a step failed, with names in place of refs
        #[arg(short, long)]
        terse: bool,
    },
    /// Print the places that hold a text, with their rows and refs
    #[command(after_help = "Example:\n  pelorus find 'Total due'")]
    Find {
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Print the page's main content as Markdown
    #[command(after_help = "Examples:\n  pelorus read\n  pelorus read 'Order history'")]
    Read {
        /// Only this: a heading, a word such as table or dialog, a ref, or css=SELECTOR
        target: Option<Locator>,
        /// Skip this many lines, to go on where the last part stopped
        #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
        offset: usize,
        /// Stop before about this many tokens
        #[arg(long, value_name = "N", default_value_t = pelorus::Paging::default().max_tokens)]
        max_tokens: usize,
    },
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
    /// Switch to a tab, open one or close one
    #[command(after_help = "Examples:\n  pelorus tab 2\n  pelorus tab new localhost:5173/cart\n  pelorus tab close")]
    Tab(TabFlags),
    /// Run code in the page and print its value as JSON
    #[command(after_help = "\
Examples:
  pelorus js '(await fetch(\"/api/me\")).status'
  pelorus js 'element => getComputedStyle(element).color' e12")]
    Js {
        #[arg(allow_hyphen_values = true)]
        code: String,
        /// An element to pass to the code, which is then a function
        target: Option<Locator>,
    },
    /// Save a PNG of the viewport, an element or the whole page
    Screenshot {
        file: PathBuf,
        /// Only this element
        target: Option<Locator>,
        /// The whole page
        #[arg(long, conflicts_with = "target")]
        full_page: bool,
        /// Draw each element's ref on the picture
        #[arg(long)]
        refs: bool,
    },
    /// Save the page as a PDF
    Pdf { file: PathBuf },
    /// Print the page's console messages and uncaught errors
    Console {
        /// Only errors
        #[arg(long)]
        errors: bool,
        /// All since the tab opened
        #[arg(long)]
        all: bool,
    },
    /// List the page's requests
    #[command(after_help = "Examples:\n  pelorus requests --failed\n  pelorus requests '/api/*'")]
    Requests {
        /// Only addresses that match; * stands for any text
        #[arg(value_name = "GLOB")]
        pattern: Option<String>,
        /// Only those with a network error, or a status of 400 or more
        #[arg(long)]
        failed: bool,
        /// All since the tab opened
        #[arg(long)]
        all: bool,
    },
    /// Print one request's headers, bodies and timing
    Request {
        /// Its number in the list, or a pattern for the latest that matches
        #[arg(value_name = "N|GLOB")]
        which: String,
        /// Cut each body at 5 MB, and not at 10 kB
        #[arg(long)]
        full: bool,
    },
    /// Answer matching requests in the server's place
    #[command(after_help = "\
Examples:
  pelorus mock '/api/orders*' --body '[]'
  pelorus mock /api/pay --status 503 --delay 2000
  pelorus mock --clear")]
    Mock(MockFlags),
    /// Emulate a screen, a color scheme, a language, a time zone or no network
    #[command(
        after_help = "Examples:\n  pelorus emulate --device 'iPhone 15' --color-scheme dark\n  pelorus emulate --reset"
    )]
    Emulate(EmulateFlags),
    /// Save the cookies and storage as a session file
    Save { file: PathBuf },
    /// Write the steps since the last `open` as a recipe, with the texts waited for as its checks
    #[command(after_help = "Example:\n  pelorus record order.toml\n  pelorus run --recipe order.toml")]
    Record { file: PathBuf },
    /// End the browser
    Close,
}

impl Command {
    /// The commands alone, with none of the options that change settings.
    pub fn grammar() -> clap::Command {
        let bare = clap::Command::new("").no_binary_name(true).subcommand_required(true).disable_help_subcommand(true);
        Self::augment_subcommands(bare)
    }

    /// The words of a command that is typed as one line, unless a quote is not closed.
    pub fn words_of(line: &str) -> Option<Vec<String>> {
        match line.trim().split_once(char::is_whitespace) {
            Some((first, rest)) if REST_OF_LINE.contains(&first) && is_unquoted(first, rest.trim()) => {
                Some(vec![first.into(), "--".into(), rest.trim().into()])
            }
            _ => shlex::split(line),
        }
    }

    pub fn from_words(words: impl IntoIterator<Item = String>) -> Result<Self, clap::Error> {
        Self::from_arg_matches(&Self::grammar().try_get_matches_from(words)?)
    }
}

fn is_unquoted(command: &str, rest: &str) -> bool {
    let is_quoted_code = || match shlex::split(rest).as_deref() {
        Some([function, _target]) => function.contains("=>") || function.contains("function"),
        words => words.is_some_and(|words| words.len() == 1),
    };
    match rest.chars().next() {
        None | Some('-') => false,
        // A script may well start with a string.
        Some('"' | '\'') => command == "js" && !is_quoted_code(),
        Some(_) => !(matches!(command, "find" | "read") && rest.contains(" --")),
    }
}
