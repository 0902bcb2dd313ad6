//! Looks for a browser on the machine.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::LaunchError;

/// These start several times faster than a full browser, and can't show a window.
const HEADLESS_SHELLS: &[&str] = &["chromium-headless-shell", "chrome-headless-shell", "headless_shell"];
const FULL_BROWSERS: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

/// The browser to use: from `PATH` or from Playwright's downloads, a headless shell first unless `headed`.
pub fn find_browser(headed: bool) -> Result<PathBuf, LaunchError> {
    let kinds: &[&[&str]] = if headed { &[FULL_BROWSERS] } else { &[HEADLESS_SHELLS, FULL_BROWSERS] };
    let on_path = |names: &[&str]| names.iter().find_map(|name| which::which(name).ok());
    kinds.iter().find_map(|names| on_path(names).or_else(|| from_playwright(names))).ok_or(LaunchError::NotFound)
}

/// Whether this program can't show a window.
pub(super) fn is_headless_shell(program: &Path) -> bool {
    HEADLESS_SHELLS.iter().any(|name| program.ends_with(name))
}

/// Playwright keeps each browser in `ms-playwright/<kind>-<build>/<platform>/`.
fn from_playwright(names: &[&str]) -> Option<PathBuf> {
    let home = env::home_dir()?;
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let caches = [".cache", "Library/Caches"].map(|cache| home.join(cache).join("ms-playwright"));
    let platforms = caches.into_iter().flat_map(entries).flat_map(entries);
    platforms
        .flat_map(|folder| names.iter().map(move |name| folder.join(name)))
        .filter(|program| program.is_file())
        .max()
}
