//! The browser's process: started on a pipe, and ended with all its children.

use std::{env, io, path::PathBuf, process::Stdio};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    io::AsyncReadExt,
    net::unix::pipe,
    process::{Child, Command},
    task::JoinHandle,
};

use super::{LaunchError, authority, find, flags::flags, profile};
use crate::{BrowserOptions, cdp::Transport};

/// Chromium makes a socket under `TMPDIR`, and a socket's whole path must fit in about 100 bytes.
const LONGEST_TEMP_DIR: usize = 55;

pub(crate) struct Process {
    program: PathBuf,
    child: Child,
    first_words: JoinHandle<String>,
    _profile: profile::Profile,
}

impl Process {
    pub fn start(options: &BrowserOptions) -> Result<(Self, Transport), LaunchError> {
        let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some());
        if options.headed && cfg!(target_os = "linux") && !has_display {
            return Err(LaunchError::NoDisplay);
        }
        let named = options.executable.clone().filter(|program| !(options.headed && find::is_headless_shell(program)));
        let program = named.map_or_else(|| find::find_browser(options.headed), Ok)?;
        let profile = profile::Profile::create()?;

        let mut command = Command::new(&program);
        command.args(flags(options, profile.path())).env_remove("PELORUS_PASSWORD").env_remove("PELORUS_TOTP_SECRET");
        if profile.path().as_os_str().len() <= LONGEST_TEMP_DIR {
            command.env("TMPDIR", profile.path());
        }
        if let Some(file) = &options.ca_file {
            authority::trust(file, profile.path())?;
            command.env("HOME", profile.path());
        }
        let (mut child, transport) =
            spawn(command).map_err(|cause| LaunchError::Spawn { program: program.clone(), cause })?;
        let first_words = tokio::spawn(first_words(child.stderr.take()));
        profile::clear_stale();
        Ok((Self { program, child, first_words, _profile: profile }, transport))
    }

    /// Ends the browser. Nothing in its profile is worth the wait for an orderly shutdown.
    pub async fn end(&mut self) {
        self.kill();
        self.child.wait().await.ok();
    }

    /// The error for a browser that never answered, with what it printed.
    pub async fn failure(mut self) -> LaunchError {
        self.end().await;
        let words = tokio::time::timeout(std::time::Duration::from_secs(1), &mut self.first_words).await;
        let words = words.ok().and_then(Result::ok).unwrap_or_default();
        let said = if words.is_empty() { words } else { format!(" and said {words:?}") };
        LaunchError::Exited { program: self.program.clone(), said }
    }

    fn kill(&self) {
        // The whole group, since the child may be a wrapper script. It has no id once it is reaped.
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            kill_process_group(group, Signal::KILL).ok();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(mut command: Command) -> io::Result<(Child, Transport)> {
    let (browser_reads, we_write) = io::pipe()?;
    let (we_read, browser_writes) = io::pipe()?;
    let pipes = vec![
        FdMapping { parent_fd: browser_reads.into(), child_fd: 3 },
        FdMapping { parent_fd: browser_writes.into(), child_fd: 4 },
    ];
    command.fd_mappings(pipes).map_err(io::Error::other)?;
    // In a group of its own, the browser outlives a Ctrl-C that only cancels a step.
    let child = command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let (writer, reader) =
        (pipe::Sender::from_owned_fd(we_write.into())?, pipe::Receiver::from_owned_fd(we_read.into())?);
    Ok((child, Transport::pipe(writer, reader)))
}

/// Keeps the start of what the browser prints, and drains the rest so that it never blocks.
async fn first_words(stderr: Option<tokio::process::ChildStderr>) -> String {
    let mut start = Vec::new();
    if let Some(mut stderr) = stderr {
        (&mut stderr).take(800).read_to_end(&mut start).await.ok();
        tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await.ok();
    }
    String::from_utf8_lossy(&start).trim().to_owned()
}
