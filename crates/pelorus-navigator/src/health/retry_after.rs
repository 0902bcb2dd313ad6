//! How long a site asks to be left alone.

use std::time::{Duration, SystemTime};

use pelorus_core::Traffic;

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
