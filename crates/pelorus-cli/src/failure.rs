//! How a command ends.

use std::{fmt::Display, process::ExitCode};

use pelorus_core::{Code, FileError, PageError, Verdict};

use crate::vocabulary::CommandLineTerms;

/// The exit statuses, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Done = 0,
    /// The site, the page or the task said no.
    Refused = 1,
    /// pelorus could not do its job.
    Fault = 2,
    /// As a shell reports SIGINT.
    Interrupted = 130,
    /// As a shell reports SIGTERM.
    Terminated = 143,
}

impl From<u8> for Exit {
    fn from(status: u8) -> Self {
        match status {
            0 => Self::Done,
            1 => Self::Refused,
            _ => Self::Fault,
        }
    }
}

impl From<&Verdict> for Exit {
    fn from(verdict: &Verdict) -> Self {
        verdict.exit_code().into()
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Any error, as the user is told of it.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub exit: Exit,
    /// A name for the kind of error that programs can rely on.
    pub code: Code,
    pub message: String,
}

impl Failure {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { exit: code.exit_code().into(), code, message: message.to_string() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Code::Usage, message)
    }
}

impl From<pelorus_core::Failure> for Failure {
    fn from(failure: pelorus_core::Failure) -> Self {
        Self::new(failure.code, failure.words(&CommandLineTerms))
    }
}

impl From<pelorus::Error> for Failure {
    fn from(error: pelorus::Error) -> Self {
        pelorus_core::Failure::from(error).into()
    }
}

impl From<PageError> for Failure {
    fn from(error: PageError) -> Self {
        pelorus_core::Failure::from(error).into()
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        pelorus_core::Failure::from(error).into()
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::usage(error.to_string().trim_start_matches("error: ").trim_end())
    }
}
