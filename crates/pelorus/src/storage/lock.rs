//! Lets runs that share a session file take turns with it.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{self, Path, PathBuf},
    time::Duration,
};

use same_file::Handle;

const BETWEEN_TRIES: Duration = Duration::from_millis(25);

/// A lock on a file beside the session's, which can't hold one itself because it is replaced whole.
/// The system frees it if its process dies.
pub(super) struct SessionLock {
    path: PathBuf,
    _file: Handle,
}

impl SessionLock {
    /// Waits for its turn, and calls `on_wait` once if it has to.
    pub async fn take(session: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let session = fs::canonicalize(session).or_else(|_| path::absolute(session))?;
        let path = session.with_file_name(format!(".{}.lock", session.file_name().unwrap_or_default().display()));
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let mut on_wait = Some(on_wait);
        loop {
            let file = File::options().append(true).create(true).open(&path)?;
            match file.try_lock() {
                Ok(()) => {
                    // The last holder may have removed the file since it was opened here.
                    let file = Handle::from_file(file)?;
                    if Handle::from_path(&path).is_ok_and(|in_place| in_place == file) {
                        return Ok(Self { path, _file: file });
                    }
                }
                Err(TryLockError::WouldBlock) => {
                    if let Some(tell) = on_wait.take() {
                        tell();
                    }
                    tokio::time::sleep(BETWEEN_TRIES).await;
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

impl Drop for SessionLock {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.path));
    }
}
