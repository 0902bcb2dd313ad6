//! Why a page could not do what was asked.

use pelorus_aria::Ref;

use crate::{Code, Dialog, Failure, NetError, Remedy};

/// A refusal by the page, or a fault of the browser.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum PageError {
    #[error("{0} is not on the page any more, or never was")]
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
    #[error(
        "{0} lies outside the window, and no scrolling brings it in; unless it is in a closed drawer or slide, \
        no user can reach it either"
    )]
    OffScreen(Ref),
    #[error("{0} does not hold still; try again when it has stopped")]
    Moving(Ref),
    /// The action does not suit the element or its arguments.
    #[error("{0}")]
    Unsuitable(String),
    /// The action was done, and the page did not take it.
    #[error("{0}")]
    NotTaken(String),
    #[error("{0} is open and blocks the page")]
    DialogOpen(Dialog),
    #[error("could not load {url}: {cause}")]
    Navigation { url: String, cause: NetError },
    #[error("the session can't be loaded: {0}")]
    Session(String),
    #[error("the script failed: {0}")]
    Script(String),
    #[error("the page has more than {limit} elements")]
    TooLarge { limit: usize },
    #[error("the page nests more than {limit} elements")]
    TooDeep { limit: usize },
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
    pub fn code(&self) -> Code {
        match self {
            Self::StaleRef(_) => Code::StaleRef,
            Self::Covered { .. } => Code::Covered,
            Self::Disabled(_) => Code::Disabled,
            Self::ReadOnly(_) => Code::ReadOnly,
            Self::Inert(_) => Code::Inert,
            Self::Hidden(_) | Self::OffScreen(_) => Code::NotVisible,
            Self::Moving(_) => Code::Moving,
            Self::Unsuitable(_) | Self::TooDeep { .. } => Code::Unsuitable,
            Self::NotTaken(_) => Code::NotTaken,
            Self::DialogOpen(_) => Code::DialogOpen,
            Self::Navigation { cause: NetError::Download, .. } => Code::NoPage,
            Self::Navigation { .. } => Code::NavigationFailed,
            Self::Session(_) => Code::SessionRefused,
            Self::Script(_) => Code::ScriptFailed,
            Self::TooLarge { .. } => Code::PageTooLarge,
            Self::Timeout(_) => Code::Timeout,
            Self::Unresponsive => Code::Unresponsive,
            Self::TabClosed => Code::TabClosed,
            Self::Crashed => Code::PageCrashed,
            Self::BrowserGone => Code::BrowserGone,
            Self::Protocol { .. } => Code::BrowserProtocol,
        }
    }

    /// The parts that may have come from the page.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Navigation { url: text, .. }
            | Self::Covered { cover: text, .. }
            | Self::DialogOpen(Dialog { message: text, .. })
            | Self::Unsuitable(text)
            | Self::NotTaken(text)
            | Self::Script(text)
            | Self::Timeout(text) => vec![text],
            _ => Vec::new(),
        }
    }

    /// What to do next, where that takes a setting or a command.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::StaleRef(_) => Some(Remedy::TakeSnapshot),
            Self::DialogOpen(_) => Some(Remedy::AnswerDialog),
            Self::TooLarge { .. } | Self::TooDeep { .. } => Some(Remedy::ReadPart),
            Self::Navigation { cause, .. } => cause.remedy(),
            _ => None,
        }
    }
}

impl From<PageError> for Failure {
    fn from(error: PageError) -> Self {
        Self::new(error.code(), &error).with_remedy(error.remedy())
    }
}
