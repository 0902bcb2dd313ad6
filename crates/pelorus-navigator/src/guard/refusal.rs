//! Why an action was not done.

use std::path::PathBuf;

use pelorus_core::{ActError, Code, Failure, PageError, Remedy, Term};

/// Why an action was not done: a guard forbade it, or the page did not take it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum Refusal {
    #[error("this login did not get in, and is not submitted again unchanged, since retries lock accounts")]
    Unchanged,
    #[error("two logins did not get in, and no more are submitted in this browser, since retries lock accounts")]
    TooManyTries,
    #[error("only a password or code that the user supplied may be entered; write its placeholder")]
    Guess,
    #[error("this password field is not part of a login that stands in the way, so it is left alone")]
    NoSignIn,
    #[error("only http and https addresses may be opened, and {0:?} is not one")]
    NotWeb(String),
    #[error("{origin} is outside the target")]
    ForeignHost { origin: String, host: String },
    #[error("{0:?} is not a file that the user named")]
    UnnamedFile(PathBuf),
    #[error(transparent)]
    Act(#[from] ActError),
}

impl Refusal {
    /// A name for the kind of refusal that programs can rely on.
    pub fn code(&self) -> Code {
        match self {
            Self::Unchanged => Code::SignInUnchanged,
            Self::TooManyTries => Code::SignInLimit,
            Self::Guess => Code::PasswordNotSupplied,
            Self::NoSignIn => Code::NotASignIn,
            Self::NotWeb(_) => Code::UrlNotAllowed,
            Self::ForeignHost { .. } => Code::HostNotAllowed,
            Self::UnnamedFile(_) => Code::FileNotAllowed,
            Self::Act(error) => error.code(),
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let remedy = match &refusal {
            Refusal::Act(error) => return error.clone().into(),
            Refusal::ForeignHost { host, .. } => Some(Remedy::Allow(Term::AllowHost, Some(host.clone()))),
            Refusal::UnnamedFile(_) => Some(Remedy::Allow(Term::AllowFile, None)),
            _ => None,
        };
        Self::new(refusal.code(), refusal).with_remedy(remedy)
    }
}

impl From<PageError> for Refusal {
    fn from(error: PageError) -> Self {
        Self::Act(error.into())
    }
}
