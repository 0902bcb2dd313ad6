//! What can be told of a browser's program without running it.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

/// These start several times faster than a full browser, and can't show a window.
pub(super) const HEADLESS_SHELLS: &[&str] = &["chromium-headless-shell", "chrome-headless-shell", "headless_shell"];
/// Enough for all of the script that Ubuntu installs as `chromium-browser`.
const LONGEST_WRAPPER: u64 = 8 << 10;

pub(super) struct Program {
    pub path: PathBuf,
    /// A snap has a `/tmp` and a home folder of its own.
    pub is_snap: bool,
}

impl Program {
    pub fn at(path: PathBuf) -> Self {
        Self { is_snap: which::which(&path).is_ok_and(|file| is_snap(&file)), path }
    }
}

pub(super) fn is_headless_shell(program: &Path) -> bool {
    program.file_stem().is_some_and(|stem| HEADLESS_SHELLS.iter().any(|name| stem == *name))
}

/// A snap's command is a link to `snap`, or a script that runs such a link.
fn is_snap(file: &Path) -> bool {
    if file.canonicalize().is_ok_and(|real| real.ends_with("snap")) {
        return true;
    }
    let mut start = Vec::new();
    File::open(file).and_then(|file| file.take(LONGEST_WRAPPER).read_to_end(&mut start)).ok();
    start.starts_with(b"#!") && memchr::memmem::find(&start, b"/snap/bin/").is_some()
}
