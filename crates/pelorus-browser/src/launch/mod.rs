//! Getting a browser: finding or fetching it, starting it in a fresh profile, or attaching to a running one.

mod authority;
mod downloads;
mod environment;
mod error;
mod find;
mod flags;
mod install;
mod lasting_profile;
mod own_browser;
mod process;
mod profile;
mod program;
mod release;
mod remote;
mod start;
mod version;

pub use error::{FailedStart, LaunchError, StartError};
pub use install::{InstallError, InstallOptions, Installed, install_browser};
pub(crate) use process::Process;
pub use release::Release;
pub(crate) use start::{Started, start};
pub use version::{BrowserVersion, OLDEST_CHROME};
