//! Starting other programs.

use std::io;

use tokio::{
    io::{AsyncRead, AsyncWrite},
    process::{ChildStderr, Command},
};

use crate::native::process as native;

/// A program and all that it has started. Dropping it kills them.
pub struct ProcessTree(native::ProcessTree);

/// This process's ends of a Chromium's pipes.
pub struct Pipes {
    /// What the browser reads.
    pub writer: Box<dyn AsyncWrite + Send + Unpin>,
    /// What the browser writes.
    pub reader: Box<dyn AsyncRead + Send + Unpin>,
}

impl ProcessTree {
    /// Starts a Chromium with the two pipes that its `--remote-debugging-pipe` expects. The terminal's Ctrl-C does not
    /// reach it, since that may only cancel a step.
    pub fn spawn_with_pipes(command: Command) -> io::Result<(Self, Pipes)> {
        let (tree, writer, reader) = native::spawn_with_pipes(command)?;
        Ok((Self(tree), Pipes { writer: Box::new(writer), reader: Box::new(reader) }))
    }

    /// Its stderr, once, if the command piped it.
    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.0.take_stderr()
    }

    /// Waits for the program to end by itself.
    pub async fn wait(&mut self) {
        self.0.wait().await;
    }

    /// Kills them all, and waits for the program.
    pub async fn end(&mut self) {
        self.0.kill();
        self.0.wait().await;
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.0.kill();
    }
}

/// The command that has the system's shell run this line: `sh` on Unix, and `cmd` on Windows.
pub fn shell(line: &str) -> std::process::Command {
    native::shell(line)
}
