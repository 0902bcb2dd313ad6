//! How a navigator's work ends.

use pelorus_core::{Code, Failure, PageError, Remedy, Stop, StopKind};

/// How the loop came to rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The page has settled on the target.
    Reached,
    /// The task is carried out, with this answer if it asked for one.
    Done(Option<String>),
    /// Only the user can fix things. With their help, the loop can go on.
    Stopped(Need),
    /// Anything else.
    Failed(Failure),
}

/// What the user is needed for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// The reason, and its kind.
    pub stop: Stop,
    /// A name for the reason that programs can rely on.
    pub code: Code,
    /// The placeholders whose values are missing or were refused.
    pub missing: Vec<String>,
}

impl Ending {
    /// The site, the page or the task said no.
    pub fn failed(code: Code, reason: impl Into<String>) -> Self {
        Self::Failed(Failure::new(code, reason.into()))
    }

    pub(crate) fn stopped(kind: StopKind, code: Code, reason: impl Into<String>, missing: Vec<String>) -> Self {
        Self::Stopped(Need { stop: Stop::new(kind, reason), code, missing })
    }

    /// This stop or failure, with that remedy.
    #[must_use]
    pub fn with_remedy(mut self, advice: impl Into<Option<Remedy>>) -> Self {
        if let Self::Stopped(Need { stop: Stop { remedy, .. }, .. }) | Self::Failed(Failure { remedy, .. }) = &mut self
        {
            *remedy = advice.into();
        }
        self
    }

    /// Whether the goal was met.
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Reached | Self::Done(_))
    }
}

impl From<PageError> for Ending {
    fn from(error: PageError) -> Self {
        Self::Failed(error.into())
    }
}

impl From<Failure> for Ending {
    fn from(error: Failure) -> Self {
        Self::Failed(error)
    }
}
