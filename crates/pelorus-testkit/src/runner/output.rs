//! What a finished program left, with assertions that show all of it when they fail.

use std::fmt;
use std::time::Duration;

use serde_json::Value;

/// The result of a command.
#[derive(Debug, Clone)]
pub struct Output {
    /// The command line.
    pub command: String,
    /// The exit code; `None` if a signal ended it.
    pub code: Option<i32>,
    /// From start to exit.
    pub elapsed: Duration,
    /// What it printed.
    pub stdout: String,
    /// What it logged.
    pub stderr: String,
}

#[expect(clippy::return_self_not_must_use, reason = "an assertion has done its job even if nothing is chained to it")]
impl Output {
    /// Asserts the exit code, and that nothing panicked.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(self.code == Some(code) && !self.stderr.contains("panicked at"), "expected exit {code} from {self}");
        self
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.mentions(text), "expected `{text}` from {self}");
        self
    }

    /// Asserts that neither stdout nor stderr holds `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.mentions(text), "expected no `{text}` from {self}");
        self
    }

    /// Whether stdout or stderr holds `text`.
    pub fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    /// Stdout as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        self.parse(&self.stdout)
    }

    /// Stdout as one JSON value a line.
    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| self.parse(line)).collect()
    }

    #[track_caller]
    fn parse(&self, text: &str) -> Value {
        match serde_json::from_str(text) {
            Ok(value) => value,
            Err(error) => panic!("expected JSON ({error}) from {self}"),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self.code.map_or_else(|| "ended by a signal".to_owned(), |code| format!("exit {code}"));
        write!(f, "`{}` ({end})\n--- stdout\n{}--- stderr\n{}", self.command, self.stdout, self.stderr)
    }
}
