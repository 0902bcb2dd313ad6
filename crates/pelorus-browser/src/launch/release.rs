//! Chrome for Testing's index of releases: <https://github.com/GoogleChromeLabs/chrome-for-testing#json-api-endpoints>.

use std::{collections::HashMap, env::consts, fmt, str::FromStr};

use serde::Deserialize;
use serde_json::Value;
use url::Url;

/// Which release of Chrome for Testing is wanted. It parses from `stable`, `152` or `152.0.7977.54`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release(Choice);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Choice {
    Channel(&'static str),
    Milestone(u32),
    Exact(Version),
}

/// Four numbers. It becomes part of a path, so nothing else is taken from an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Version([u32; 4]);

/// One release in the index.
#[derive(Deserialize)]
pub(super) struct Entry {
    pub version: Version,
    downloads: HashMap<String, Vec<Download>>,
}

#[derive(Deserialize)]
struct Download {
    platform: String,
    url: Url,
}

impl Release {
    /// The file of the index that lists it.
    pub(super) fn file(&self) -> String {
        match &self.0 {
            Choice::Channel(_) => "last-known-good-versions-with-downloads.json".to_owned(),
            Choice::Milestone(_) => "latest-versions-per-milestone-with-downloads.json".to_owned(),
            Choice::Exact(version) => format!("{version}.json"),
        }
    }

    /// Its part of that file.
    pub(super) fn within<'a>(&self, file: &'a Value) -> Option<&'a Value> {
        match &self.0 {
            Choice::Channel(name) => file.get("channels")?.get(name),
            Choice::Milestone(number) => file.get("milestones")?.get(number.to_string()),
            Choice::Exact(_) => Some(file),
        }
    }
}

impl Default for Release {
    fn default() -> Self {
        Self(Choice::Channel("Stable"))
    }
}

impl FromStr for Release {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let channel = ["Stable", "Beta", "Dev", "Canary"].into_iter().find(|name| name.eq_ignore_ascii_case(text));
        let choice = channel
            .map(Choice::Channel)
            .or_else(|| text.parse().ok().map(Choice::Milestone))
            .or_else(|| Version::try_from(text.to_owned()).ok().map(Choice::Exact));
        choice
            .map(Self)
            .ok_or("give stable, beta, dev, canary, a number such as 152, or a version such as 152.0.7977.54")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Choice::Channel(name) => name.fmt(f),
            Choice::Milestone(number) => number.fmt(f),
            Choice::Exact(version) => version.fmt(f),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let numbers: Option<Vec<u32>> = text.split('.').map(|number| number.parse().ok()).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).map(Self).ok_or("a version is not four numbers")
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, build, patch] = self.0;
        write!(f, "{major}.{minor}.{build}.{patch}")
    }
}

impl Entry {
    /// The address of the archive of `chrome` or `chrome-headless-shell` for this machine.
    pub fn archive(&self, product: &str) -> Option<&Url> {
        let platform = match (consts::OS, consts::ARCH) {
            ("linux", "x86_64") => "linux64",
            ("linux", "aarch64") => "linux-arm64",
            ("macos", "x86_64") => "mac-x64",
            ("macos", "aarch64") => "mac-arm64",
            ("windows", "x86") => "win32",
            // Windows on Arm runs programs for x64.
            ("windows", _) => "win64",
            _ => return None,
        };
        Some(&self.downloads.get(product)?.iter().find(|download| download.platform == platform)?.url)
    }
}
