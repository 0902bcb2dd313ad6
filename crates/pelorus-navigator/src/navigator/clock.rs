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
        self.0.send_modify(|deadline| *deadline += time);
        tokio::time::sleep(time).await;
    }

    /// Returns when the time is used up.
    pub async fn run_out(&self) {
        while !self.left().is_zero() {
            tokio::time::sleep(self.left()).await;
        }
    }
}
