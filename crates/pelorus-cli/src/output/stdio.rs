//! This process's own standard streams.

use std::{
    borrow::Cow,
    env,
    io::{self, Write},
    sync::OnceLock,
};

/// Results go to `Out`; progress and logs go to `Err`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

static LOST: OnceLock<io::Error> = OnceLock::new();

/// Writes text that may hold a page's or a model's words.
pub fn write(stream: Stream, text: &str) {
    write_as_it_is(stream, defuse(text).as_bytes());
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

pub(super) fn is_github_actions() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Inside GitHub Actions, `text` with nothing that the runner would obey: `::` at the start of a line, or `##[`
/// anywhere. The escapes are those of [`printable`](super::printable()).
fn defuse(text: &str) -> Cow<'_, str> {
    if !is_github_actions() {
        return text.into();
    }
    let defuse_line = |line: &str| {
        let line = line.replace("##[", r"##\u005b");
        if line.trim_start().starts_with("::") { line.replacen(':', r"\u003a", 1) } else { line }
    };
    text.split_inclusive('\n').map(defuse_line).collect()
}
