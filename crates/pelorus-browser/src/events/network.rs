//! Network events: they fill the request log, and tell the status of each document and the files that a step waits for.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
    time::Instant,
};

use pelorus_core::{NetError, NetRequest, Notice, Realm, RequestState, ResourceKind};
use serde::Deserialize;
use url::{Position, Url};

use crate::{
    cdp::{Incoming, Session},
    state::{Answer, InterceptAll, LoggedRequest, Navigation, TabState, milliseconds_since},
};

const LONGEST_URL: usize = 8 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    request_id: Arc<str>,
    loader_id: String,
    #[serde(default)]
    frame_id: Arc<str>,
    #[serde(default)]
    r#type: String,
    request: Content,
    redirect_response: Option<Head>,
    initiator: Initiator,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    url: String,
    method: String,
    #[serde(default)]
    post_data: String,
}

#[derive(Deserialize)]
struct Initiator {
    r#type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answered {
    request_id: String,
    response: Head,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    status: u16,
    #[serde(default)]
    mime_type: String,
    #[serde(default)]
    headers: AnswerHeaders,
}

/// HTTP/2 has only lower-case names.
#[derive(Default, Deserialize)]
struct AnswerHeaders {
    #[serde(rename = "retry-after", alias = "Retry-After", alias = "Retry-after")]
    retry_after: Option<String>,
}

/// An answer as it came over the wire, before the browser's rules could hide it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnsweredOnWire {
    request_id: String,
    status_code: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ended {
    request_id: String,
    error_text: Option<String>,
    blocked_reason: Option<String>,
    cors_error_status: Option<CorsStatus>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CorsStatus {
    cors_error: String,
}

/// The fields of the events of a socket; each has some of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SocketEvent {
    request_id: Arc<str>,
    url: String,
    error_message: String,
}

pub(super) fn apply(tab: &mut TabState, event: &Incoming) -> Option<()> {
    match event.method {
        "Network.requestWillBeSent" => sent(tab, event.parse()?, &event.session),
        "Network.responseReceived" => answered(tab, event.parse()?),
        "Network.responseReceivedExtraInfo" => {
            let AnsweredOnWire { request_id, status_code } = event.parse()?;
            tab.requests.note_wire_status(request_id, status_code);
            Some(())
        }
        "Network.loadingFinished" | "Network.loadingFailed" => ended(tab, &event.parse()?),
        "Network.webSocketCreated" => {
            let SocketEvent { request_id, url, .. } = event.parse()?;
            let summary =
                NetRequest { method: "GET".to_owned(), url, kind: ResourceKind::Socket, ..NetRequest::default() };
            log(tab, summary, request_id, Arc::default(), &event.session);
            Some(())
        }
        "Network.webSocketHandshakeResponseReceived" => {
            let Answered { request_id, response } = event.parse()?;
            let socket = tab.requests.get_mut(&request_id)?;
            socket.summary.status = Some(response.status);
            socket.end(RequestState::Done);
            Some(())
        }
        "Network.webSocketFrameError" | "Network.webSocketClosed" => socket_ended(tab, &event.parse()?),
        "Network.webSocketFrameSent" => {
            tab.step.sent = true;
            Some(())
        }
        _ => None,
    }
}

