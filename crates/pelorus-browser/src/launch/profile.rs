//! A browser's throwaway folders, and the clearing of those that killed runs left behind.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use pelorus_platform::files;
use tempfile::TempDir;

use super::error::LaunchError;

const PREFIX: &str = "pelorus-profile-";
/// The file that a folder's user holds locked. It gets this name only then, so a new folder is never taken for stale.
const LOCK: &str = "in-use";
/// Chromium makes a socket under `TMPDIR`, and a socket's whole path must fit in about 100 bytes.
const LONGEST_TEMP_PATH: usize = 55;

pub(super) struct Profile {
    folder: LockedFolder,
    /// For the browser's temporary files, if the path of `folder` is too long for them.
    short_folder: Option<LockedFolder>,
}

impl Profile {
    pub fn create() -> Result<Self, LaunchError> {
        Self::create_in(env::temp_dir())
    }

    /// A snap has a `/tmp` of its own, from which pelorus could not remove a profile.
    pub fn create_for_snap() -> Result<Self, LaunchError> {
        let folder = env::home_dir().unwrap_or_default().join("snap/chromium/common");
        match files::create_private_folder(&folder) {
            Ok(()) => Self::create_in(folder),
            Err(cause) => Err(LaunchError::Profile { folder, cause }),
        }
    }

    fn create_in(parent: PathBuf) -> Result<Self, LaunchError> {
        let folder = LockedFolder::create(&parent).map_err(|cause| LaunchError::Profile { folder: parent, cause })?;
        let mut short_folder = None;
        if folder.path().as_os_str().len() > LONGEST_TEMP_PATH {
            // The headless shell makes no socket, and so can do without.
            short_folder = files::short_temp_folder().and_then(|parent| LockedFolder::create(&parent).ok());
        }
        Ok(Self { folder, short_folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn temp_path(&self) -> &Path {
        self.short_folder.as_ref().unwrap_or(&self.folder).path()
    }

    /// Removes the folders beside its own that no process holds.
    pub fn clear_stale(&self) {
        let parents = self.short_folder.iter().chain([&self.folder]).filter_map(|folder| folder.path().parent());
        for entry in parents.flat_map(fs::read_dir).flatten().flatten() {
            let is_free = || File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_free() {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }
}

/// A private folder that is locked while in use, and removed when dropped.
struct LockedFolder {
    // First, since Windows may not remove a folder while a file in it is open.
    _lock: File,
    folder: TempDir,
}

impl LockedFolder {
    fn create(parent: &Path) -> io::Result<Self> {
        let folder = files::create_temp_folder(parent, PREFIX)?;
        let draft = folder.path().join("new");
        let mut lock = File::create_new(&draft)?;
        lock.lock()?;
        // A full disk is better found here than by a browser that fails without a word.
        lock.write_all(b"in use while a process holds the lock on this file\n")?;
        fs::rename(draft, folder.path().join(LOCK))?;
        Ok(Self { _lock: lock, folder })
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }
}
