//! Log lines: only those of pelorus's own crates, since others may log what they send, and masked.

use std::{
    io,
    sync::{Mutex, MutexGuard, PoisonError},
};

use pelorus::Pelorus;
use tracing::{Level, Metadata};
use tracing_subscriber::{Layer, filter::dynamic_filter_fn, fmt, layer::SubscriberExt, util::SubscriberInitExt};

use super::{Printer, Stream, one_line};

struct Destination {
    write: Box<dyn Fn(&str) + Send>,
    level: Level,
    /// Knows the secrets.
    runtime: Option<Pelorus>,
}

static DESTINATION: Mutex<Option<Destination>> = Mutex::new(None);

/// Prints logs on stderr from now on.
pub fn print_with(printer: &Printer, verbosity: u8) {
    let printer = printer.clone();
    send_to(verbosity, move |line| printer.plain(Stream::Err, line));
}

/// Passes each line to `write` from now on. A kept-open browser does so for each caller in turn.
pub fn send_to(verbosity: u8, write: impl Fn(&str) + Send + 'static) {
    let level = match verbosity {
        0 => Level::WARN,
        1 => Level::DEBUG,
        _ => Level::TRACE,
    };
    let mut destination = destination();
    let is_first = destination.is_none();
    *destination =
        Some(Destination { write: Box::new(write), level, runtime: destination.take().and_then(|last| last.runtime) });
    drop(destination);
    if is_first {
        let lines = fmt::layer().without_time().with_target(false).with_writer(|| Line);
        let filter = dynamic_filter_fn(|event, _| is_wanted(event)).with_callsite_filter(|event| {
            if event.target().starts_with("pelorus") {
                tracing::subscriber::Interest::sometimes()
            } else {
                tracing::subscriber::Interest::never()
            }
        });
        let _ = tracing_subscriber::registry().with(lines.with_filter(filter)).try_init();
    }
}

/// Masks this runtime's secrets in all later lines.
pub fn mask_for(runtime: &Pelorus) {
    if let Some(destination) = destination().as_mut() {
        destination.runtime = Some(runtime.clone());
    }
}

fn destination() -> MutexGuard<'static, Option<Destination>> {
    DESTINATION.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_wanted(event: &Metadata<'_>) -> bool {
    event.target().starts_with("pelorus")
        && destination().as_ref().is_some_and(|destination| *event.level() <= destination.level)
}

/// The formatter writes each line whole, so no secret is split between two writes.
struct Line;

impl io::Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(destination) = destination().as_ref() {
            let mut line = String::from_utf8_lossy(bytes).into_owned();
            if let Some(runtime) = &destination.runtime {
                runtime.mask(&mut line);
            }
            (destination.write)(&one_line(&line));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
