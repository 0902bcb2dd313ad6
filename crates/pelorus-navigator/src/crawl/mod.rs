//! Which links a crawl follows. The rules are pure; the job that opens the pages is in the crate `pelorus`.

mod address;
mod frontier;
mod harm;
mod shape;
#[cfg(test)]
mod tests;

pub use frontier::{CrawlRules, Frontier};
