//! How a navigator's work ends.

use pelorus_core::{PageError, PlanError, Stop, StopKind};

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
    pub code: &'static str,
    /// The placeholders whose values are missing or were refused.
    pub missing: Vec<String>,
}

/// Why a URL or task failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// A name for the reason that programs can rely on.
    pub code: &'static str,
    /// What went wrong, and what to do next.
    pub reason: String,
    /// Whether pelorus itself could not do its job.
    pub fault: bool,
}

impl Ending {
    /// The site, the page or the task said no.
    pub fn failed(code: &'static str, reason: impl Into<String>) -> Self {
        Self::Failed(Failure { code, reason: reason.into(), fault: false })
    }

    pub(crate) fn stopped(kind: StopKind, code: &'static str, reason: impl Into<String>, missing: Vec<String>) -> Self {
        Self::Stopped(Need { stop: Stop { reason: reason.into(), kind }, code, missing })
    }

    /// Whether the goal was met.
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Reached | Self::Done(_))
    }
}

impl From<PageError> for Ending {
    fn from(error: PageError) -> Self {
        Self::Failed(Failure { code: error.code(), reason: error.to_string(), fault: error.is_fault() })
    }
}

impl From<PlanError> for Ending {
    fn from(error: PlanError) -> Self {
        Self::Failed(Failure { code: error.code, reason: error.message, fault: true })
    }
}
