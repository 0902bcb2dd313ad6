//! Everything that can be asked of a browser that stays open.

use std::path::PathBuf;

use pelorus_aria::{Paging, SnapshotOptions};
use pelorus_core::{Action, Emulation, Locator, Mock, MockAnswer, RequestGlob};
use pelorus_plan::{ScriptStep, StepKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Settings;

/// One command. As JSON it is an object such as `{"command": "open", "url": "example.com"}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Request {
    /// Goes to a URL, and reads the page.
    Open {
        /// A URL, or a path below the base URL.
        url: String,
        /// A session file to load first, if it exists.
        session: Option<PathBuf>,
        /// Log in on the way, if a login page is in it.
        #[serde(default)]
        sign_in: bool,
    },
    /// Reaches each URL in turn, logging in where needed.
    Navigate {
        /// URLs, or paths below the base URL.
        urls: Vec<String>,
        /// What must hold at each.
        #[serde(default)]
        expect: Expectations,
    },
    /// Carries out a task of many steps.
    Run {
        /// What to do, in plain words.
        task: String,
        /// The page to start on. Unset, it is the current one.
        url: Option<String>,
        /// What must hold at the end.
        #[serde(default)]
        expect: Expectations,
    },
    /// Takes steps on the current page, and halts at the first that fails.
    Act {
        /// Commands or plain instructions, set apart by semicolons or lines.
        steps: String,
        /// Tell of them in the fewest tokens.
        #[serde(default)]
        terse: bool,
    },
    /// Gives the places on the page that hold a text.
    Find {
        /// The text, in any case.
        text: String,
    },
    /// Gives the page's main content as Markdown.
    Read {
        /// The part to read in its place.
        #[serde(rename = "ref")]
        target: Option<Locator>,
        /// Which lines of a long text to give.
        #[serde(flatten)]
        paging: Paging,
    },
    /// Has the model read data from the page.
    Extract {
        /// What to read, in plain words.
        what: String,
        /// A JSON Schema that the answer must satisfy.
        schema: Option<Value>,
    },
    /// Does one action.
    Action(Action<Locator>),
    /// Reads the page.
    Snapshot(Box<SnapshotOptions>),
    /// Lists the open tabs.
    Tabs,
    /// Opens a tab, and makes it current.
    NewTab {
        /// The page to open in it.
        url: Option<String>,
    },
    /// Closes a tab.
    CloseTab {
        /// Counted from 1. Unset, it is the current one.
        number: Option<usize>,
    },
    /// Runs code in the page, and gives its value.
    Js {
        /// It may use `await`. With a target, it is a function of that element.
        code: String,
        /// The function's argument.
        #[serde(rename = "ref")]
        target: Option<Locator>,
    },
    /// Takes a picture of the viewport, with secrets covered.
    Screenshot {
        /// Picture only this element.
        #[serde(rename = "ref")]
        target: Option<Locator>,
        /// Picture the whole page.
        #[serde(default)]
        full_page: bool,
        /// Draw each element's ref on it.
        #[serde(default)]
        refs: bool,
    },
    /// Prints the page, with secrets covered.
    Pdf,
    /// Gives the page's latest console messages and uncaught errors.
    Console {
        /// Only errors.
        #[serde(default)]
        errors: bool,
        /// All since the tab opened.
        #[serde(default)]
        all: bool,
    },
    /// Lists the page's latest requests.
    Requests {
        /// Only those that match.
        pattern: Option<RequestGlob>,
        /// Only those that failed.
        #[serde(default)]
        failed: bool,
        /// All since the tab opened.
        #[serde(default)]
        all: bool,
    },
    /// Gives one request's headers, bodies and timing.
    #[serde(rename = "request")]
    Exchange {
        /// Its number in the list, or a pattern for the latest that matches.
        which: String,
        /// Cut each body at 5 MB, and not at 10 kB.
        #[serde(default)]
        full: bool,
    },
    /// Answers matching requests from now on, and lists the mocks.
    Mock {
        /// The one to add.
        mock: Option<Mock>,
    },
    /// Removes mocks.
    ClearMocks {
        /// Only the one with this pattern.
        pattern: Option<RequestGlob>,
    },
    /// Changes what is emulated, in all tabs.
    Emulate {
        /// What it leaves unset stays as it is.
        #[serde(default)]
        changes: Emulation,
        /// First undo all that is being emulated.
        #[serde(default)]
        reset: bool,
    },
    /// Writes the cookies and storage as a session file.
    Save {
        /// Where to write them.
        file: PathBuf,
    },
    /// Writes the steps since the last [`Open`](Self::Open) as a recipe.
    Record {
        /// Where to write them.
        file: PathBuf,
    },
    /// Ends the browser. The next request starts another.
    Close,
}

