//! This process's own standard streams.

use std::{
    io::{self, Write},
    sync::OnceLock,
};

use super::github;

/// Results go to `Out`; progress and logs go to `Err`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

static LOST: OnceLock<io::Error> = OnceLock::new();

/// Writes text that may hold a page's or a model's words.
pub fn write(stream: Stream, text: &str) {
    write_as_it_is(stream, github::defuse(text).as_bytes());
}

/// Never panics. A reader that has had enough, as `head` does, is no error, and the work goes on.
pub(super) fn write_as_it_is(stream: Stream, bytes: &[u8]) {
    match stream {
        Stream::Err => drop(io::stderr().write_all(bytes)),
        Stream::Out => {
            let mut stdout = io::stdout().lock();
            if let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush())
                && error.kind() != io::ErrorKind::BrokenPipe
            {
                LOST.get_or_init(|| error);
            }
        }
    }
}

/// Why a result that was wanted could not be written, as on a full disk.
pub fn lost_result() -> Option<&'static io::Error> {
    LOST.get()
}
