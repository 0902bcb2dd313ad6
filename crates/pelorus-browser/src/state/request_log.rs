//! The bounded log of one tab's requests.

use std::{sync::Arc, time::Instant};

use pelorus_core::{NetError, NetRequest, RequestState, ResourceKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::details::{Details, WireHeaders};

/// The log is cut back to this many requests, once it has a quarter more.
const KEPT: usize = 1000;

/// When something happened, as counts of the tab's steps and top documents.
#[derive(Clone, Copy, Default)]
pub(crate) struct Epoch {
    pub step: u32,
    pub document: u32,
}

/// One hop of a request.
pub(crate) struct LoggedRequest {
    pub summary: NetRequest,
    /// The browser's id, which all hops of a redirect share. A document's is also that of its loader.
    pub id: Arc<str>,
    pub frame: Arc<str>,
    pub epoch: Epoch,
    pub began: Instant,
    /// Whether it is none of the site's traffic: a `data:` address, or a blank page that pelorus serves itself.
    pub is_internal: bool,
    /// Whether its failure has gone into a run's log.
    pub is_reported: bool,
    pub details: Option<Box<Details>>,
}

#[derive(Default)]
pub(crate) struct RequestLog {
    /// Oldest first.
    entries: Vec<LoggedRequest>,
    /// The index of each request's latest hop.
    latest: FxHashMap<Arc<str>, usize>,
    last_number: u32,
    pub wire: WireHeaders,
    /// The requests that a mock answered before the browser had reported them.
    mocked_early: Vec<String>,
    /// The requests whose last answer on the wire was an error, with its status.
    wire_errors: Vec<(String, u16)>,
}

impl LoggedRequest {
    pub fn is_pending(&self) -> bool {
        self.summary.state == RequestState::Pending
    }

    pub fn end(&mut self, state: RequestState) {
        self.summary = NetRequest { state, ..self.summary() };
    }

    /// The request as it stands now.
    pub fn summary(&self) -> NetRequest {
        let mut summary = self.summary.clone();
        if self.is_pending() {
            summary.duration_ms = milliseconds_since(self.began);
        }
        summary
    }

    fn shows_trouble(&self) -> bool {
        let NetRequest { kind, mime, .. } = &self.summary;
        self.summary.failure().is_some() || (*kind == ResourceKind::Script && mime == "text/html")
    }
}

impl RequestLog {
    /// Adds a request, and gives it its number.
    pub fn push(&mut self, mut entry: LoggedRequest) {
        if !entry.is_internal {
            self.last_number += 1;
            entry.summary.number = self.last_number;
        }
        entry.summary.mocked = self.mocked_early.extract_if(.., |id| **id == *entry.id).count() > 0;
        entry.summary.status = entry.summary.status.or(self.wire_error(&entry.id));
        self.latest.insert(Arc::clone(&entry.id), self.entries.len());
        self.entries.push(entry);
        if self.entries.len() > KEPT + KEPT / 4 {
            self.cut_back();
        }
    }

    /// The latest hop of the request with this id.
    pub fn get(&self, id: &str) -> Option<&LoggedRequest> {
        self.entries.get(*self.latest.get(id)?)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut LoggedRequest> {
        self.entries.get_mut(*self.latest.get(id)?)
    }

    /// The hop before the latest.
    pub fn earlier_hop(&mut self, id: &str) -> Option<&mut LoggedRequest> {
        self.entries.iter_mut().rev().filter(|entry| *entry.id == *id).nth(1)
    }

    pub fn mark_mocked(&mut self, id: String, url: &str) {
        if let Some(entry) = self.get_mut(&id).filter(|entry| entry.summary.url == url) {
            entry.summary.mocked = true;
        } else {
            self.mocked_early.push(id);
            drop_oldest(&mut self.mocked_early, KEPT, |_| true);
        }
    }

    /// An error page seldom has CORS headers, so only the wire tells its status. Another process than the page's
    /// reports that, often before the request or its last hop is in the log.
    pub fn note_wire_status(&mut self, id: String, status: u16) {
        self.wire_errors.retain(|(other, _)| *other != id);
        if status >= 400 {
            if let Some(entry) = self.get_mut(&id) {
                entry.summary.status.get_or_insert(status);
            }
            self.wire_errors.push((id, status));
            drop_oldest(&mut self.wire_errors, KEPT, |_| true);
        }
    }

    fn wire_error(&self, id: &str) -> Option<u16> {
        self.wire_errors.iter().find(|(other, _)| other == id).map(|(_, status)| *status)
    }

    /// The site's traffic, oldest first.
    pub fn listed(&self) -> impl Iterator<Item = &LoggedRequest> + Clone {
        self.entries.iter().filter(|entry| !entry.is_internal)
    }

    pub fn listed_mut(&mut self) -> impl Iterator<Item = &mut LoggedRequest> {
        self.entries.iter_mut().filter(|entry| !entry.is_internal)
    }

    /// Ends the pending requests of a frame that has gone. The browser does not always say so.
    pub fn abandon_frame(&mut self, frame: &str) {
        for entry in self.entries.iter_mut().filter(|entry| entry.is_pending() && *entry.frame == *frame) {
            entry.end(RequestState::Failed(NetError::Aborted));
        }
    }

    /// Gives a new top document the request that brought it, and ends what the old one left pending.
    pub fn begin_document(&mut self, loader: &str, document: u32) {
        for entry in &mut self.entries {
            if *entry.id == *loader {
                entry.epoch.document = document;
            } else if entry.is_pending() {
                entry.end(RequestState::Failed(NetError::Aborted));
            }
        }
    }

    /// Drops the oldest requests that tell nothing. A failure stays longest, and with it any retry that made up for it.
    fn cut_back(&mut self) {
        let troubled = self.entries.iter().filter(|entry| entry.shows_trouble());
        let troubled: FxHashSet<String> = troubled.map(|entry| entry.summary.url.clone()).collect();
        let tells = |entry: &LoggedRequest| {
            entry.is_pending() || entry.summary.kind == ResourceKind::Document || troubled.contains(&entry.summary.url)
        };
        drop_oldest(&mut self.entries, KEPT, tells);
        self.latest = self.entries.iter().enumerate().map(|(index, entry)| (Arc::clone(&entry.id), index)).collect();
        self.wire.retain(|id| self.latest.contains_key(id));
    }
}

/// Shortens a log to `kept` entries. Of its older half, those that do not `matter` go first.
pub(super) fn drop_oldest<T>(log: &mut Vec<T>, kept: usize, matters: impl Fn(&T) -> bool) {
    let (excess, older_half) = (log.len().saturating_sub(kept), log.len() / 2);
    log.extract_if(..older_half, |entry| !matters(entry)).take(excess).for_each(drop);
    log.drain(..log.len().saturating_sub(kept));
}

pub(crate) fn milliseconds_since(start: Instant) -> u64 {
    start.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
}

#[cfg(test)]
impl LoggedRequest {
    pub fn answered(id: &str, url: &str, status: u16) -> Self {
        let summary = NetRequest {
            url: url.to_owned(),
            status: Some(status),
            state: RequestState::Done,
            ..NetRequest::default()
        };
        Self {
            summary,
            id: id.into(),
            frame: Arc::default(),
            epoch: Epoch::default(),
            began: Instant::now(),
            is_internal: false,
            is_reported: false,
            details: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answered(id: usize, url: &str, status: u16) -> LoggedRequest {
        LoggedRequest::answered(&id.to_string(), url, status)
    }

    #[test]
    fn a_full_log_keeps_a_failure_with_its_retry_and_the_newest_requests() {
        let mut log = RequestLog::default();
        log.push(answered(0, "/api", 500));
        log.push(answered(1, "/api", 200));
        (2..5000).for_each(|id| log.push(answered(id, &format!("/module/{id}"), 200)));

        let kept: Vec<_> = log.listed().map(|entry| (entry.summary.number, entry.summary.status)).collect();
        assert!(kept.len() <= KEPT + KEPT / 4);
        assert_eq!(kept[..2], [(1, Some(500)), (2, Some(200))]);
        assert_eq!(log.get("4999").map(|entry| entry.summary.number), Some(5000));
        assert!(log.get("2").is_none());
    }

    #[test]
    fn an_error_on_the_wire_reaches_the_last_hop_in_any_order() {
        const HOP: u16 = 0;
        for (events, status) in [
            (&[HOP, 500][..], Some(500)),
            (&[500, HOP], Some(500)),
            (&[HOP, 302, HOP, 500], Some(500)),
            (&[HOP, 302, 500, HOP], Some(500)),
            (&[302, 500, HOP, HOP], Some(500)),
            (&[HOP, 401, 302, HOP], None),
            (&[200, HOP], None),
        ] {
            let mut log = RequestLog::default();
            log.note_wire_status("2".to_owned(), 404);
            for event in events {
                let mut hop = answered(1, "/api", 200);
                hop.summary.status = None;
                if *event == HOP { log.push(hop) } else { log.note_wire_status("1".to_owned(), *event) }
            }
            assert_eq!(log.get("1").unwrap().summary.status, status, "{events:?}");
        }
    }

    #[test]
    fn a_flood_of_failures_is_bounded_too() {
        let mut log = RequestLog::default();
        (0..5000).for_each(|id| log.push(answered(id, "/api", 500)));
        assert!(log.listed().count() <= KEPT + KEPT / 4);
        assert!(log.get("4999").is_some());
    }
}
