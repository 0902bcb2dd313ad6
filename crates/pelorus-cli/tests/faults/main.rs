//! Whatever goes wrong around it, pelorus ends with a clear verdict, with no panic and nothing left running.
#![cfg(test)]

mod downloads;
mod files;
mod hangs;
mod models;
mod processes;
mod unruly_pages;

use pelorus_testkit::Output;

/// Asserts that a `--json` job failed with this exit code, and that its reason holds `cause`.
#[track_caller]
fn assert_failed(output: Output, code: i32, cause: &str) {
    let verdict = output.exits(code).json();
    assert!(["failed", "stopped"].contains(&verdict["outcome"].as_str().unwrap()), "{verdict}");
    assert!(verdict["reason"].as_str().unwrap().contains(cause), "expected `{cause}` in {verdict}");
}

/// Asserts that a `--json` job is exit 1 with one of these codes.
#[track_caller]
fn assert_refused(output: Output, codes: &[&str]) {
    let verdict = output.exits(1).json();
    assert!(codes.contains(&verdict["code"].as_str().unwrap()), "{verdict}");
}
