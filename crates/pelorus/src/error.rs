//! Why a job could not start, or a command on an open browser could not be done.

use std::path::PathBuf;

use pelorus_browser::LaunchError;
use pelorus_core::{FileError, InvalidSession, PageError, PlanError, SecretError};
use pelorus_navigator::{InvalidPattern, KnowledgeError, Refusal};
use pelorus_plan::{ExtractError, RecipeError};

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
    #[error("extract needs a model; name one with --model")]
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
    Extract(#[from] ExtractError),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Error {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Url { .. } | Self::Pattern(_) => "invalid-url",
            Self::Session { .. } | Self::SessionRefused { .. } => "session-invalid",
            Self::NoModel => "no-model",
            Self::Secret(error) => error.code(),
            Self::Knowledge(_) => "knowledge-invalid",
            Self::File(_) => "file",
            Self::Recipe(_) => "recipe-invalid",
            Self::Model(error) => error.code,
            Self::Launch(_) => "no-browser",
            Self::Extract(error) => error.code(),
            Self::Refused(refusal) => refusal.code(),
        }
    }

    /// 1 if the page said no, 2 if pelorus could not do its job.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Extract(error) if !error.is_fault() => 1,
            Self::Refused(refusal) if !refusal.is_fault() => 1,
            _ => 2,
        }
    }
}

impl From<PageError> for Error {
    fn from(error: PageError) -> Self {
        Self::Refused(error.into())
    }
}
