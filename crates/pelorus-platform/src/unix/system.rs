use std::{env, ffi::OsStr, io, os::unix::ffi::OsStrExt, path::PathBuf};

use rustix::fs::{Mode, OFlags};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::unix::pipe::Receiver,
};

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn application_folders() -> Vec<PathBuf> {
    if !cfg!(target_os = "macos") {
        return Vec::new();
    }
    [PathBuf::from("/")].into_iter().chain(env::home_dir()).map(|folder| folder.join("Applications")).collect()
}

/// Reads through a descriptor of its own that never blocks.
pub async fn read_terminal_line() -> Option<String> {
    // macOS can't wait on `/dev/tty`, but can on the device behind it.
    let device = if cfg!(target_os = "macos") {
        OsStr::from_bytes(rustix::termios::ttyname(io::stdin(), Vec::new()).ok()?.as_bytes()).to_owned()
    } else {
        "/dev/tty".into()
    };
    let terminal = rustix::fs::open(device, OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()).ok()?;
    BufReader::new(Receiver::from_owned_fd_unchecked(terminal).ok()?).lines().next_line().await.ok()?
}
