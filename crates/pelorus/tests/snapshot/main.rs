//! Snapshots of live pages: what they show, their refs, their settings and their diffs.
#![cfg(test)]

mod content;
mod diffs;
mod json;
mod names;
mod refs;
mod settings;
mod states;
mod targets;

use pelorus_testkit::{Output, Pelorus, Site};
use serde_json::Value;

/// A kept-open browser on the first page of a site.
struct Page {
    site: Site,
    pelorus: Pelorus,
}

impl Page {
    fn new(body: &str) -> Self {
        Self::of(Site::page(body))
    }

    fn of(site: Site) -> Self {
        let pelorus = Pelorus::new();
        pelorus.ok(&["open", &site.url("/")]);
        Self { site, pelorus }
    }

    #[track_caller]
    fn snapshot(&self, flags: &[&str]) -> String {
        self.pelorus.ok(&[&["snapshot"], flags].concat())
    }

    /// Checks the lines below the root. Any ref is written `[ref]`.
    #[track_caller]
    fn shows(&self, flags: &[&str], expected: &str) {
        let snapshot = without_numbers(&self.snapshot(flags));
        let lines: Vec<_> = snapshot.lines().skip(1).map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
        assert_eq!(lines.join("\n"), dedent(expected), "\n{snapshot}");
    }

    #[track_caller]
    fn elements(&self, flags: &[&str]) -> Vec<Value> {
        let page: Value = serde_json::from_str(&self.snapshot(&[&["--format", "json"], flags].concat())).unwrap();
        page["elements"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn click(&self, needle: &str) -> Output {
        self.pelorus.run(&["click", &self.pelorus.find_ref(needle)]).exits(0)
    }
}

fn without_numbers(text: &str) -> String {
    let mut parts = text.split("[ref=");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + "[ref]" + part.split_once(']').map_or(part, |(_, rest)| rest))
}

fn dedent(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let indent = lines.iter().map(|line| line.len() - line.trim_start().len()).min().unwrap_or_default();
    lines.iter().map(|line| &line[indent..]).collect::<Vec<_>>().join("\n")
}
