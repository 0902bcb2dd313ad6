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

use pelorus_testkit::Visit;
use serde_json::Value;

trait Read {
    /// Checks the lines below the root. Any ref is written `[ref]`.
    fn shows(&self, flags: &[&str], expected: &str);

    /// The elements of the JSON form.
    fn elements(&self, flags: &[&str]) -> Vec<Value>;
}

impl Read for Visit {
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
