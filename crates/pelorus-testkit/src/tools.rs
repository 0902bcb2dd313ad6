//! Where `scripts/setup` puts the outside programs that tests and benchmarks use.

use std::env;
use std::path::{Path, PathBuf};

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("a crate inside the workspace")
}

/// A path under the repository that `scripts/setup` creates, such as `node_modules/playwright-core`.
///
/// A Node script kept anywhere in the repository can import the npm packages by name.
#[track_caller]
pub fn installed(path: &str) -> PathBuf {
    let path = repository().join(path);
    assert!(path.exists(), "{} is missing; run scripts/setup", path.display());
    path
}

/// The Python that has Django.
#[track_caller]
pub fn python() -> PathBuf {
    installed(".tools/venv/bin/python")
}

/// The browser for peers and second browsers: `PELORUS_BROWSER`, or else the headless shell.
#[track_caller]
pub fn browser() -> PathBuf {
    let named = env::var_os("PELORUS_BROWSER").map(PathBuf::from);
    let found = || ["chromium-headless-shell", "chromium"].into_iter().find_map(|name| which::which(name).ok());
    named.or_else(found).expect("a Chromium on PATH; run scripts/setup")
}
