//! Answers a held request as a mock says.

use std::{collections::BTreeMap, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use chromiumoxide::cdp::browser_protocol::{
    fetch::{ContinueRequestParams, FailRequestParams, FulfillRequestParams, HeaderEntry},
    network::ErrorReason,
};
use pelorus_core::{Mock, MockAnswer};
use serde::de::IgnoredAny;

use crate::cdp::Session;

/// What a mock needs to know of a request.
pub(super) struct MockedRequest<'a> {
    /// How the request goes on if the server is to answer.
    pub onward: ContinueRequestParams,
    pub headers: &'a BTreeMap<String, String>,
    pub resource_type: &'a str,
}

impl MockedRequest<'_> {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// A mock stands in for a server that would allow the page's origin.
    fn cors_headers(&self) -> Vec<HeaderEntry> {
        let echoes = [
            ("Access-Control-Allow-Origin", self.header("Origin")),
            ("Access-Control-Allow-Credentials", self.header("Origin").and(Some("true"))),
            ("Access-Control-Allow-Methods", self.header("Access-Control-Request-Method")),
            ("Access-Control-Allow-Headers", self.header("Access-Control-Request-Headers")),
        ];
        echoes.into_iter().filter_map(|(name, value)| Some(HeaderEntry::new(name, value?))).collect()
    }

    fn reply(&self, status: u16, body: &[u8], content_type: &str) -> FulfillRequestParams {
        let own = [HeaderEntry::new("Content-Type", content_type), HeaderEntry::new("Cache-Control", "no-cache")];
        FulfillRequestParams {
            response_headers: Some(own.into_iter().chain(self.cors_headers()).collect()),
            // The browser refuses a status that it has no phrase for.
            response_phrase: Some("Mocked".to_owned()),
            body: Some(BASE64_STANDARD.encode(body).into()),
            ..FulfillRequestParams::new(self.onward.request_id.clone(), status)
        }
    }

    fn content_type(&self, body: &[u8]) -> &'static str {
        match self.resource_type {
            "Script" => "text/javascript; charset=utf-8",
            "Stylesheet" => "text/css; charset=utf-8",
            "EventSource" => "text/event-stream",
            // The browser tells every other kind of image by its first bytes.
            "Image" => {
                if body.starts_with(b"<") {
                    "image/svg+xml"
                } else {
                    "image/png"
                }
            }
            _ if serde_json::from_slice::<IgnoredAny>(body).is_ok() => "application/json",
            _ if body.trim_ascii_start().starts_with(b"<") => "text/html; charset=utf-8",
            _ => "text/plain; charset=utf-8",
        }
    }
}

pub(super) fn answer(session: &Session, mock: &Mock, request: MockedRequest) {
    let (session, id) = (session.clone(), request.onward.request_id.clone());
    let is_preflight = request.header("Access-Control-Request-Method").is_some();
    let send: Box<dyn FnOnce() + Send> = match &mock.answer {
        MockAnswer::Server if is_preflight => return session.post(request.onward),
        _ if is_preflight => return session.post(request.reply(204, b"", "text/plain")),
        MockAnswer::Server => Box::new(move || session.post(request.onward)),
        MockAnswer::Abort => Box::new(move || session.post(FailRequestParams::new(id, ErrorReason::ConnectionRefused))),
        MockAnswer::Reply { status, body, content_type } => {
            let reply =
                request.reply(*status, body, content_type.as_deref().unwrap_or_else(|| request.content_type(body)));
            Box::new(move || session.post(reply))
        }
    };
    let delay = Duration::from_millis(mock.delay_ms);
    tokio::spawn(async move {
        tokio::time::sleep(delay).await;
        send();
    });
}
