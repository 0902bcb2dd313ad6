//! A request in full. Its bodies stay in the browser until they are asked for.

use std::time::{Duration, SystemTime};

use chromiumoxide::cdp::browser_protocol::network::{GetRequestPostDataParams, GetResponseBodyParams};
use futures::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use pelorus_core::{Body, Exchange, PageError, RequestState, ResourceKind};

use crate::{
    cdp::Content,
    state::{Details, Direction, LoggedRequest, WireHeaders},
    tab::Tab,
};

/// A page that hangs, or shows a dialog, gives no body.
const BODY_TIMEOUT: Duration = Duration::from_secs(3);

impl Tab {
    pub async fn exchange(&self, number: u32) -> Result<Exchange, PageError> {
        let found = self.with(|tab| {
            let entry = tab.requests.listed().find(|entry| entry.summary.number == number)?;
            Some(read(entry, &tab.requests.wire, true))
        });
        let missing = || PageError::Unsuitable(format!("this tab has no request {number}; list its requests first"));
        Ok(found.flatten().ok_or_else(missing)?.await)
    }

    pub async fn take_exchanges(&self, with_pending: bool) -> Vec<Exchange> {
        let is_due = |entry: &LoggedRequest| {
            entry.details.as_ref().is_some_and(|details| !details.is_archived) && (with_pending || !entry.is_pending())
        };
        let reads = self.with(|tab| {
            let due = tab.requests.listed().filter(|entry| is_due(entry));
            let reads: Vec<_> = due.map(|entry| read(entry, &tab.requests.wire, is_data(entry.summary.kind))).collect();
            for entry in tab.requests.listed_mut().filter(|entry| is_due(entry)) {
                entry.details.iter_mut().for_each(|details| details.is_archived = true);
            }
            reads
        });
        join_all(reads.unwrap_or_default()).await
    }
}

/// Whether its body is worth a place in an archive. Scripts, styles and images would be most of the size.
fn is_data(kind: ResourceKind) -> bool {
    matches!(kind, ResourceKind::Document | ResourceKind::Fetch | ResourceKind::Beacon | ResourceKind::Other)
}

fn read(entry: &LoggedRequest, wire: &WireHeaders, with_body: bool) -> BoxFuture<'static, Exchange> {
    let started =
        (SystemTime::now() - entry.began.elapsed()).duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let started_unix_ms = started.as_millis().try_into().unwrap_or_default();
    let mut exchange = Exchange { request: entry.summary(), started_unix_ms, ..Exchange::default() };
    let (Some(details), id) = (entry.details.as_deref().cloned(), entry.id.to_string()) else {
        return async { exchange }.boxed();
    };
    exchange.request_headers = wire.get(&id, Direction::Sent, &details).unwrap_or(&details.request_headers).list();
    exchange.response_headers =
        wire.get(&id, Direction::Received, &details).unwrap_or(&details.response_headers).list();
    let Details { session, is_redirect, request_body, messages, .. } = details;
    let has_no_body = is_redirect
        || exchange.request.kind == ResourceKind::Socket
        || matches!(
            (exchange.request.status, &exchange.request.state),
            (Some(204), _) | (None, RequestState::Failed(_))
        );
    async move {
        let body =
            |content: Result<Content, _>| content.map_or(Body::Unavailable, |content| Body::of(content.into_bytes()));
        let request_body = match request_body {
            Body::Unavailable => {
                body(session.ask_within(BODY_TIMEOUT, GetRequestPostDataParams::new(id.clone())).await)
            }
            reported => reported,
        };
        let response_body = match (has_no_body, with_body) {
            (true, _) => Body::None,
            (false, false) => Body::Unavailable,
            (false, true) => body(session.ask_within(BODY_TIMEOUT, GetResponseBodyParams::new(id)).await),
        };
        Exchange { request_body, response_body, messages: messages.into(), ..exchange }
    }
    .boxed()
}
