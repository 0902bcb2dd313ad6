//! A throwaway profile folder, and the clearing of those that killed runs left behind.

use std::{
    env,
    fs::{self, File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
};

use tempfile::TempDir;

use super::LaunchError;

const PREFIX: &str = "pelorus-profile-";
/// Written once the folder is locked, so that a folder still being made is never taken for stale.
const MARKER: &str = "locked";

/// A private folder that is locked while in use, and removed when dropped.
pub(super) struct Profile {
    folder: TempDir,
    _lock: File,
}

impl Profile {
    pub fn create() -> Result<Self, LaunchError> {
        let create = || -> io::Result<Self> {
            let folder =
                tempfile::Builder::new().prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir()?;
            let lock = File::open(folder.path())?;
            lock.lock()?;
            fs::write(folder.path().join(MARKER), "in use while a process holds the folder's lock\n")?;
            Ok(Self { folder, _lock: lock })
        };
        create().map_err(|cause| LaunchError::Profile { folder: env::temp_dir(), cause })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the profiles that no process holds.
pub(super) fn clear_stale() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_profile = entry.file_name().to_string_lossy().starts_with(PREFIX) && path.join(MARKER).exists();
        if is_profile && File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok()) {
            fs::remove_dir_all(&path).ok();
        }
    }
}
