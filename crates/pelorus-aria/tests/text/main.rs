//! Snapshots as text: reading Playwright's and our own, and writing ours.
#![cfg(test)]

mod properties;
mod reading;
mod writing;
