//! Runs a [`Command`](crate::cli::Command) on an open browser, for the command line, the shell and MCP alike.

mod caller;
mod commands;
mod workbench;

pub use caller::{Caller, Way};
pub use workbench::{STARTING_AFRESH, Workbench};
