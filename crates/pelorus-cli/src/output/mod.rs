//! All that the user reads: results, live steps, logs, and the files for CI.

mod actions;
pub mod crawl;
mod devtools;
mod excerpt;
pub mod github;
pub mod junit;
pub mod logs;

mod printable;
mod printer;
mod response;
pub mod stdio;
mod steps;
pub mod verdict;

pub use excerpt::excerpt;
pub use printable::{one_line, printable};
pub use printer::Printer;
pub use response::render;
pub use stdio::Stream;
pub use steps::Steps;
