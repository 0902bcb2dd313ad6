//! The `.pelorus` folder: private, ignored by git, and kept from growing.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use pelorus_platform::files::create_private_folder;

const OWN_FOLDER: &str = ".pelorus";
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

/// Makes the folder of a new run, and removes the oldest ones.
pub fn new_run(started: Timestamp) -> io::Result<PathBuf> {
    own_folder()?;
    let run = runs_folder().join(format!("{}-{}", started.strftime(NAME_FORMAT), std::process::id()));
    create_private_folder(&run)?;
    for old in newest_first().into_iter().skip(KEPT_RUNS) {
        // Another job may be pruning too.
        drop(fs::remove_dir_all(old));
    }
    Ok(run)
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
