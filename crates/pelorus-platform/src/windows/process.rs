use std::{
    io,
    os::windows::{
        io::{AsRawHandle, OwnedHandle},
        process::CommandExt,
    },
};

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::{
    fs::File,
    process::{ChildStderr, Command},
};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::calls::set_inheritable;

/// A job object, which Windows also ends if this process is killed.
pub struct ProcessTree(Box<dyn ChildWrapper>);

pub fn spawn_with_pipes(mut command: Command) -> io::Result<(ProcessTree, File, File)> {
    let (child_reads, we_write) = io::pipe()?;
    let (we_read, child_writes) = io::pipe()?;
    set_inheritable(&child_reads, true)?;
    set_inheritable(&child_writes, true)?;
    // An inherited handle has the same number in the child.
    let (reads, writes) = (child_reads.as_raw_handle().addr(), child_writes.as_raw_handle().addr());
    command.arg(format!("--remote-debugging-io-pipes={reads},{writes}"));
    // With a hidden console of its own, it gets no Ctrl-C, and opens no window when this process has no console.
    let flags = CreationFlags(CREATE_NO_WINDOW);
    let child = CommandWrap::from(command).wrap(flags).wrap(KillOnDrop).wrap(JobObject).spawn()?;
    let file = |handle: OwnedHandle| File::from_std(handle.into());
    Ok((ProcessTree(child), file(we_write.into()), file(we_read.into())))
}

impl ProcessTree {
    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.0.stderr().take()
    }

    pub fn kill(&mut self) {
        self.0.start_kill().ok();
    }

    pub async fn wait(&mut self) {
        self.0.wait().await.ok();
    }
}

pub fn shell(line: &str) -> std::process::Command {
    let mut command = std::process::Command::new("cmd");
    // With `/s`, cmd takes off the outer quotes and leaves the line as it was typed.
    command.args(["/d", "/s", "/c"]).raw_arg(format!("\"{line}\""));
    command
}
