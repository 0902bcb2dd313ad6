//! Requests: the status of each document, the files that a step waits for, and failures.

use std::sync::Arc;

use pelorus_core::{Notice, PageLog};
use serde::Deserialize;

use super::{Navigation, TabState, frames::Answer};
use crate::cdp::Incoming;

/// Requests whose end is never reported, such as a worker's, must not pile up.
const MOST_REQUESTS: usize = 5_000;

pub(super) struct Request {
    pub url: String,
    pub frame: Arc<str>,
    pub is_document: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    request_id: String,
    loader_id: String,
    #[serde(default)]
    frame_id: Arc<str>,
    #[serde(default)]
    r#type: String,
    request: Content,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    url: String,
    #[serde(default)]
    post_data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answered {
    request_id: String,
    response: Status,
}

#[derive(Deserialize)]
struct Status {
    status: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ended {
    request_id: String,
    error_text: Option<String>,
}

pub(super) fn apply(tab: &mut TabState, event: &Incoming) -> Option<()> {
    match event.method {
        "Network.requestWillBeSent" => sent(tab, event.parse()?),
        "Network.responseReceived" => answered(tab, &event.parse()?),
        "Network.loadingFinished" | "Network.loadingFailed" => ended(tab, event.parse()?),
        "Network.webSocketFrameSent" => {
            tab.step.sent = true;
            Some(())
        }
        _ => None,
    }
}

fn sent(tab: &mut TabState, sent: Sent) -> Option<()> {
    let Sent { request_id, loader_id, frame_id, r#type, request: Content { url, post_data } } = sent;
    // A request that is being held may be reported before it is judged, and must not pass for its own repeat.
    if tab.hold.is_none() {
        tab.secret_requests.note(&url, &post_data);
    }
    let is_document = r#type == "Document" && request_id == loader_id;
    tab.step.sent |= matches!(r#type.as_str(), "Document" | "XHR" | "Fetch" | "Ping");
    if is_document {
        let frame = tab.frames.get_mut(&frame_id)?;
        frame.navigation = Navigation::Fetching(url.clone());
        frame.answer = Answer { loader: loader_id, ..Answer::default() };
        tab.step.loading_frames.insert(Arc::clone(&frame_id));
    } else if !url.starts_with("http") || tab.requests.len() >= MOST_REQUESTS {
        return None;
    } else if matches!(r#type.as_str(), "Script" | "Stylesheet") && !loader_id.is_empty() {
        // `fetch` and XHR are followed in the page, where their cause is known. A worker's script
        // has no loader, and ends in a session that we don't hear.
        tab.step.loading_files.insert(request_id.clone());
    }
    tab.requests.insert(request_id, Request { url, frame: frame_id, is_document });
    Some(())
}

fn answered(tab: &mut TabState, answered: &Answered) -> Option<()> {
    let (request, status) = (tab.requests.get(&answered.request_id)?, answered.response.status);
    if let Some(frame) = tab.frames.get_mut(&request.frame).filter(|frame| frame.answer.loader == answered.request_id) {
        frame.answer.status = Some(status);
    }
    (status >= 400).then(|| failed(tab, &answered.request_id, status.to_string(), Some(status)))?
}

fn ended(tab: &mut TabState, Ended { request_id, error_text }: Ended) -> Option<()> {
    // A download, a 204 and a request that the page gave up on all end as aborted.
    let error = error_text.clone().filter(|error| error != "net::ERR_ABORTED");
    if let Some(error) = &error {
        failed(tab, &request_id, explain(error), None);
    }
    tab.step.loading_files.remove(&request_id);
    let request = tab.requests.remove(&request_id).filter(|request| request.is_document && error_text.is_some())?;
    let frame = tab.frames.get_mut(&request.frame).filter(|frame| frame.answer.loader == request_id)?;
    // After a real failure, the browser's error page is still to commit.
    frame.navigation = if error.is_some() { Navigation::announced() } else { Navigation::None };
    frame.answer.error = error;
    Some(())
}

fn failed(tab: &mut TabState, id: &str, cause: String, status: Option<u16>) -> Option<()> {
    let url = tab.requests.get(id)?.url.clone();
    tab.record(PageLog::Network(format!("{url} ({cause})")));
    tab.step.loading_files.contains(id).then(|| tab.tell(Notice::RequestFailed { url, cause, status }))
}

/// Puts Chromium's name for a network error into words, and keeps the name to search for.
pub(crate) fn explain(error: &str) -> String {
    let words = match error.trim_start_matches("net::ERR_") {
        "CONNECTION_REFUSED" => "the connection was refused; check that the server is running",
        "NAME_NOT_RESOLVED" => "the host name was not found; check its spelling",
        "TOO_MANY_REDIRECTS" => "it is a redirect loop",
        "CERT_AUTHORITY_INVALID" => {
            "its certificate is not from a trusted authority; name a private one with --ca-file"
        }
        "SSL_PROTOCOL_ERROR" => "the TLS handshake failed; check whether the server speaks plain http",
        "EMPTY_RESPONSE" | "CONNECTION_RESET" | "CONNECTION_CLOSED" => {
            "the server closed the connection without an answer"
        }
        "CONNECTION_TIMED_OUT" | "TIMED_OUT" | "ADDRESS_UNREACHABLE" => "the server can't be reached",
        "PROXY_CONNECTION_FAILED" | "TUNNEL_CONNECTION_FAILED" => "the proxy can't be reached or refused the request",
        "INVALID_AUTH_CREDENTIALS" => "the server asks for HTTP authentication",
        "UNSAFE_PORT" => "browsers refuse this port; serve it on another",
        other if other.starts_with("CERT_") => "its certificate is not valid",
        _ => return error.to_owned(),
    };
    format!("{words} ({error})")
}
