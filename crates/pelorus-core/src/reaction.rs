//! How a page answered an action.

use std::fmt;

use pelorus_aria::Diff;
use serde::{Deserialize, Serialize};

use crate::{dialog::Dialog, pending::Pending, secrets::PageText, traffic::Level};

/// In characters.
const LONGEST_QUOTE: usize = 60;

/// Something that happened during a step, and that a diff can't show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "notice", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Notice {
    /// The tab's address or document changed.
    Navigated { url: String, status: Option<u16> },
    /// A tab opened. A popup becomes the current tab; a middle click's does not.
    TabOpened { number: usize, url: String, current: bool },
    /// The current tab closed, and the one at `url` took its place.
    TabClosed { url: String },
    /// A dialog waits for an answer.
    DialogOpened { dialog: Dialog },
    /// A dialog was answered without asking.
    DialogAnswered { dialog: Dialog },
    /// A file was downloaded.
    Downloaded { path: String },
    /// A download was refused or did not finish.
    NotDownloaded { name: String, cause: String },
    /// A request that the action made failed. It has a status if the server answered.
    RequestFailed {
        url: String,
        cause: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        status: Option<u16>,
    },
    /// A text appeared and was gone again when the page had settled.
    CameAndWent { text: String },
    /// The page changed what was filled in. A password's new value is not given.
    ValueChanged { value: Option<String> },
    /// The browser held a form back, and showed this message at the field that now has the focus.
    Invalid { message: String },
    /// A box is now this far along. If it did not move, it was at that end already.
    Scrolled { percent: u8, moved: bool },
    /// The page was drawn anew with other refs. Only run logs of version 1 have this.
    Redrawn { remarks: String },
    /// A script threw, left a rejection unhandled, or logged an error, at this `file:line:column`.
    ScriptError { level: Level, text: String, source: Option<String> },
    /// There were this many errors besides those that have a notice.
    MoreErrors { count: usize },
    /// Scripts and requests of other sites failed this often.
    ThirdParties { hosts: Vec<String>, count: usize },
    /// A mock answered or delayed a request.
    Mocked { url: String },
    /// The page is wider than the emulated viewport, in CSS pixels.
    Overflows { width: u32, viewport: u32 },
    /// A new color scheme has left this many texts in nearly the color of their background. These are the first few.
    Unreadable { texts: Vec<String>, count: usize },
    /// The step reached its ceiling with this still under way.
    Unsettled { waiting_for: Pending },
}

impl Notice {
    /// A request that was answered with an error status.
    pub fn request_refused(url: String, status: u16) -> Self {
        Self::RequestFailed { url, cause: status.to_string(), status: Some(status) }
    }

    /// A request that came to nothing.
    pub fn request_lost(url: String, cause: impl Into<String>) -> Self {
        Self::RequestFailed { url, cause: cause.into(), status: None }
    }

