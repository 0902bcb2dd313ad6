//! The benchmarks, a file for each part.

mod cold;
mod command;
mod corpus;
mod coverage;
mod crawl;
mod interfaces;
mod jobs;
mod names;
mod picker;
mod prompts;
mod snapshots;
mod soak;
mod step_size;
mod steps;
mod switch;
mod timing;
mod tool_list;
mod urls;

pub use command::Bench;