fn sent(tab: &mut TabState, sent: Sent, session: &Session) -> Option<()> {
    let Sent { request_id, loader_id, frame_id, r#type, request, redirect_response, initiator } = sent;
    let Content { url, method, post_data } = request;
    // A request that is being held may be reported before it is judged, and must not pass for its own repeat.
    if let (None, Some(filter)) = (tab.intercept_all, &tab.secret_filter) {
        let is_from_form = tab.step.commits == 0 && kind_of(&r#type) != ResourceKind::Beacon;
        let request = crate::state::Outgoing { method: &method, url: &url, body: &post_data };
        tab.secret_requests.note(filter.as_ref(), request, is_from_form);
    }
    if let Some((head, earlier_hop)) = redirect_response.zip(tab.requests.get_mut(&request_id)) {
        earlier_hop.summary.status = Some(head.status);
        earlier_hop.end(RequestState::Done);
    }
    let kind = if initiator.r#type == "preflight" { ResourceKind::Fetch } else { kind_of(&r#type) };
    tab.step.sent |= matches!(kind, ResourceKind::Document | ResourceKind::Fetch | ResourceKind::Beacon);
    let is_file = matches!(kind, ResourceKind::Script | ResourceKind::Style);
    if kind == ResourceKind::Document && *request_id == *loader_id {
        let frame = tab.frames.get_mut(&frame_id)?;
        frame.navigation = Navigation::Fetching(url.clone());
        frame.answer = Answer { loader: loader_id, ..Answer::default() };
        tab.step.loading_frames.insert(Arc::clone(&frame_id));
    } else if url.starts_with("data:") || url.starts_with("blob:") {
        return None;
    } else if is_file && !loader_id.is_empty() && url.starts_with("http") {
        // A step waits for files here, and for `fetch` and XHR in the page, where their cause is known.
        // A worker's scripts have no loader, and the page does not depend on them to draw.
        tab.step.loading_files.insert(Arc::clone(&request_id));
    }
    let body_hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(post_data);
    log(tab, NetRequest { method, url, kind, body_hash, ..NetRequest::default() }, request_id, frame_id, session);
    Some(())
}

fn log(tab: &mut TabState, summary: NetRequest, id: Arc<str>, frame: Arc<str>, session: &Session) {
    let is_remote = ["http", "ws", "file"].iter().any(|scheme| summary.url.starts_with(scheme));
    let realm = match tab.realm_of(session) {
        Realm::Page if frame != tab.id && tab.frames.contains_key(&frame) => Realm::Frame,
        realm => realm,
    };
    tab.requests.push(LoggedRequest {
        summary: NetRequest { url: bounded(summary.url), realm, started_ms: milliseconds_since(tab.opened), ..summary },
        id,
        frame,
        epoch: tab.epoch,
        began: Instant::now(),
        is_internal: !is_remote || tab.intercept_all == Some(InterceptAll::ServeBlanks),
        is_reported: false,
        details: None,
    });
}

/// An overlong address loses whole parts. To cut it anywhere could leave half a secret, which no mask finds.
fn bounded(url: String) -> String {
    if url.len() <= LONGEST_URL {
        return url;
    }
    let Ok(parsed) = Url::parse(&url) else { return "…".to_owned() };
    let starts = [Position::BeforeQuery, Position::BeforePath].map(|end| &parsed[..end]);
    format!("{}…", starts.into_iter().find(|start| start.len() <= LONGEST_URL).unwrap_or_default())
}

fn kind_of(resource_type: &str) -> ResourceKind {
    match resource_type {
        "Document" => ResourceKind::Document,
        "Script" => ResourceKind::Script,
        "Stylesheet" => ResourceKind::Style,
        "XHR" | "Fetch" | "Preflight" => ResourceKind::Fetch,
        "EventSource" => ResourceKind::EventSource,
        "Ping" | "CSPViolationReport" => ResourceKind::Beacon,
        "Image" => ResourceKind::Image,
        "Font" => ResourceKind::Font,
        "Media" => ResourceKind::Media,
        _ => ResourceKind::Other,
    }
}

fn answered(tab: &mut TabState, Answered { request_id, response }: Answered) -> Option<()> {
    let request = tab.requests.get_mut(&request_id)?;
    (request.summary.status, request.summary.mime) = (Some(response.status), response.mime_type);
    request.summary.waiting_ms = Some(milliseconds_since(request.began));
    request.summary.retry_after = response.headers.retry_after;
    if let Some(frame) = tab.frames.get_mut(&request.frame).filter(|frame| frame.answer.loader == request_id) {
        frame.answer.status = Some(response.status);
    }
    notify_if_failed(tab, &request_id)
}

fn ended(tab: &mut TabState, ended: &Ended) -> Option<()> {
    let id = ended.request_id.as_str();
    let request = tab.requests.get_mut(id)?;
    request.end(ended.error().map_or(RequestState::Done, RequestState::Failed));
    let (frame, error) = (Arc::clone(&request.frame), request.summary.error().cloned());
    notify_if_failed(tab, id);
    tab.step.files_ended += u32::from(tab.step.loading_files.remove(id));
    if ended.error_text.is_some() {
        let frame = tab.frames.get_mut(&frame).filter(|frame| frame.answer.loader == id)?;
        // After a real failure, the browser's error page is still to commit. A download and a 204 end as aborted.
        frame.navigation = if error.is_some() { Navigation::announced() } else { Navigation::None };
        frame.answer.error = error;
    }
    Some(())
}

impl Ended {
    fn error(&self) -> Option<NetError> {
        let name = self.error_text.as_deref()?;
        Some(match (&self.cors_error_status, &self.blocked_reason) {
            (Some(cors), _) => NetError::Blocked(format!("CORS: {}", cors.cors_error)),
            (None, Some(reason)) if name.is_empty() => NetError::Blocked(reason.clone()),
            (None, _) => NetError::from_chromium(name),
        })
    }
}

/// A failed handshake has no event but an error, whose text ends in the status or in the name of a network error.
fn socket_ended(tab: &mut TabState, event: &SocketEvent) -> Option<()> {
    let socket = tab.requests.get_mut(&event.request_id).filter(|socket| socket.is_pending())?;
    let last_word = event.error_message.rsplit(' ').next().unwrap_or_default();
    socket.summary.status = last_word.parse().ok().filter(|status| (100..600).contains(status));
    socket.end(match last_word {
        _ if socket.summary.status.is_some() => RequestState::Done,
        "" => RequestState::Failed(NetError::Aborted),
        name if name.starts_with("net::") => RequestState::Failed(NetError::from_chromium(name)),
        _ => RequestState::Failed(NetError::Other(event.error_message.clone())),
    });
    Some(())
}

/// Tells of a failed file that the step waits for.
fn notify_if_failed(tab: &mut TabState, id: &str) -> Option<()> {
    let request = &tab.requests.get(tab.step.loading_files.get(id)?)?.summary;
    let notice = Notice::RequestFailed { cause: request.failure()?, url: request.url.clone(), status: request.status };
    tab.add_notice(notice);
    Some(())
}
