//! How a command ends.

use std::{fmt::Display, process::ExitCode};

use pelorus::{Code, Failure, Verdict};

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

impl From<&Failure> for Exit {
    fn from(failure: &Failure) -> Self {
        match failure.code {
            Code::Interrupted => Self::Interrupted,
            Code::Terminated => Self::Terminated,
            code => code.exit_code().into(),
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// A command that is not valid. clap's own `error: ` is dropped, since the printer adds one.
pub fn usage(message: impl Display) -> Failure {
    Failure::new(Code::Usage, message.to_string().trim_start_matches("error: ").trim_end())
}
