//! Ctrl-C, and requests to end. Listening starts with the call, not with the first poll.

use std::future::pending;

use crate::native::signals as native;

/// Ready at the next Ctrl-C.
pub fn interrupt() -> impl Future<Output = ()> + Send {
    let signals = native::interrupts();
    async move {
        match signals {
            Ok(mut signals) => drop(signals.recv().await),
            Err(_) => pending().await,
        }
    }
}

/// Ready when the process is asked to end, or loses its terminal.
pub fn termination() -> impl Future<Output = ()> + Send {
    let signals = native::requests_to_end().and_then(|requests| Ok((requests, native::hangups()?)));
    async move {
        let Ok((mut requests, mut hangups)) = signals else { return pending().await };
        tokio::select! {
            _ = requests.recv() => {}
            _ = hangups.recv() => {}
        }
    }
}
