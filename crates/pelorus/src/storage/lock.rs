//! Lets runs that share a session file take turns with it.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{self, Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use same_file::Handle;
use tokio::task::JoinHandle;

const BETWEEN_TRIES: Duration = Duration::from_millis(25);
/// How often the holder shows that it is at work, by the file's time.
const PULSE: Duration = Duration::from_millis(500);

/// A lock on a file beside the session's, which can't hold one itself because it is replaced whole.
/// The system frees it if its process dies.
pub(super) struct SessionLock {
    path: PathBuf,
    _file: Handle,
    pulse: JoinHandle<()>,
}

impl SessionLock {
    /// Waits for its turn, and calls `on_wait` once if it has to. It gives up with `TimedOut` on a holder that has
    /// been stopped for as long as `patience`.
    pub async fn take(session: &Path, patience: Duration, on_wait: impl FnOnce()) -> io::Result<Self> {
        let session = fs::canonicalize(session).or_else(|_| path::absolute(session))?;
        let path = session.with_file_name(format!(".{}.lock", session.file_name().unwrap_or_default().display()));
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let mut on_wait = Some(on_wait);
        let (mut last_pulse, mut last_news) = (None, Instant::now());
        loop {
            let file = open(&path, true)?;
            match file.try_lock() {
                Ok(()) => {
                    // The last holder may have removed the file since it was opened here.
                    let file = Handle::from_file(file)?;
                    if Handle::from_path(&path).is_ok_and(|in_place| in_place == file) {
                        return Ok(Self { pulse: tokio::spawn(pulse(path.clone())), path, _file: file });
                    }
                }
                Err(TryLockError::WouldBlock) => {
                    if let Some(tell) = on_wait.take() {
                        tell();
                    }
                    let pulse = file.metadata()?.modified().ok();
                    if pulse != std::mem::replace(&mut last_pulse, pulse) {
                        last_news = Instant::now();
                    } else if last_news.elapsed() > patience.saturating_add(4 * PULSE) {
                        return Err(io::ErrorKind::TimedOut.into());
                    }
                    tokio::time::sleep(BETWEEN_TRIES).await;
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

fn open(path: &Path, may_create: bool) -> io::Result<File> {
    File::options().write(true).create(may_create).truncate(false).open(path)
}

async fn pulse(path: PathBuf) {
    while open(&path, false).and_then(|file| file.set_modified(SystemTime::now())).is_ok() {
        tokio::time::sleep(PULSE).await;
    }
}

impl Drop for SessionLock {
    fn drop(&mut self) {
        self.pulse.abort();
        drop(fs::remove_file(&self.path));
    }
}
