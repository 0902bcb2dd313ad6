//! The folders of fetched browsers. Both pelorus and Playwright keep each in `<kind>-<version>/<platform>/`.

use std::{
    cmp::Reverse,
    env, fs,
    path::{Path, PathBuf},
};

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

/// Where pelorus keeps those that it fetches.
pub(super) fn own_folder() -> Option<PathBuf> {
    Some(cache_folder()?.join("pelorus").join("browsers"))
}

pub(super) fn playwright_folder() -> Option<PathBuf> {
    // With 0, Playwright keeps them inside its own package.
    let named = env::var_os("PLAYWRIGHT_BROWSERS_PATH").filter(|path| !path.is_empty() && path != "0");
    named.map(PathBuf::from).or_else(|| Some(cache_folder()?.join("ms-playwright")))
}

fn cache_folder() -> Option<PathBuf> {
    Some(choose_native_strategy().ok()?.cache_dir())
}

/// The programs of these names among the browsers in `folder`, the newest first.
pub(super) fn programs(folder: &Path, names: &[&str]) -> Vec<PathBuf> {
    let mut builds: Vec<_> = entries(folder).filter_map(|build| Some((Reverse(version(&build)?), build))).collect();
    builds.sort();
    builds.iter().filter_map(|(_, build)| program_in(build, names)).collect()
}

pub(super) fn program_in(build: &Path, names: &[&str]) -> Option<PathBuf> {
    entries(build).find_map(|platform| names.iter().find_map(|name| which::which(platform.join(name)).ok()))
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The numbers at the end of a folder's name. One that is still being filled has none.
fn version(build: &Path) -> Option<Vec<u32>> {
    let (_, version) = build.file_name()?.to_str()?.rsplit_once('-')?;
    version.split('.').map(|number| number.parse().ok()).collect()
}
