//! Looks for browsers on the machine.

use std::{collections::HashSet, path::PathBuf};

use pelorus_platform::system;

use super::{
    downloads,
    program::{HEADLESS_SHELLS, Program},
};

/// Names on `PATH`, or paths inside a download or a folder of applications.
pub(super) const FULL_BROWSERS: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    "microsoft-edge",
    "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
    "Google Chrome.app/Contents/MacOS/Google Chrome",
    "Chromium.app/Contents/MacOS/Chromium",
    "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
];

/// The browsers to try, the best first: headless shells unless `headed`, then full browsers, then snaps. Most runs
/// take the first, so the others are looked for only when they are asked for.
pub(super) fn candidates(headed: bool) -> Box<dyn Iterator<Item = Program> + Send> {
    let kinds: &[&[&str]] = if headed { &[FULL_BROWSERS] } else { &[HEADLESS_SHELLS, FULL_BROWSERS] };
    let all = move || kinds.iter().copied().flat_map(of_kind).map(Program::at);
    let ordered = all().filter(|program| !program.is_snap).chain(all().filter(|program| program.is_snap));
    let mut seen = HashSet::new();
    Box::new(ordered.filter(move |program| seen.insert(program.path.canonicalize().unwrap_or(program.path.clone()))))
}

fn of_kind(names: &'static [&'static str]) -> impl Iterator<Item = PathBuf> {
    let fetched = move |folder: Option<PathBuf>| folder.into_iter().flat_map(move |it| downloads::programs(&it, names));
    let on_path = names.iter().filter(|name| !name.contains('/')).filter_map(|name| which::which(name).ok());
    let applications = names.iter().flat_map(|name| {
        system::application_folders().into_iter().map(move |folder| folder.join(name)).filter(|file| file.is_file())
    });
    fetched(downloads::own_folder()).chain(on_path).chain(applications).chain(fetched(downloads::playwright_folder()))
}
