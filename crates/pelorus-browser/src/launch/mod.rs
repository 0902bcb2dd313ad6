//! Getting a browser: finding it, starting it in a fresh profile, or attaching to a running one.

mod authority;
mod error;
mod find;
mod flags;
mod process;
mod profile;
mod remote;

pub use error::LaunchError;
pub use find::find_browser;
pub(crate) use process::Process;
pub(crate) use remote::attach;
