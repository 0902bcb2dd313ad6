//! A command that has not started yet.

use std::ffi::OsStr;
use std::process::Command;
use std::time::Duration;

use super::{Output, Running};
use crate::log::HANG_GUARD;

/// A command to adjust and then run. Its stdin is a pipe, never a terminal.
#[must_use]
pub struct Invocation {
    command: Command,
    input: String,
    limit: Duration,
}

impl Invocation {
    /// Wraps any command.
    pub fn new(command: Command) -> Self {
        Self { command, input: String::new(), limit: HANG_GUARD }
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Sets a variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Gives text to read on stdin.
    pub fn stdin(mut self, text: &str) -> Self {
        text.clone_into(&mut self.input);
        self
    }

    /// Replaces [`HANG_GUARD`] as the limit of each wait.
    pub fn limit(mut self, limit: Duration) -> Self {
        self.limit = limit;
        self
    }

    /// Runs it to its end.
    #[track_caller]
    pub fn run(self) -> Output {
        self.spawn().finish()
    }

    /// Starts it, leaving stdin open.
    #[track_caller]
    pub fn spawn(self) -> Running {
        let mut running = Running::start(self.command, self.limit);
        running.send(&self.input);
        running
    }

    /// The plain command, for a test that arranges stdio itself.
    pub fn into_command(self) -> Command {
        self.command
    }
}
