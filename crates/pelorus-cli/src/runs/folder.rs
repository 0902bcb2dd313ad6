//! The `.pelorus` folder: private, ignored by git, and kept from growing.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use pelorus_platform::files::{self, Access, create_private_folder};

const OWN_FOLDER: &str = ".pelorus";
/// A run holds a lock on this file for as long as it goes.
const LOCK_FILE: &str = ".lock";
const KEPT_RUNS: usize = 50;
/// A run's name starts with its time in UTC, so names sort by age.
const NAME_FORMAT: &str = "%Y%m%dT%H%M%S%.3fZ";

pub fn runs_folder() -> PathBuf {
    Path::new(OWN_FOLDER).join("runs")
}

pub fn downloads_folder() -> PathBuf {
    Path::new(OWN_FOLDER).join("downloads")
}

/// `.pelorus` in the working folder, made if it is missing.
pub fn own_folder() -> io::Result<PathBuf> {
    let folder = PathBuf::from(OWN_FOLDER);
    create_private_folder(&folder)?;
    let ignore = folder.join(".gitignore");
    if ignore.symlink_metadata().is_err() {
        fs::write(ignore, "*\n")?;
    }
    Ok(folder)
}

/// The browser makes `.pelorus` for its first download, without the file that keeps it out of git.
pub fn ignore_downloads() {
    if downloads_folder().exists() {
        drop(own_folder());
    }
}

/// Makes the folder of a new run, and removes the oldest ones that have ended. The run lasts while the file is open.
pub fn new_run(started: Timestamp) -> io::Result<(PathBuf, File)> {
    own_folder()?;
    let run = runs_folder().join(format!("{}-{}", started.strftime(NAME_FORMAT), std::process::id()));
    create_private_folder(&run)?;
    let lock = files::create_new(&run.join(LOCK_FILE), Access::Private)?;
    // A file system that has no locks can still keep a log.
    drop(lock.try_lock());
    let is_going = |run: &PathBuf| {
        File::open(run.join(LOCK_FILE))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    };
    for old in newest_first().into_iter().skip(KEPT_RUNS).filter(|run| !is_going(run)) {
        // Another job may be pruning too.
        drop(fs::remove_dir_all(old));
    }
    Ok((run, lock))
}

/// The runs that pelorus named itself. One that the user has renamed is theirs to keep.
pub fn newest_first() -> Vec<PathBuf> {
    let is_run = |name: &str| {
        name.split_once('-').is_some_and(|(time, process)| {
            process.parse::<u32>().is_ok() && jiff::civil::DateTime::strptime(NAME_FORMAT, time).is_ok()
        })
    };
    let entries = fs::read_dir(runs_folder()).into_iter().flatten().flatten();
    let mut runs: Vec<_> =
        entries.filter(|run| run.file_name().to_str().is_some_and(is_run)).map(|run| run.path()).collect();
    runs.sort_unstable_by(|first, second| second.cmp(first));
    runs
}
