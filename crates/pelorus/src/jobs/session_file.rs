//! The session file on disk.

use std::path::Path;

use pelorus_core::{FileError, PageError, StorageState, read_text, write_private};

use crate::Error;

const LARGEST_FILE: u64 = 64 << 20;

/// The session in the file. There is none if the file is missing, or empty as `mktemp` leaves it.
pub(super) fn read(path: Option<&Path>) -> Result<Option<StorageState>, Error> {
    let Some(path) = path else { return Ok(None) };
    match read_text(path, LARGEST_FILE) {
        Ok(text) if text.trim().is_empty() => Ok(None),
        Ok(text) => {
            StorageState::parse(&text).map(Some).map_err(|cause| Error::Session { path: path.to_owned(), cause })
        }
        Err(error) if error.is_not_found() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// The error of loading that session into a browser, with the file's name if the file is at fault.
pub(super) fn blame(path: Option<&Path>, error: PageError) -> Error {
    match (path, error) {
        (Some(path), PageError::Session(cause)) => Error::SessionRefused { path: path.to_owned(), cause },
        (_, error) => error.into(),
    }
}

pub(super) fn write(path: &Path, state: &StorageState) -> Result<(), FileError> {
    let text = serde_json::to_string_pretty(state)
        .map_err(|error| FileError::Write { path: path.to_owned(), cause: error.into() })?;
    if text.len() as u64 >= LARGEST_FILE {
        return Err(FileError::TooLarge { path: path.to_owned(), limit: LARGEST_FILE });
    }
    write_private(path, format!("{text}\n").as_bytes())
}
