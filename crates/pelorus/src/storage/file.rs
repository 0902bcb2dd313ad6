//! The session file on disk.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path},
};

use pelorus_core::{FileError, StorageState, read_text, write_private};

use crate::{error::Error, settings::Settings};

const LARGEST_FILE: u64 = 64 << 20;

/// The session in the file. There is none if the file is missing, or empty as `mktemp` leaves it.
pub(crate) fn read(path: &Path) -> Result<Option<StorageState>, Error> {
    match read_existing(path) {
        Err(Error::File(error)) if error.is_not_found() => Ok(None),
        read => read,
    }
}

/// The same for a file that must be there.
pub(crate) fn read_existing(path: &Path) -> Result<Option<StorageState>, Error> {
    let text = read_text(path, LARGEST_FILE)?;
    let state = (!text.trim().is_empty()).then(|| StorageState::parse(&text));
    state.transpose().map_err(|cause| Error::Session { path: path.to_owned(), cause })
}

/// The same for a path that may be a stream, such as `/dev/stdout`, or a file that is about to be replaced anyway.
pub(crate) fn read_if_usable(path: &Path) -> Option<StorageState> {
    if path.is_file() { read(path).ok().flatten() } else { None }
}

/// Replaces the file, and gives what it now holds: `state`, with the keys of `old` that pelorus does not know.
pub(crate) fn write(
    path: &Path,
    mut state: StorageState,
    old: Option<&StorageState>,
) -> Result<StorageState, FileError> {
    let unwritten = |cause| FileError::Write { path: path.to_owned(), cause };
    if let Some(old) = old {
        state.inherit_unknown_keys(old);
        state.add_passkeys_of(old);
    }
    let text = state.to_json().map_err(|error| unwritten(error.into()))?;
    if text.len() as u64 >= LARGEST_FILE {
        return Err(FileError::TooLarge { path: path.to_owned(), limit: LARGEST_FILE });
    }
    if path::absolute(path).ok() == path::absolute(Settings::DEFAULT_SESSION).ok() {
        ignore_in_git(path).map_err(unwritten)?;
    }
    write_private(path, format!("{text}\n").as_bytes())?;
    Ok(state)
}

/// A user who names no path does not expect a secret to turn up in `git status`.
fn ignore_in_git(path: &Path) -> io::Result<()> {
    let rules = path.with_file_name(".gitignore");
    let rule = format!("/{}", path.file_name().unwrap_or_default().display());
    let addition = match fs::read_to_string(&rules) {
        Ok(text) if text.lines().any(|line| line.trim() == rule) => return Ok(()),
        Ok(_) => format!("\n{rule}\n"),
        Err(_) => format!("/.gitignore\n{rule}\n"),
    };
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::options().append(true).create(true).open(rules)?.write_all(addition.as_bytes())
}
