//! Honours `Retry-After` for all the tabs of a run.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};

use pelorus_core::Traffic;
use tokio::time::Instant;

use super::{OwnSite, requests::is_retry_of};

/// The longest wait that the site has asked for, in refusing a request that has not succeeded since.
pub(crate) fn retry_after(traffic: &Traffic, site: &OwnSite, now: SystemTime) -> Option<Duration> {
    let delay = |header: &str| match header.trim().parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        // A date has whole seconds.
        Err(_) => Some(
            httpdate::parse_http_date(header).ok()?.duration_since(now).unwrap_or_default() + Duration::from_secs(1),
        ),
    };
    let refused = traffic.requests.iter().filter(|request| {
        matches!(request.status, Some(429 | 503))
            && request.retry_after.is_some()
            && site.contains(&request.url)
            && !traffic.requests.iter().any(|other| is_retry_of(other, request))
    });
    refused.filter_map(|request| delay(request.retry_after.as_deref()?)).max()
}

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
