//! Why an action was not done.

use std::path::PathBuf;

use pelorus_core::{ActError, PageError};

/// Why an action was not done: a guard forbade it, or the page did not take it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum Refusal {
    #[error("this sign-in did not get in, and is not submitted again unchanged, since retries lock accounts")]
    Unchanged,
    #[error("two sign-ins did not get in, and no more are submitted in this browser, since retries lock accounts")]
    TooManyTries,
    #[error("only a password or code that the user supplied may be entered; write its placeholder")]
    Guess,
    #[error("this password field is not part of a sign-in that stands in the way, so it is left alone")]
    NoSignIn,
    #[error("only http and https addresses may be opened, and {0:?} is not one")]
    NotWeb(String),
    #[error("{origin} is outside the target; if it may be opened, pass --allow-host {host}")]
    ForeignHost { origin: String, host: String },
    #[error("{0:?} is not a file that the user named; if it may be uploaded, pass it with --allow-file")]
    UnnamedFile(PathBuf),
    #[error(transparent)]
    Act(#[from] ActError),
}

impl Refusal {
    /// A name for the kind of refusal that programs can rely on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unchanged => "sign-in-unchanged",
            Self::TooManyTries => "sign-in-limit",
            Self::Guess => "password-not-supplied",
            Self::NoSignIn => "not-a-sign-in",
            Self::NotWeb(_) => "url-not-allowed",
            Self::ForeignHost { .. } => "host-not-allowed",
            Self::UnnamedFile(_) => "file-not-allowed",
            Self::Act(error) => error.code(),
        }
    }

    /// Whether pelorus could not do its job (exit 2), as against the page saying no (exit 1).
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Act(error) if error.is_fault())
    }
}

impl From<PageError> for Refusal {
    fn from(error: PageError) -> Self {
        Self::Act(error.into())
    }
}
