//! Ctrl-C and requests to end. Work is dropped rather than killed, so that its browser is closed.

use pelorus::{Code, Failure};
use pelorus_platform::signals;

/// Runs `work` until Ctrl-C, a request to end, or the loss of the terminal.
pub fn until_signal<T>(work: impl Future<Output = Result<T, Failure>>) -> impl Future<Output = Result<T, Failure>> {
    until_interrupt(until_termination(work))
}

pub fn until_interrupt<T>(work: impl Future<Output = Result<T, Failure>>) -> impl Future<Output = Result<T, Failure>> {
    until(signals::interrupt(), Code::Interrupted, work)
}

pub fn until_termination<T>(
    work: impl Future<Output = Result<T, Failure>>,
) -> impl Future<Output = Result<T, Failure>> {
    until(signals::termination(), Code::Terminated, work)
}

fn until<T>(
    received: impl Future<Output = ()>,
    code: Code,
    work: impl Future<Output = Result<T, Failure>>,
) -> impl Future<Output = Result<T, Failure>> {
    let work = Box::pin(work);
    async move {
        tokio::select! {
            biased;
            () = received => Err(Failure::new(code, code)),
            result = work => result,
        }
    }
}
