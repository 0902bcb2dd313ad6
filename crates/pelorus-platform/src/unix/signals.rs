use std::io;

use tokio::signal::unix::{Signal, SignalKind, signal};

pub fn interrupts() -> io::Result<Signal> {
    signal(SignalKind::interrupt())
}

pub fn requests_to_end() -> io::Result<Signal> {
    signal(SignalKind::terminate())
}

pub fn hangups() -> io::Result<Signal> {
    signal(SignalKind::hangup())
}
