//! Why a kept-open browser could not be reached.

use std::{io, time::Duration};

use pelorus::Failure;
use pelorus_core::Code;
use pelorus_platform::socket::AddressError;

#[derive(Debug, thiserror::Error)]
pub enum KeptError {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error("could not find the pelorus program, to keep a browser open with: {0}")]
    NoProgram(io::Error),
    #[error("could not use the working folder: {0}")]
    Folder(io::Error),
    #[error("the kept-open browser died before it answered; run the command again to start a new one")]
    Gone,
    #[error(
        "the kept-open browser does not take the command, as if another version of pelorus had opened it; run `pelorus close` first"
    )]
    Refused,
    #[error(
        "the kept-open browser has not answered in {0:?}: it is busy with other commands, or stopped; allow more with --timeout, or run `pelorus close`"
    )]
    Silent(Duration),
    #[error("`keep` is only for pelorus itself to start ({0}); use `open URL`")]
    NoSocket(io::Error),
}

impl From<KeptError> for Failure {
    fn from(error: KeptError) -> Self {
        Self::new(Code::KeptBrowser, error)
    }
}
