//! Reading the text files that users write, and writing files that must never be half there.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use pelorus_platform::files::{self, Access};

use crate::{code::Code, failure::Failure};

/// Why a file could not be read or written. Every message names the file.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum FileError {
    #[error("could not read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is larger than the limit of {} KB; check that it is the right file", path.display(), limit / 1024)]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{} is not UTF-8 text; save it as UTF-8", path.display())]
    NotText { path: PathBuf },
    #[error("could not write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

impl FileError {
    /// Whether the file to read does not exist.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Read { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    read_up_to(File::open(path), path, limit)
}

/// Reads a text file of at most `limit` bytes. A byte-order mark selects UTF-8 or UTF-16 and is
/// dropped, and every line ends in LF.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    decode(&read_bytes(path, limit)?, path)
}

/// The same for a stream, which errors call by `name`.
pub fn read_text_from(stream: impl Read, name: &Path, limit: u64) -> Result<String, FileError> {
    decode(&read_up_to(Ok(stream), name, limit)?, name)
}

fn read_up_to(source: io::Result<impl Read>, path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(limit.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|cause| FileError::Read { path: path.to_owned(), cause })?;
    if bytes.len() as u64 > limit {
        return Err(FileError::TooLarge { path: path.to_owned(), limit });
    }
    Ok(bytes)
}

fn decode(bytes: &[u8], path: &Path) -> Result<String, FileError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        (_, _, true) => Err(FileError::NotText { path: path.to_owned() }),
    }
}

/// Replaces a file in one step, for its owner's eyes only. Missing folders are made.
pub fn write_private(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    replace(path, contents, Access::Private)
}

/// Replaces a file in one step, with the usual permissions. Missing folders are made.
pub fn write_atomic(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    replace(path, contents, Access::Usual)
}

fn replace(path: &Path, contents: &[u8], access: Access) -> Result<(), FileError> {
    let write = || -> io::Result<()> {
        // A rename would put a file in the place of a device, or of the log that a stream is sent to.
        if files::names_stream(path) || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return File::options().append(true).open(path)?.write_all(contents);
        }
        // A link stays, and what it points to is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut draft = files::create_draft(folder, access)?;
        draft.as_file_mut().write_all(contents)?;
        draft.as_file().sync_data()?;
        draft.persist(&path)?;
        Ok(())
    };
    write().map_err(|cause| FileError::Write { path: path.to_owned(), cause })
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::new(Code::File, error)
    }
}
