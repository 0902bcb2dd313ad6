//! Ctrl-C and requests to end. Work is dropped rather than killed, so that its browser is closed.

use std::future::pending;

use pelorus::{Code, Failure};
use tokio::signal::unix::{SignalKind, signal};

/// Runs `work` until Ctrl-C, a request to end, or the loss of the terminal.
pub fn until_signal<T>(work: impl Future<Output = Result<T, Failure>>) -> impl Future<Output = Result<T, Failure>> {
    until_interrupt(until_termination(work))
}

pub fn until_interrupt<T>(work: impl Future<Output = Result<T, Failure>>) -> impl Future<Output = Result<T, Failure>> {
    until(SignalKind::interrupt(), Code::Interrupted, work)
}

pub fn until_termination<T>(
    work: impl Future<Output = Result<T, Failure>>,
) -> impl Future<Output = Result<T, Failure>> {
    let work = until(SignalKind::hangup(), Code::Terminated, work);
    until(SignalKind::terminate(), Code::Terminated, work)
}

fn until<T>(
    kind: SignalKind,
    code: Code,
    work: impl Future<Output = Result<T, Failure>>,
) -> impl Future<Output = Result<T, Failure>> {
    // Listening starts here, before the work can start anything.
    let signals = signal(kind);
    let received = async {
        match signals {
            Ok(mut signals) => signals.recv().await,
            Err(_) => pending().await,
        }
    };
    let work = Box::pin(work);
    async move {
        tokio::select! {
            biased;
            _ = received => Err(Failure::new(code, code)),
            result = work => result,
        }
    }
}
