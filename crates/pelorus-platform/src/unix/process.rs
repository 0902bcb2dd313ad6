use std::io;

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    net::unix::pipe::{Receiver, Sender},
    process::{Child, ChildStderr, Command},
};

/// The leader of a process group.
pub struct ProcessTree(Child);

pub fn spawn_with_pipes(mut command: Command) -> io::Result<(ProcessTree, Sender, Receiver)> {
    let (child_reads, we_write) = io::pipe()?;
    let (we_read, child_writes) = io::pipe()?;
    let (writer, reader) = (Sender::from_owned_fd(we_write.into())?, Receiver::from_owned_fd(we_read.into())?);
    let pipes = vec![
        FdMapping { parent_fd: child_reads.into(), child_fd: 3 },
        FdMapping { parent_fd: child_writes.into(), child_fd: 4 },
    ];
    command.fd_mappings(pipes).map_err(io::Error::other)?;
    Ok((ProcessTree(command.process_group(0).spawn()?), writer, reader))
}

impl ProcessTree {
    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.0.stderr.take()
    }

    pub fn kill(&mut self) {
        // The child has no id once it is reaped, so a number that has been used again is never signalled.
        if let Some(group) = self.0.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            kill_process_group(group, Signal::KILL).ok();
        }
    }

    pub async fn wait(&mut self) {
        self.0.wait().await.ok();
    }
}

pub fn shell(line: &str) -> std::process::Command {
    let mut command = std::process::Command::new("sh");
    command.args(["-c", line]);
    command
}
