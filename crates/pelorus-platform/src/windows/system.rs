use std::{env, io, path::PathBuf};

use super::calls::cancel_reads;

pub fn is_root() -> bool {
    false
}

pub fn application_folders() -> Vec<PathBuf> {
    ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].iter().filter_map(env::var_os).map(PathBuf::from).collect()
}

/// A console can only be read by a thread that waits, so that read is cancelled if the line is no longer wanted.
pub async fn read_terminal_line() -> Option<String> {
    struct Reading;

    impl Drop for Reading {
        fn drop(&mut self) {
            cancel_reads(&io::stdin()).ok();
        }
    }

    let _reading = Reading;
    tokio::task::spawn_blocking(|| io::stdin().lines().next()?.ok()).await.ok()?
}
