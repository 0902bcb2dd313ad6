//! Honours `Retry-After` for all the tabs of a run.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

/// The time before which no page is requested.
#[derive(Debug, Default)]
pub(crate) struct Throttle(Mutex<Option<Instant>>);

impl Throttle {
    pub fn hold_for(&self, delay: Duration) {
        let mut until = self.until();
        *until = (*until).max(Instant::now().checked_add(delay));
    }

    pub fn time_left(&self) -> Duration {
        self.until().map(|until| until.saturating_duration_since(Instant::now())).unwrap_or_default()
    }

    fn until(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
