//! A real application that nobody here wrote: the Django admin.

use std::process::Command;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use tempfile::TempDir;

use crate::runner::{Invocation, Running};
use crate::tools;

/// A Django admin at `/admin/`, with a new database and one superuser. It stops when dropped.
pub struct Django {
    server: Mutex<Running>,
    port: String,
    _database: TempDir,
}

impl Django {
    /// The superuser's name.
    pub const USERNAME: &str = "harbourmaster";
    /// The superuser's password.
    pub const PASSWORD: &str = "neap-tide-7731";

    /// Starts it, which takes a second or two.
    pub fn start() -> Self {
        let database = TempDir::new().expect("a temporary folder");
        let mut command = Command::new(tools::python());
        command.args(["-c", include_str!("server.py"), "django.sqlite", Self::USERNAME, Self::PASSWORD]);
        command.current_dir(database.path());
        let mut server = Invocation::new(command).spawn();
        let port = server.wait_for_stdout("");
        Self { server: Mutex::new(server), port, _database: database }
    }

    /// The address of `path`.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The path of every POST so far.
    pub fn posts(&self) -> Vec<String> {
        self.ask("posts")
    }

    /// The names of the users in its database, oldest first.
    pub fn users(&self) -> Vec<String> {
        self.ask("users")
    }

    fn ask(&self, list: &str) -> Vec<String> {
        let mut server = self.server.lock().unwrap_or_else(PoisonError::into_inner);
        server.send("\n");
        let mut state: Value = serde_json::from_str(&server.wait_for_stdout("")).expect("the server's state");
        serde_json::from_value(state[list].take()).expect("a list of names")
    }
}
