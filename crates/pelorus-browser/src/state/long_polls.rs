//! Tells a request that is slow from one that will never end, and remembers the latter, so that a job waits for it once.

use std::time::{Duration, Instant};

use pelorus_core::{NetRequest, RequestState};
use rustc_hash::FxHashSet;

use super::request_log::LoggedRequest;

/// How long an endpoint has to be silent, in all tabs, for a pending request to it to count as a long poll.
/// While it answers others, the request is only waiting its turn.
pub(crate) const SILENCE: Duration = Duration::from_secs(10);
const REMEMBERED: usize = 64;

/// The endpoints of a browser's long polls.
#[derive(Default)]
pub(crate) struct LongPolls {
    endpoints: FxHashSet<String>,
    /// Those that send their headers at once, and hold back the body.
    streams: FxHashSet<String>,
}

impl LongPolls {
    /// Learns from the requests of one document. `all` are those of every tab.
    pub fn learn<'a>(
        &mut self,
        document: &[&LoggedRequest],
        all: &(impl Iterator<Item = &'a LoggedRequest> + Clone),
        silence: Duration,
    ) {
        let Self { endpoints, streams } = self;
        // A server that was only slow to start has answered by now, and is not being asked again.
        endpoints.retain(|known| {
            let mut requests = document.iter().filter(|request| endpoint(request) == known).peekable();
            requests.peek().is_none() || requests.any(|request| !is_answered(request, streams))
        });
        for request in
            document.iter().filter(|request| is_waiting(request, streams) && request.began.elapsed() >= silence)
        {
            let mut answered = all.clone().filter(|other| is_answered(other, streams));
            let has_spoken =
                answered.any(|other| endpoint(other) == endpoint(request) && answered_at(other).elapsed() < silence);
            if !has_spoken && endpoints.len() < REMEMBERED {
                endpoints.insert(endpoint(request).to_owned());
            }
        }
    }

    /// Learns from a request that the page itself says it is waiting for.
    pub fn learn_from_page(&mut self, awaited: &LoggedRequest, silence: Duration) {
        let holds_body_back =
            awaited.is_pending() && awaited.summary.status.is_some() && answered_at(awaited).elapsed() >= silence;
        if holds_body_back && self.streams.len() < REMEMBERED {
            self.streams.insert(endpoint(awaited).to_owned());
        }
    }

    pub fn has(&self, request: &LoggedRequest) -> bool {
        is_waiting(request, &self.streams) && self.endpoints.contains(endpoint(request))
    }

    pub fn endpoints(&self) -> Vec<String> {
        self.endpoints.iter().cloned().collect()
    }
}

/// A request stays pending for ever if the page looks only at its status, as a check of the login may. So only a body
/// that may be a stream has to end.
fn is_answered(request: &LoggedRequest, streams: &FxHashSet<String>) -> bool {
    let NetRequest { state, status, mime, .. } = &request.summary;
    let may_stream = (*status == Some(200) && !matches!(mime.as_str(), "" | "application/json"))
        || streams.contains(endpoint(request));
    *state == RequestState::Done || (status.is_some() && !may_stream)
}

fn is_waiting(request: &LoggedRequest, streams: &FxHashSet<String>) -> bool {
    request.is_pending() && !is_answered(request, streams)
}

fn answered_at(request: &LoggedRequest) -> Instant {
    request.began + Duration::from_millis(request.summary.server_ms())
}

/// The address without its query, in which a poll keeps its cursor.
fn endpoint(request: &LoggedRequest) -> &str {
    request.summary.url.split('?').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A request that began this many seconds ago, and took that many if it has ended.
    fn request(url: &str, age: u64, took: Option<u64>) -> LoggedRequest {
        let mut request = LoggedRequest::answered("", url, 200);
        request.began -= Duration::from_secs(age);
        request.summary.status = took.and(Some(200));
        request.summary.duration_ms = took.unwrap_or_default() * 1000;
        request.summary.state = took.map_or(RequestState::Pending, |_| RequestState::Done);
        request
    }

    #[test]
    fn a_request_is_a_long_poll_once_its_endpoint_has_been_silent_in_every_tab() {
        let cases = [
            (request("/events?since=2", 11, None), request("/other", 1, Some(0)), true),
            (request("/events?since=2", 11, None), request("/events?since=1", 12, Some(1)), true),
            (request("/me", 9, None), request("/other", 1, Some(0)), false),
            (request("/me", 15, None), request("/me", 15, Some(13)), false),
        ];
        for (pending, other, is_long_poll) in cases {
            let mut polls = LongPolls::default();
            polls.learn(&[&pending], &[&pending, &other].into_iter(), SILENCE);
            assert_eq!(polls.has(&pending), is_long_poll, "{:?}", pending.summary);
        }
    }

    #[test]
    fn an_answer_whose_body_is_unread_is_no_long_poll_unless_it_may_be_a_stream() {
        let cases = [(200, "application/json", false), (401, "text/html", false), (200, "text/event-stream", true)];
        for (status, mime, is_long_poll) in cases {
            let (mut unread, mut polls) = (request("/me", 11, None), LongPolls::default());
            (unread.summary.status, unread.summary.mime) = (Some(status), mime.to_owned());
            polls.learn(&[&unread], &[&unread].into_iter(), SILENCE);
            assert_eq!(polls.has(&request("/me", 0, None)), is_long_poll, "{status} {mime}");
        }
    }

    #[test]
    fn a_body_that_the_page_has_long_waited_for_is_a_long_poll() {
        let headed = |age| {
            let mut request = request("/events", age, None);
            (request.summary.status, request.summary.mime) = (Some(200), "application/json".to_owned());
            request
        };
        for (age, is_long_poll) in [(11, true), (9, false)] {
            let (awaited, next, mut polls) = (headed(age), headed(0), LongPolls::default());
            polls.learn_from_page(&awaited, SILENCE);
            polls.learn(&[&awaited], &[&awaited].into_iter(), SILENCE);
            polls.learn(&[&next], &[&next].into_iter(), SILENCE);
            assert_eq!(polls.has(&next), is_long_poll, "{age}");
        }
    }

    #[test]
    fn it_is_known_at_once_in_the_next_document_until_it_answers_there() {
        let (first, next, answered) = (request("/me", 11, None), request("/me", 0, None), request("/me", 0, Some(0)));
        let mut polls = LongPolls::default();
        polls.learn(&[&first], &[&first].into_iter(), SILENCE);
        polls.learn(&[&answered, &next], &[&answered, &next].into_iter(), SILENCE);
        assert!(polls.has(&next));
        polls.learn(&[&answered], &[&answered].into_iter(), SILENCE);
        assert!(!polls.has(&next));
    }
}
