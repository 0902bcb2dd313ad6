//! Why a job could not start, or a command on an open browser could not be done.

use std::path::PathBuf;

use pelorus_browser::LaunchError;
use pelorus_core::{Code, Failure, FileError, InvalidSession, PageError, PlanError, Remedy, SecretError, Term};
use pelorus_navigator::{InvalidPattern, KnowledgeError, Refusal};
use pelorus_plan::{ExtractError, RecipeError};

use crate::browsers::GridError;

/// Why a job could not start, or a command on an open browser could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum Error {
    #[error("{text:?} is not a URL that can be opened: {cause}")]
    Url { text: String, cause: String },
    #[error("{} is not a session file, and is left as it is: {cause}", path.display())]
    Session { path: PathBuf, cause: InvalidSession },
    #[error("the session in {} can't be loaded, and is left as it is: {cause}", path.display())]
    SessionRefused { path: PathBuf, cause: String },
    #[error("the session in {} has no current {lacks}", path.display())]
    NothingToExport { path: PathBuf, lacks: String },
    #[error("the browser is not logged in, so the login in {} stays; log in, or remove that file", path.display())]
    LoggedOut { path: PathBuf },
    #[error("the inbox {0}")]
    Inbox(&'static str),
    #[error("extract needs a model")]
    NoModel,
    #[error(transparent)]
    Pattern(#[from] InvalidPattern),
    #[error(transparent)]
    Secret(#[from] SecretError),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error(transparent)]
    Model(#[from] PlanError),
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error(transparent)]
    Extract(#[from] ExtractError),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Error {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> Code {
        match self {
            Self::Url { .. } | Self::Pattern(_) => Code::InvalidUrl,
            Self::Session { .. } | Self::SessionRefused { .. } => Code::SessionInvalid,
            Self::NothingToExport { .. } => Code::NothingToExport,
            Self::LoggedOut { .. } => Code::NothingToSave,
            Self::Inbox(_) => Code::Config,
            Self::NoModel => Code::NoModel,
            Self::Secret(error) => error.code(),
            Self::Knowledge(_) => Code::KnowledgeInvalid,
            Self::File(_) => Code::File,
            Self::Recipe(RecipeError::NothingToRecord(_)) => Code::RecipeNotWritten,
            Self::Recipe(_) => Code::RecipeInvalid,
            Self::Model(error) => error.code,
            Self::Launch(_) => Code::NoBrowser,
            Self::Grid(_) => Code::Grid,
            Self::Extract(error) => error.code(),
            Self::Refused(refusal) => refusal.code(),
        }
    }

    /// 1 if the page said no, 2 if pelorus could not do its job.
    pub fn exit_code(&self) -> u8 {
        self.code().exit_code()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Secret(error) => error.into(),
            Error::Launch(error) => error.into(),
            Error::Refused(refusal) => refusal.into(),
            Error::Model(failure) | Error::Extract(ExtractError::Model(failure)) => failure,
            Error::Grid(GridError::Unreachable(_)) => {
                Self::new(Code::Grid, error).with_remedy(Remedy::Check(vec![Term::Grid]))
            }
            Error::NoModel => Self::new(error.code(), error).with_remedy(Remedy::NameModel),
            _ => Self::new(error.code(), error),
        }
    }
}

impl From<PageError> for Error {
    fn from(error: PageError) -> Self {
        Self::Refused(error.into())
    }
}