/// What a job must bring about, and the way there if it is known. Each takes the place of the setting of its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expectations {
    /// Texts that the page must show at the end.
    pub expect_text: Vec<String>,
    /// Texts that it must not show.
    pub reject_text: Vec<String>,
    /// A glob that the final URL must match.
    pub expect_url: Option<String>,
    /// The recipe file: replayed if it exists, and written after success.
    pub recipe: Option<PathBuf>,
}

impl Expectations {
    /// `settings`, with those of these expectations that are set.
    pub fn over(self, mut settings: Settings) -> Settings {
        if !self.expect_text.is_empty() {
            settings.expect_text = self.expect_text;
        }
        if !self.reject_text.is_empty() {
            settings.reject_text = self.reject_text;
        }
        settings.expect_url = self.expect_url.or(settings.expect_url);
        settings.recipe = self.recipe.or(settings.recipe);
        settings
    }
}

impl Request {
    /// Goes to a URL.
    pub fn open(url: impl Into<String>) -> Self {
        Self::Open { url: url.into(), session: None, sign_in: false }
    }

    /// The URLs that it goes to, as they were typed.
    pub fn urls(&self) -> &[String] {
        match self {
            Self::Open { url, .. } | Self::Action(Action::Open { url }) => std::slice::from_ref(url),
            Self::Navigate { urls, .. } => urls,
            Self::Run { url, .. } | Self::NewTab { url } => url.as_slice(),
            _ => &[],
        }
    }

    /// The URL that it goes to before it does anything else.
    pub(super) fn first_url(&self) -> Option<String> {
        let Self::Act { steps, .. } = self else { return self.urls().first().cloned() };
        match ScriptStep::all_of(steps).into_iter().next()?.kind {
            // A path is below the page that is open.
            StepKind::Command(Action::Open { url }) if !url.starts_with('/') => Some(url),
            _ => None,
        }
    }

    /// Whether planners take part, so that the model and the knowledge files matter.
    pub fn is_planned(&self) -> bool {
        matches!(
            self,
            Self::Open { sign_in: true, .. }
                | Self::Navigate { .. }
                | Self::Run { .. }
                | Self::Act { .. }
                | Self::Extract { .. }
        )
    }

    /// Whether it may run the caller's code in a page. A mock's body may be a script, or markup that holds one.
    pub fn runs_script(&self) -> bool {
        match self {
            Self::Mock { mock: Some(Mock { answer: MockAnswer::Reply { body, .. }, .. }) } => !body.is_empty(),
            other => matches!(other, Self::Js { .. }),
        }
    }

    pub(super) fn expectations(&self) -> Option<&Expectations> {
        match self {
            Self::Navigate { expect, .. } | Self::Run { expect, .. } => Some(expect),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_request_reads_from_its_shortest_json_and_survives_a_round_trip() {
        let interactive = SnapshotOptions { interactive: true, ..SnapshotOptions::default() };
        let cases = [
            (json!({"command": "open", "url": "example.com"}), Request::open("example.com")),
            (json!({"command": "action", "verb": "back"}), Request::Action(Action::Back)),
            (json!({"command": "snapshot", "interactive": true}), Request::Snapshot(Box::new(interactive))),
            (
                json!({"command": "navigate", "urls": ["/a"]}),
                Request::Navigate { urls: vec!["/a".to_owned()], expect: Expectations::default() },
            ),
            (json!({"command": "close"}), Request::Close),
        ];
        for (json, request) in cases {
            assert_eq!(serde_json::from_value::<Request>(json).unwrap(), request);
            assert_eq!(serde_json::from_str::<Request>(&serde_json::to_string(&request).unwrap()).unwrap(), request);
        }
    }
}
