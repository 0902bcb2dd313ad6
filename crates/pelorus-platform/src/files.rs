//! Files and folders that only their owner can read: by mode on Unix, and by access control list on Windows.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempDir};

use crate::native::files as native;

/// Who may read a new file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only the user, and the machine's administrators.
    Private,
    /// Whoever the user's new files are open to.
    Usual,
}

/// Makes a file for writing. It is an error if the path is taken.
pub fn create_new(path: &Path, access: Access) -> io::Result<File> {
    match access {
        Access::Private => native::create_private(path),
        Access::Usual => File::create_new(path),
    }
}

/// Makes a file with a random name in `folder`, to be renamed once it is whole. It is removed if it is dropped.
pub fn create_draft(folder: &Path, access: Access) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".pelorus-").make_in(folder, |path| create_new(path, access))
}

/// Makes a private folder, and any that are missing above it. One that exists is left as it is.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    native::create_private_folder(path)
}

/// Makes a private folder with a random name in `parent`. It is removed when it is dropped.
pub fn create_temp_folder(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    native::create_temp_folder(parent, prefix)
}

/// A folder for temporary files that has a short path, on systems that limit the path of a socket.
pub fn short_temp_folder() -> Option<PathBuf> {
    native::short_temp_folder()
}

/// Whether the path names a stream, such as `/dev/stdout`, whatever file that stream is sent to.
pub fn names_stream(path: &Path) -> bool {
    native::names_stream(path)
}
