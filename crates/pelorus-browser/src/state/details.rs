//! The headers and bodies of requests. They are kept only where someone may ask for them, and parsed only then.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use pelorus_core::{Body, SocketMessage};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use crate::cdp::Session;

const LONGEST_HEADERS: usize = 32 << 10;
const MOST_MESSAGES: usize = 20;
const LONGEST_MESSAGE: usize = 16 << 10;
const MOST_ON_WIRE: usize = 3000;
/// A redirect or a challenge adds one, and the browser gives up after 20.
const MOST_HOPS: usize = 32;

/// Headers, as the JSON object that the browser sent.
#[derive(Clone, Default)]
pub(crate) struct Headers(Option<Arc<RawValue>>);

#[derive(Clone)]
pub(crate) struct Details {
    /// The session that has its bodies.
    pub session: Session,
    /// How many redirects came before it.
    pub hop: usize,
    pub is_redirect: bool,
    pub request_headers: Headers,
    pub request_body: Body,
    pub response_headers: Headers,
    pub messages: VecDeque<SocketMessage>,
    /// Whether it has gone into a HAR file.
    pub is_archived: bool,
}

/// Headers as they went over the wire, cookies and all. The page's own events lack some, and come in any order with these.
#[derive(Default)]
pub(crate) struct WireHeaders(FxHashMap<String, [Vec<Headers>; 2]>);

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Sent,
    Received,
}

impl Headers {
    pub fn of(json: Option<&RawValue>) -> Self {
        Self(json.filter(|json| json.get().len() <= LONGEST_HEADERS).map(|json| json.to_owned().into()))
    }

    /// The browser joins the values of a repeated header by newlines. HTTP/2's pseudo-headers are left out.
    pub fn list(&self) -> Vec<(String, String)> {
        let headers: BTreeMap<String, String> =
            self.0.as_ref().and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default();
        let headers = headers.iter().filter(|(name, _)| !name.starts_with(':'));
        headers.flat_map(|(name, values)| values.split('\n').map(|value| (name.clone(), value.to_owned()))).collect()
    }
}

impl Details {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            hop: 0,
            is_redirect: false,
            request_headers: Headers::default(),
            request_body: Body::None,
            response_headers: Headers::default(),
            messages: VecDeque::new(),
            is_archived: false,
        }
    }

    pub fn add_message(&mut self, sent: bool, body: Body) {
        let is_too_long = matches!(&body, Body::Text { text, .. } if text.len() > LONGEST_MESSAGE);
        self.messages.push_back(SocketMessage { sent, body: if is_too_long { Body::Unavailable } else { body } });
        if self.messages.len() > MOST_MESSAGES {
            self.messages.pop_front();
        }
    }
}

impl WireHeaders {
    pub fn add(&mut self, id: String, direction: Direction, headers: Headers) {
        if self.0.len() < MOST_ON_WIRE || self.0.contains_key(&id) {
            let hops = &mut self.0.entry(id).or_default()[direction as usize];
            hops.truncate(MOST_HOPS);
            hops.push(headers);
        }
    }

    pub fn get(&self, id: &str, direction: Direction, details: &Details) -> Option<&Headers> {
        let hops = self.0.get(id)?[direction as usize].get(details.hop..)?;
        if details.is_redirect { hops.first() } else { hops.last() }
    }

    pub fn retain(&mut self, is_logged: impl Fn(&str) -> bool) {
        self.0.retain(|id, _| is_logged(id));
    }
}
