//! Why a measurement could not be taken.

use std::io;
use std::path::{Path, PathBuf};

use pelorus_testkit::Output;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a command failed: {0}")]
    Command(Box<Output>),
    /// A tool answered, but not with what had to be there. Its time would mean nothing.
    #[error("{0}")]
    Wrong(String),
    #[error("name {0}")]
    NoInput(&'static str),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error(transparent)]
    TextFile(#[from] pelorus_core::FileError),
    #[error(transparent)]
    Library(#[from] pelorus::Error),
    #[error("unreadable JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Regex(#[from] regex::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// For `map_err`: names the file that an error is about.
    pub fn in_file<E: Into<Box<dyn std::error::Error + Send + Sync>>>(path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause: cause.into() }
    }
}

/// Passes on the output of a command that exited 0.
pub fn succeeded(output: Output) -> Result<Output> {
    if output.code == Some(0) { Ok(output) } else { Err(Error::Command(Box::new(output))) }
}

/// Fails with [`Error::Wrong`] unless `holds`.
pub fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Wrong(complaint())) }
}
