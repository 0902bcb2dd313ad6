//! A program that is still running.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::Output;
use crate::log::Log;

/// A started program whose output can be waited for. It is killed on drop.
pub struct Running {
    child: Child,
    description: String,
    started: Instant,
    limit: Duration,
    stdout: Stream,
    stderr: Stream,
}

impl Running {
    #[track_caller]
    pub(super) fn start(mut command: Command, limit: Duration) -> Self {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let description = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let started = Instant::now();
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.unwrap_or_else(|error| panic!("can't start `{description}`: {error}"));
        let stdout = Stream::read(child.stdout.take().expect("a piped stdout"));
        let stderr = Stream::read(child.stderr.take().expect("a piped stderr"));
        Self { child, description, started, limit, stdout, stderr }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Writes to its stdin. A program that has stopped reading shows that in its output.
    pub fn send(&mut self, text: &str) {
        if let Some(stdin) = &mut self.child.stdin {
            _ = stdin.write_all(text.as_bytes());
        }
    }

    /// Sends it a signal.
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).expect("a signal to our own child");
    }

    /// Reads stdout up to the next line that holds `needle`, and gives that line. `""` gives the next line.
    #[track_caller]
    pub fn wait_for_stdout(&mut self, needle: &str) -> String {
        self.stdout.next_with(needle, self.limit).unwrap_or_else(|| self.fail(&format!("never printed `{needle}`")))
    }

    /// The same for stderr.
    #[track_caller]
    pub fn wait_for_stderr(&mut self, needle: &str) -> String {
        self.stderr.next_with(needle, self.limit).unwrap_or_else(|| self.fail(&format!("never logged `{needle}`")))
    }

    /// Closes stdin and waits for the end.
    #[track_caller]
    pub fn finish(mut self) -> Output {
        drop(self.child.stdin.take());
        if !(self.stdout.ends_within(self.limit) && self.stderr.ends_within(self.limit)) {
            self.fail("hangs, or left a child that holds its output open");
        }
        let status = self.child.wait().expect("an exit status");
        Output {
            command: self.description.clone(),
            code: status.code(),
            elapsed: self.started.elapsed(),
            stdout: self.stdout.text(),
            stderr: self.stderr.text(),
        }
    }

    #[track_caller]
    fn fail(&self, what: &str) -> ! {
        panic!("`{}` {what}\n--- stdout\n{}--- stderr\n{}", self.description, self.stdout.text(), self.stderr.text());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The lines of one pipe, then `None` for its end.
struct Stream {
    lines: Log<Option<String>>,
    unread: usize,
}

impl Stream {
    fn read(pipe: impl Read + Send + 'static) -> Self {
        let lines = Log::default();
        let log = lines.clone();
        thread::spawn(move || {
            let (mut pipe, mut line) = (BufReader::with_capacity(1 << 16, pipe), Vec::new());
            while pipe.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                log.push(Some(String::from_utf8_lossy(&line).into_owned()));
                line.clear();
            }
            log.push(None);
        });
        Self { lines, unread: 0 }
    }

    fn next_with(&mut self, needle: &str, limit: Duration) -> Option<String> {
        let (position, line) = self.lines.wait_for(limit, |lines| {
            let mut unread = lines.iter().enumerate().skip(self.unread);
            let (position, line) = unread.find(|(_, line)| line.as_ref().is_none_or(|line| line.contains(needle)))?;
            Some((position, line.clone()))
        })?;
        self.unread = position + 1;
        line.map(|line| line.trim_end_matches('\n').to_owned())
    }

    fn ends_within(&self, limit: Duration) -> bool {
        self.lines.wait_for(limit, |lines| matches!(lines.last(), Some(None)).then_some(())).is_some()
    }

    fn text(&self) -> String {
        self.lines.entries().into_iter().flatten().collect()
    }
}
