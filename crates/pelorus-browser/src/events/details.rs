//! Network events, read a second time for the headers, bodies and messages that only a developer asks for.

use pelorus_core::Body;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    cdp::Incoming,
    state::{Details, Direction, Headers, TabState},
};

/// The fields of all these events; each has some of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event<'a> {
    request_id: String,
    #[serde(borrow)]
    headers: Option<&'a RawValue>,
    #[serde(default)]
    request: Message<'a>,
    #[serde(default)]
    response: Message<'a>,
    redirect_response: Option<Message<'a>>,
    #[serde(default)]
    data: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    headers: Option<&'a RawValue>,
    post_data: Option<String>,
    has_post_data: bool,
    opcode: u8,
    payload_data: String,
}

/// The opcode of a WebSocket's text messages. Any other kind comes in base64.
const TEXT: u8 = 1;

/// Follows `network::apply`, which has put the request into the log.
pub(super) fn apply(tab: &mut TabState, incoming: &Incoming) -> Option<()> {
    let (_, name) = incoming.method.split_once('.')?;
    let event: Event = serde_json::from_str(incoming.params.get()).ok()?;
    if name.ends_with("ExtraInfo") {
        let direction = if name.starts_with("request") { Direction::Sent } else { Direction::Received };
        tab.requests.wire.add(event.request_id, direction, Headers::of(event.headers));
        return Some(());
    }
    let mut hop = 0;
    if let Some(redirect) = &event.redirect_response {
        let earlier = tab.requests.earlier_hop(&event.request_id)?.details.as_mut()?;
        (earlier.is_redirect, earlier.response_headers) = (true, Headers::of(redirect.headers));
        hop = earlier.hop + 1;
    }
    let entry = tab.requests.get_mut(&event.request_id)?;
    let details =
        entry.details.get_or_insert_with(|| Box::new(Details { hop, ..Details::new(incoming.session.clone()) }));
    match name {
        "requestWillBeSent" | "webSocketWillSendHandshakeRequest" => {
            details.request_headers = Headers::of(event.request.headers);
            details.request_body = match event.request.post_data {
                Some(text) => Body::of(text.into_bytes()),
                None if event.request.has_post_data => Body::Unavailable,
                None => Body::None,
            };
        }
        "responseReceived" | "webSocketHandshakeResponseReceived" => {
            details.response_headers = Headers::of(event.response.headers);
        }
        // A request may end in another session than it began in, as a worker's script and a foreign frame's document do.
        "loadingFinished" => details.session = incoming.session.clone(),
        "webSocketFrameSent" | "webSocketFrameReceived" => {
            let Message { opcode, payload_data, .. } = event.response;
            let size = payload_data.trim_end_matches('=').len() * 3 / 4;
            let body = if opcode == TEXT { Body::of(payload_data.into_bytes()) } else { Body::Binary { size } };
            details.add_message(name.ends_with("Sent"), body);
        }
        "eventSourceMessageReceived" => details.add_message(false, Body::of(event.data.into_bytes())),
        _ => {}
    }
    Some(())
}
