//! All that pelorus does differently on Linux, macOS and Windows.
//!
//! Each public module states a contract, and `unix` and `windows` each fulfil it. No other crate that users install
//! names a system's own calls; a test sees to that.

pub mod files;
pub mod process;
pub mod signals;
pub mod socket;
pub mod system;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod native;
