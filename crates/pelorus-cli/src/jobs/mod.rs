//! `navigate` and `run` as jobs, which start a browser, end it, and leave results for CI.

mod job;
mod progress;

pub use job::{navigate, run};
