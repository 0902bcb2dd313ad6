//! A profile that the user has named, and that lasts between runs.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{self, Path, PathBuf},
};

use pelorus_platform::files;

use super::error::LaunchError;

/// It is locked while in use: the headless shell takes no lock of its own, and two browsers would spoil its databases.
pub(super) struct LastingProfile {
    pub path: PathBuf,
    _lock: File,
}

impl LastingProfile {
    pub fn open(folder: &Path) -> Result<Self, LaunchError> {
        let failed = |cause| LaunchError::LastingProfile { folder: folder.to_owned(), cause };
        let (path, lock) = prepare(folder).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(LaunchError::ProfileInUse(folder.to_owned())),
            Err(TryLockError::Error(cause)) => Err(failed(cause)),
        }
    }
}

fn prepare(folder: &Path) -> io::Result<(PathBuf, File)> {
    let path = path::absolute(folder)?;
    if !path.exists() {
        files::create_private_folder(&path)?;
        // It will hold logins.
        fs::write(path.join(".gitignore"), "*\n")?;
    }
    let lock = File::create(path.join("pelorus.lock"))?;
    Ok((path, lock))
}
