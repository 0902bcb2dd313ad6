//! What a request gives.

use std::path::PathBuf;

use pelorus_aria::{Diff, Found};
use pelorus_core::{ConsoleMessage, Emulation, Exchange, NetRequest, Notice, Reaction, Step, TabInfo, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The result of a [`Request`](crate::Request). It holds no secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// A page was opened.
    Opened {
        /// Where the tab is now.
        url: String,
        /// The HTTP status of that page.
        status: Option<u16>,
        /// What happened on the way.
        notices: Vec<Notice>,
        /// The page in brief; empty while a dialog blocks it.
        page: String,
    },
    /// An action was done.
    Acted {
        /// Where the tab is now.
        url: String,
        /// The HTTP status of that page.
        status: Option<u16>,
        /// What was done, and how the page answered.
        step: Box<Step>,
        /// Its diff, less what its own line has told: the value that was filled in, or the box that was ticked.
        news: Diff,
    },
    /// URLs were worked on.
    Navigated {
        /// One for each URL, in order.
        verdicts: Vec<Verdict>,
        /// The snapshot of the page where the last one ended, if it can be read.
        page: Option<String>,
    },
    /// A task was worked on.
    Ran {
        /// The task.
        task: String,
        /// How it ended.
        verdict: Box<Verdict>,
    },
    /// The steps of `act` were taken, as far as they went.
    Stepped(Box<ActReport>),
    /// The places that hold a text.
    Found(Found),
    /// The page or a part of it, as Markdown.
    Text(String),
    /// What the model read from the page.
    Extracted(Value),
    /// The page, in the format that was asked for.
    Snapshot(String),
    /// The open tabs, oldest first.
    Tabs(Vec<TabInfo>),
    /// The value of an expression.
    Evaluated(Value),
    /// A PNG. As JSON it is in base64.
    Picture(#[serde(with = "as_base64")] Vec<u8>),
    /// A PDF. As JSON it is in base64.
    Pdf(#[serde(with = "as_base64")] Vec<u8>),
    /// Console messages and uncaught errors.
    Console {
        /// Where the tab is.
        url: String,
        /// Oldest first.
        messages: Vec<ConsoleMessage>,
        /// How many more there are.
        left_out: usize,
    },
    /// Requests.
    Requests {
        /// Where the tab is.
        url: String,
        /// Oldest first.
        requests: Vec<NetRequest>,
        /// How many more there are.
        left_out: usize,
    },
    /// One request in full.
    Exchange(Box<Exchange>),
    /// A line for each mock in force.
    Mocks(Vec<String>),
    /// The emulation was changed.
    Emulated {
        /// All that is emulated now.
        emulation: Emulation,
        /// How the page answered.
        reaction: Reaction,
    },
    /// This file was written.
    Saved(PathBuf),
    /// A recipe was written.
    Recorded {
        /// Where.
        file: PathBuf,
        /// What to tell the user of it.
        note: String,
    },
    /// The browser has ended.
    Closed,
}

/// What `act` did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ActReport {
    /// How it ended. Its diff is the net change of all steps.
    pub verdict: Verdict,
    /// The steps that succeeded, in order. Those that a model chose have gone to the event sink.
    pub results: Vec<StepReport>,
    /// The net change, less the values and states that the steps' own lines have told.
    pub news: Diff,
    /// If the terse form was asked for: the last change, or the page on which a name was not found.
    pub view: Option<String>,
    /// The steps after the one that failed.
    pub not_run: Vec<String>,
}

/// One step of `act`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepReport {
    /// Such as `CLICK role:button "Save"`.
    #[serde(rename = "step")]
    pub line: String,
    /// What happened on the way.
    pub notices: Vec<Notice>,
    /// Whether an action left the page as it was.
    #[serde(rename = "unchanged")]
    pub is_unchanged: bool,
    /// What the terse form tells in place of its line: a name that it had only in part, or a message of the page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// Why a `try` step was not taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    /// What `find` or `read` gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl Response {
    /// The verdicts that it holds.
    pub fn verdicts(&self) -> &[Verdict] {
        match self {
            Self::Navigated { verdicts, .. } => verdicts,
            Self::Ran { verdict, .. } => std::slice::from_ref(verdict),
            Self::Stepped(report) => std::slice::from_ref(&report.verdict),
            _ => &[],
        }
    }

    /// The worst exit status of its verdicts; 0 if it has none.
    pub fn exit_code(&self) -> u8 {
        self.verdicts().iter().map(Verdict::exit_code).max().unwrap_or(0)
    }
}

mod as_base64 {
    use base64::{Engine, prelude::BASE64_STANDARD};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
