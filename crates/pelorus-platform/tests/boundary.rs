//! What users install reaches a system's own calls only through this crate.
#![cfg(test)]

use std::{fs, path::Path};

/// This crate, and those that run only where the tests do.
const EXEMPT: [&str; 3] = ["pelorus-platform", "pelorus-testkit", "pelorus-evals"];
const PARTICULAR: [&str; 14] = [
    "unix::",
    "::unix",
    "::windows",
    "os::fd",
    "rustix",
    "libc::",
    "windows_sys",
    "(unix)",
    "(windows)",
    "target_family",
    "\"/dev/",
    "\"/proc/",
    "\"/tmp",
    "new(\"sh\")",
];

#[test]
fn no_other_crate_names_a_platform() {
    let crates = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()).unwrap();
    let sources = crates.map(|entry| entry.unwrap().path()).filter(|path| !EXEMPT.iter().any(|it| path.ends_with(it)));
    let files = sources.flat_map(|path| walkdir::WalkDir::new(path.join("src"))).map(|file| file.unwrap().into_path());
    let (mut checked, mut found) = (0, Vec::new());
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")) {
        let text = fs::read_to_string(&file).unwrap();
        let shipped = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = shipped.lines().filter(|line| PARTICULAR.iter().any(|words| line.contains(words)));
        found.extend(lines.map(|line| format!("{}: {}", file.display(), line.trim())));
        checked += 1;
    }
    assert!(checked > 100);
    assert!(found.is_empty(), "move these behind pelorus-platform:\n{}", found.join("\n"));
}
