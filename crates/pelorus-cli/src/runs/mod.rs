//! Run logs under `.pelorus/runs`, and the HTML report made from one.

mod folder;
mod log;
mod report;

pub use folder::{downloads_folder, ignore_downloads, own_folder};
pub use log::RunLog;
pub use report::report;
