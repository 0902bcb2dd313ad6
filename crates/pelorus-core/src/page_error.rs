//! Why a page could not do what was asked.

use pelorus_aria::Ref;

use crate::Dialog;

/// A refusal by the page, or a fault of the browser.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum PageError {
    #[error("{0} is not on the page any more, or never was; take a snapshot and use a ref from it")]
    StaleRef(Ref),
    #[error("{target} is covered by {cover}; close or move that first")]
    Covered { target: Ref, cover: String },
    #[error("{0} is disabled; do what the page needs to enable it first")]
    Disabled(Ref),
    #[error("{0} is read-only; its value can't be changed here")]
    ReadOnly(Ref),
    #[error("{0} is inert, as behind a modal dialog; close that first")]
    Inert(Ref),
    #[error("{0} is not visible; open whatever holds it first")]
    Hidden(Ref),
    #[error("{0} does not hold still; try again when it has stopped")]
    Moving(Ref),
    /// The action does not suit the element or its arguments.
    #[error("{0}")]
    Unsuitable(String),
    /// The action was done, and the page did not take it.
    #[error("{0}")]
    NotTaken(String),
    #[error("{0} is open and blocks the page; answer it with `dialog accept` or `dialog dismiss`")]
    DialogOpen(Dialog),
    #[error("could not load {url}: {cause}")]
    Navigation { url: String, cause: String },
    #[error("the session can't be loaded: {0}")]
    Session(String),
    #[error("the script failed: {0}")]
    Script(String),
    #[error("the page has more than {limit} elements; read a part of it with --scope")]
    TooLarge { limit: usize },
    #[error("timed out waiting for {0}")]
    Timeout(String),
    #[error("the page does not respond; a script in it may be looping")]
    Unresponsive,
    #[error("the tab has closed")]
    TabClosed,
    #[error("the page crashed; open it again")]
    Crashed,
    #[error("the browser has gone; run the command again to start a new one")]
    BrowserGone,
    #[error("the browser refused {method}: {message}")]
    Protocol { method: String, message: String },
}

impl PageError {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::StaleRef(_) => "stale-ref",
            Self::Covered { .. } => "covered",
            Self::Disabled(_) => "disabled",
            Self::ReadOnly(_) => "read-only",
            Self::Inert(_) => "inert",
            Self::Hidden(_) => "not-visible",
            Self::Moving(_) => "moving",
            Self::Unsuitable(_) => "unsuitable",
            Self::NotTaken(_) => "not-taken",
            Self::DialogOpen(_) => "dialog-open",
            Self::Navigation { .. } => "navigation-failed",
            Self::Session(_) => "session-refused",
            Self::Script(_) => "script-failed",
            Self::TooLarge { .. } => "page-too-large",
            Self::Timeout(_) => "timeout",
            Self::Unresponsive => "unresponsive",
            Self::TabClosed => "tab-closed",
            Self::Crashed => "page-crashed",
            Self::BrowserGone => "browser-gone",
            Self::Protocol { .. } => "browser-protocol",
        }
    }

    /// The parts that may have come from the page.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Navigation { url, cause } => vec![url, cause],
            Self::Covered { cover: text, .. }
            | Self::DialogOpen(Dialog { message: text, .. })
            | Self::Unsuitable(text)
            | Self::NotTaken(text)
            | Self::Script(text)
            | Self::Timeout(text) => vec![text],
            _ => Vec::new(),
        }
    }

    /// Whether pelorus could not do its job (exit 2), as against the page saying no (exit 1).
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Session(_) | Self::BrowserGone | Self::Protocol { .. })
    }
}
