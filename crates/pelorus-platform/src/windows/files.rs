use std::{
    io,
    path::{self, Path, PathBuf},
};

use tempfile::TempDir;

use super::calls;
pub use super::calls::create_private_file as create_private;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let path = path::absolute(path)?;
    let missing: Vec<_> = path.ancestors().take_while(|folder| !folder.is_dir()).collect();
    for folder in missing.into_iter().rev() {
        // Another process may be making it too.
        calls::create_private_folder(folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
    }
    Ok(())
}

/// Each user has a private folder for temporary files, whose access the new one inherits.
pub fn create_temp_folder(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).tempdir_in(parent)
}

pub fn short_temp_folder() -> Option<PathBuf> {
    None
}

/// Devices such as `NUL`, and pipes, have an absolute path of this form.
pub fn names_stream(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| path.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
}