    /// The parts that came from the page.
    fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Navigated { url, .. }
            | Self::TabOpened { url, .. }
            | Self::TabClosed { url }
            | Self::Mocked { url } => vec![url],
            Self::DialogOpened { dialog } | Self::DialogAnswered { dialog } => vec![&mut dialog.message],
            Self::RequestFailed { url, cause, .. } => vec![url, cause],
            Self::NotDownloaded { name, cause } => vec![name, cause],
            Self::Downloaded { path: text } | Self::Invalid { message: text } | Self::CameAndWent { text } => {
                vec![text]
            }
            Self::Unsettled { waiting_for } => waiting_for.text_mut().into_iter().collect(),
            Self::ValueChanged { value } => value.iter_mut().collect(),
            Self::ScriptError { text, source, .. } => [text].into_iter().chain(source).collect(),
            Self::ThirdParties { hosts: texts, .. } | Self::Unreadable { texts, .. } => texts.iter_mut().collect(),
            Self::Scrolled { .. } | Self::Redrawn { .. } | Self::MoreErrors { .. } | Self::Overflows { .. } => {
                Vec::new()
            }
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Navigated { url, status: Some(status) } => write!(f, "navigated to {url} ({status})"),
            Self::Navigated { url, status: None } => write!(f, "navigated to {url}"),
            Self::TabOpened { number, url, current: true } => write!(f, "new tab {number} is now current: {url}"),
            Self::TabOpened { number, url, current: false } => {
                write!(f, "new tab {number} opened in the background: {url}")
            }
            Self::TabClosed { url } => write!(f, "the tab closed; back at {url}"),
            Self::DialogOpened { dialog } => write!(f, "{dialog} is open; accept or dismiss it"),
            Self::DialogAnswered { dialog } => write!(f, "{dialog} appeared and was closed"),
            Self::NotDownloaded { name, cause } => write!(f, "the download {name:?} was not saved: {cause}"),
            Self::Downloaded { path } => write!(f, "downloaded {path:?}"),
            Self::RequestFailed { url, cause, .. } => write!(f, "request failed: {url} ({cause})"),
            Self::CameAndWent { text } => write!(f, "came and went: {text:?}"),
            Self::ValueChanged { value: Some(value) } => write!(f, "the page changed the value to {value:?}"),
            Self::ValueChanged { value: None } => f.write_str("the page changed the value"),
            Self::Invalid { message } => write!(f, "the browser finds a field invalid: {message:?}"),
            Self::Scrolled { percent, moved: true } => write!(f, "scrolled to {percent}%"),
            Self::Scrolled { percent, moved: false } => write!(f, "already at {percent}%"),
            Self::Redrawn { remarks } => f.write_str(remarks.trim_end()),
            Self::ScriptError { level, text, source } => {
                let kind = match level {
                    Level::Exception => "uncaught",
                    Level::Rejection => "unhandled rejection:",
                    _ => "console error:",
                };
                write!(f, "{kind} {text}")?;
                source.iter().try_for_each(|source| write!(f, " ({source})"))
            }
            Self::MoreErrors { count } => write!(f, "and {count} more in the console"),
            Self::ThirdParties { hosts, count: 1 } => write!(f, "a third party had a failure: {}", hosts.join(", ")),
            Self::ThirdParties { hosts, count } => {
                write!(f, "third parties had {count} failures: {}", hosts.join(", "))
            }
            Self::Unreadable { texts, count } => {
                let start =
                    |text: &String| format!("{:?}", text.trim().chars().take(LONGEST_QUOTE).collect::<String>());
                write!(
                    f,
                    "unreadable against its background: {}",
                    texts.iter().map(start).collect::<Vec<_>>().join(", ")
                )?;
                if *count > texts.len() {
                    write!(f, " and {} more", count - texts.len())?;
                }
                Ok(())
            }
            Self::Mocked { url } => write!(f, "mocked: {url}"),
            Self::Overflows { width, viewport } => {
                write!(f, "the page is {width} px wide, in a viewport of {viewport}")
            }
            Self::Unsettled { waiting_for } => {
                write!(f, "not settled: still waiting for {:?}", waiting_for.to_string())
            }
        }
    }
}

/// How a page answered an action, with no secret in it. It displays as the notices, then the diff.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reaction {
    /// What happened on the way.
    pub notices: Vec<Notice>,
    /// The ARIA diff; empty if the tree did not change.
    pub diff: Diff,
    /// Whether anything may have gone to a server during the step, for whatever cause.
    #[serde(default)]
    pub sent: bool,
}

impl Reaction {
    /// Whether the page did not react at all.
    pub fn is_empty(&self) -> bool {
        self.diff.is_empty()
            && self.notices.iter().all(|notice| {
                matches!(
                    notice,
                    Notice::Unsettled { .. }
                        | Notice::Redrawn { .. }
                        | Notice::Scrolled { moved: false, .. }
                        | Notice::ScriptError { .. }
                        | Notice::MoreErrors { .. }
                        | Notice::ThirdParties { .. }
                        | Notice::Mocked { .. }
                )
            })
    }

    /// Adds what came of waiting longer.
    pub fn join(&mut self, later: Self) {
        self.notices.retain(|notice| !matches!(notice, Notice::Unsettled { .. }));
        self.notices.extend(later.notices);
        self.sent |= later.sent;
        self.diff.append(later.diff);
    }

    /// Whether the page finished what the action started.
    pub fn is_settled(&self) -> bool {
        !self.notices.iter().any(|notice| matches!(notice, Notice::Unsettled { .. }))
    }
}

impl fmt::Display for Reaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let diff = Some(self.diff.to_string()).filter(|diff| !diff.is_empty());
        let nothing = self.is_empty().then(|| "nothing changed".to_owned());
        let lines: Vec<String> = self.notices.iter().map(Notice::to_string).chain(diff).chain(nothing).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl PageText for Dialog {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit(&mut self.message);
    }
}

impl PageText for Notice {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        self.texts_mut().into_iter().for_each(edit);
    }
}
