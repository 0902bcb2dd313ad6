//! A job's time limit, which stands still while the job waits for something that no page can hurry.

use std::time::Duration;

use tokio::{sync::watch, time::Instant};

/// A year is as good as no limit, and can't overflow.
const LONGEST: Duration = Duration::from_hours(24 * 365);

/// The deadline of one run of the loop. Its clones share it.
#[derive(Clone)]
pub(super) struct Clock(watch::Sender<Instant>);

impl Clock {
    pub fn start(time: Duration) -> Self {
        Self(watch::Sender::new(Instant::now() + time.min(LONGEST)))
    }

    pub fn left(&self) -> Duration {
        self.0.borrow().saturating_duration_since(Instant::now())
    }

    /// Waits without using up any of the time.
    pub async fn pause(&self, time: Duration) {
        self.stopped_for(tokio::time::sleep(time)).await;
    }

    /// Does `work` without using up any of the time. It needs a limit of its own.
    pub async fn stopped_for<T>(&self, work: impl Future<Output = T>) -> T {
        let left = self.left();
        self.0.send_replace(Instant::now() + LONGEST);
        let done = work.await;
        self.0.send_replace(Instant::now() + left);
        done
    }

    /// Returns when the time is used up.
    pub async fn run_out(&self) {
        let mut deadline = self.0.subscribe();
        while !self.left().is_zero() {
            tokio::time::timeout(self.left(), deadline.changed()).await.ok();
        }
    }
}
