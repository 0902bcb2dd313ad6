//! Snapshots made from facts that Chromium reported of the pages in `fixtures/pages.toml`.
#![cfg(test)]

use pelorus_aria::{Facts, FrameInfo, Reading, Registry, Snapshot, SnapshotOptions};
use url::Url;

const SAVED: &str = include_str!("../fixtures/pages.jsonl");

/// A path of the test site, or a whole address.
pub(crate) fn url(path: &str) -> Url {
    Url::parse("http://site.test/").unwrap().join(path).unwrap()
}

/// The page of this name, as if it were shown at `at`.
pub(crate) fn page(name: &str, at: &Url) -> Snapshot {
    let line = SAVED.lines().find(|line| line.starts_with(&format!("[\"{name}\","))).expect(name);
    let (_, facts): (String, Facts) =
        serde_json::from_str(&line.replace("http://site.test/PAGE", at.as_str())).unwrap();
    let frame = FrameInfo { document: 1, origin: at.origin().ascii_serialization() };
    Registry::default().snapshot(vec![Reading { frame, owner: None, facts }], &SnapshotOptions::default())
}
