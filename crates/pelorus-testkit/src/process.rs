//! The processes that a run of the binary started, as Linux's `/proc` shows them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::log::HANG_GUARD;
use crate::tools;

/// A wrapper script for `PELORUS_BROWSER` that notes each browser it starts.
pub struct BrowserWatch {
    folder: TempDir,
}

impl BrowserWatch {
    /// Writes the script.
    pub fn new() -> Self {
        let watch = Self { folder: TempDir::new().expect("a temporary folder") };
        let script = format!("#!/bin/sh\necho $$ >>\"$0.started\"\nexec '{}' \"$@\"\n", tools::browser().display());
        fs::write(watch.script(), script).expect("a new file");
        fs::set_permissions(watch.script(), fs::Permissions::from_mode(0o700)).expect("an executable file");
        watch
    }

    /// The value for `PELORUS_BROWSER`.
    pub fn script(&self) -> PathBuf {
        self.folder.path().join("browser")
    }

    /// The browser that was started last.
    #[track_caller]
    pub fn browser(&self) -> Process {
        let started = fs::read_to_string(self.script().with_extension("started")).unwrap_or_default();
        Process(started.lines().last().and_then(|id| id.parse().ok()).expect("a browser to have been started"))
    }
}

impl Default for BrowserWatch {
    fn default() -> Self {
        Self::new()
    }
}

/// A process, whoever started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process(i32);

impl Process {
    /// The one with this id.
    pub fn with_id(id: u32) -> Self {
        Self(id.cast_signed())
    }

    /// The process that started it.
    pub fn parent(self) -> Option<Self> {
        self.status("PPid")?.parse().ok().map(Self)
    }

    /// Itself and all that descend from it.
    pub fn family(self) -> Vec<Self> {
        let entries = fs::read_dir("/proc").expect("Linux's /proc").flatten();
        let all = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok().map(Self));
        all.filter(|process| std::iter::successors(Some(*process), |it| it.parent()).any(|it| it == self)).collect()
    }

    /// Whether its command line holds `text`.
    pub fn has_argument(self, text: &str) -> bool {
        fs::read_to_string(format!("/proc/{}/cmdline", self.0)).is_ok_and(|line| line.contains(text))
    }

    /// Whether it has bound this TCP port of 127.0.0.1, and listens.
    pub fn listens_on(self, port: u16) -> bool {
        const LISTENING: &str = "0A";
        let address = format!("0100007F:{port:04X}");
        let table = fs::read_to_string("/proc/net/tcp").unwrap_or_default();
        let mut rows = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
        let socket = rows.find_map(|row| match row[..] {
            [_, local, _, LISTENING, _, _, _, _, _, inode, ..] if local == address => Some(format!("socket:[{inode}]")),
            _ => None,
        });
        let mut files = fs::read_dir(format!("/proc/{}/fd", self.0)).into_iter().flatten().flatten();
        socket
            .is_some_and(|socket| files.any(|file| fs::read_link(file.path()).is_ok_and(|it| it == Path::new(&socket))))
    }

    /// Its resident memory, in kilobytes.
    pub fn memory_kb(self) -> Option<u32> {
        self.status("VmRSS")?.parse().ok()
    }

    /// The most resident memory that it has had, in kilobytes.
    pub fn peak_memory_kb(self) -> Option<u32> {
        self.status("VmHWM")?.parse().ok()
    }

    /// Ends it with SIGKILL.
    pub fn kill(self) {
        _ = kill_process(Pid::from_raw(self.0).expect("a process id"), Signal::KILL);
    }

    /// Waits until it has ended.
    #[track_caller]
    pub fn wait_for_end(self) {
        let started = Instant::now();
        // Only a parent can be told of an exit on every kernel, so this asks.
        while self.status("State").is_some_and(|state| state != "Z") {
            assert!(started.elapsed() < HANG_GUARD, "process {} is still running", self.0);
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn status(self, field: &str) -> Option<String> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0)).ok()?;
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
        value.split_whitespace().next().map(str::to_owned)
    }
}
