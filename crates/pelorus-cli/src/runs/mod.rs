//! Run logs under `.pelorus/runs`, and the HTML report made from one.

mod folder;
mod log;
mod report;

pub use folder::{downloads_folder, own_folder};
pub use log::recording;
pub use report::report;
