//! A list that one thread appends to and another waits on.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long any wait may last before it counts as a hang. Far above what a loaded machine needs.
pub const HANG_GUARD: Duration = Duration::from_mins(2);

pub(crate) struct Log<T>(Arc<(Mutex<Vec<T>>, Condvar)>);

impl<T> Log<T> {
    /// Appends an entry and returns its position.
    pub(crate) fn push(&self, entry: T) -> usize {
        let mut entries = self.lock();
        entries.push(entry);
        self.0.1.notify_all();
        entries.len() - 1
    }

    pub(crate) fn entries(&self) -> Vec<T>
    where
        T: Clone,
    {
        self.lock().clone()
    }

    /// Waits until `find` gives something; `None` once `limit` has passed.
    pub(crate) fn wait_for<R>(&self, limit: Duration, mut find: impl FnMut(&[T]) -> Option<R>) -> Option<R> {
        let mut found = None;
        drop(self.0.1.wait_timeout_while(self.lock(), limit, |entries| {
            found = find(entries);
            found.is_none()
        }));
        found
    }

    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
