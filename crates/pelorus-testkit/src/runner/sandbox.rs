//! A private place for one test to run the binary in.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use super::{Invocation, Output};
use crate::model::Model;
use crate::refs::find_ref;

/// The variables that pass from the test to the binary.
const INHERITED: [&str; 3] = ["PATH", "PELORUS_BROWSER", "LLVM_PROFILE_FILE"];

/// The `pelorus` binary with a clean environment and its own working, home, runtime and temporary folders.
///
/// Commands get a `--name` of their own unless they have one. Kept-open browsers are closed on drop.
pub struct Pelorus {
    binary: PathBuf,
    root: TempDir,
    name: String,
    variables: Vec<(OsString, OsString)>,
    names_used: Mutex<BTreeSet<String>>,
}

impl Pelorus {
    /// The binary that Cargo built with the running test or program.
    pub fn new() -> Self {
        let current = env::current_exe().expect("the path of this program");
        let beside = || current.ancestors().skip(1).take(2).map(|it| it.join("pelorus")).find(|it| it.is_file());
        // Cargo names it to tests, which live in another folder if `build.build-dir` is set.
        let binary = env::var_os("CARGO_BIN_EXE_pelorus").map(PathBuf::from).or_else(beside);
        let binary = binary.expect("a pelorus binary beside this program; build it first");
        let root = tempfile::Builder::new().prefix("pt").tempdir().expect("a temporary folder");
        let name = root.path().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut variables: Vec<_> =
            INHERITED.iter().filter_map(|name| Some((name.into(), env::var_os(name)?))).collect();
        for (variable, folder) in [("PWD", "work"), ("HOME", "home"), ("XDG_RUNTIME_DIR", "run"), ("TMPDIR", "tmp")] {
            let folder = root.path().join(folder);
            fs::DirBuilder::new().mode(0o700).create(&folder).expect("a private folder");
            variables.push((variable.into(), folder.into()));
        }
        variables.push(("LANG".into(), "C.UTF-8".into()));
        Self { binary, root, name, variables, names_used: Mutex::default() }
    }

    /// Sets a variable for every command.
    #[must_use]
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.into(), value.as_ref().into()));
        self
    }

    /// Sets `PELORUS_USERNAME` and `PELORUS_PASSWORD` for every command.
    #[must_use]
    pub fn credentials(self, username: &str, password: &str) -> Self {
        self.env("PELORUS_USERNAME", username).env("PELORUS_PASSWORD", password)
    }

    /// Names a scripted model for every command.
    #[must_use]
    pub fn model(self, model: &Model) -> Self {
        self.env("PELORUS_MODEL", "scripted").env("PELORUS_MODEL_URL", model.url())
    }

    /// A command to adjust before it runs.
    pub fn command(&self, args: &[&str]) -> Invocation {
        let given = args.iter().skip_while(|arg| **arg != "--name").nth(1);
        let name = given.copied().unwrap_or(&self.name);
        self.names_used.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        let own_name: &[&str] = if given.is_some() { &[] } else { &["--name", name] };
        self.program(&self.binary, &[own_name, args].concat())
    }

    /// Any other program, in the same folders and environment.
    pub fn program(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Invocation {
        let mut command = Command::new(program);
        command.args(args).env_clear().envs(self.variables.iter().cloned()).current_dir(self.dir());
        Invocation::new(command)
    }

    /// Runs a command to its end.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).run()
    }

    /// Runs a command that must exit 0, and gives its stdout.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).exits(0).stdout
    }

    /// The ref on the first line of a new snapshot that holds `needle`, such as `button "Save"`.
    #[track_caller]
    pub fn find_ref(&self, needle: &str) -> String {
        find_ref(&self.ok(&["snapshot"]), needle)
    }

    /// The value of an expression in the kept-open page.
    #[track_caller]
    pub fn js(&self, code: &str) -> Value {
        self.run(&["js", code]).exits(0).json()
    }

    /// The binary's path.
    pub fn binary(&self) -> &Path {
        &self.binary
    }

    /// The folder that holds the working folder `work`, and `home`, `run` and `tmp`.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// The working folder.
    pub fn dir(&self) -> PathBuf {
        self.root().join("work")
    }

    /// Writes a file under the working folder, with the folders that it needs.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.dir().join(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
        fs::write(&path, content).expect("a new file");
        path
    }

    /// Reads a file under the working folder.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir().join(path)).unwrap_or_else(|error| panic!("can't read {path}: {error}"))
    }
}

impl Default for Pelorus {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Pelorus {
    fn drop(&mut self) {
        // Not through `run`: a panic here would hide the test's own.
        for name in std::mem::take(self.names_used.get_mut().unwrap_or_else(PoisonError::into_inner)) {
            let mut close = self.program(&self.binary, &["--name", &name, "close"]).into_command();
            _ = close
                .current_dir(self.root())
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
        }
    }
}
