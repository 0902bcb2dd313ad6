//! What a tab has requested, and what its scripts have logged and thrown.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{net_error::NetError, secrets::PageText};

/// A stretch of a tab's life, which ends now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Since {
    /// The last action began.
    Step,
    /// The top document that it shows was requested.
    Document,
    /// The tab opened.
    Tab,
}

/// The requests and console messages of a tab, with its frames and workers, each in the order in which they began.
///
/// The logs are bounded. When one is full, the oldest entries that show no trouble go first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traffic {
    /// Each hop of a redirect is a request of its own.
    pub requests: Vec<NetRequest>,
    /// Console messages and uncaught errors. A rejection that the page handles late is taken out again.
    pub messages: Vec<ConsoleMessage>,
}

/// Where in a tab something ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Realm {
    /// The top document.
    #[default]
    Page,
    /// An iframe.
    Frame,
    /// A worker or a service worker.
    Worker,
}

/// An HTTP request, or a WebSocket.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetRequest {
    /// Counts the tab's requests from 1.
    pub number: u32,
    /// Such as `GET`.
    pub method: String,
    /// The address, without its fragment.
    pub url: String,
    /// What the page wants it for.
    pub kind: ResourceKind,
    /// Who made it. An iframe's own document counts as the frame's.
    pub realm: Realm,
    /// The HTTP status. A request that failed has one too, if the browser hid the answer or the body broke off.
    pub status: Option<u16>,
    /// The MIME type of the answer, without parameters; empty until there is one.
    pub mime: String,
    /// The `Retry-After` header of the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after: Option<String>,
    /// Tells requests to one address apart by what they send.
    #[serde(skip)]
    pub body_hash: u64,
    /// How far it has come.
    pub state: RequestState,
    /// When it began, in milliseconds since the tab opened.
    pub started_ms: u64,
    /// How long it took, or has taken so far.
    pub duration_ms: u64,
    /// How long it took until the answer's headers had come.
    #[serde(default)]
    pub waiting_ms: Option<u64>,
    /// Whether a mock answered or delayed it.
    pub mocked: bool,
    /// Whether it is pending, at an address that has been found to keep requests waiting.
    pub is_long_poll: bool,
}

/// What a page wants a request for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "most variants are named for what they load")]
pub enum ResourceKind {
    Document,
    Script,
    Style,
    /// A `fetch` or XHR, or the CORS preflight of one.
    Fetch,
    EventSource,
    Socket,
    /// A beacon, a ping or a report, whose answer no one reads.
    Beacon,
    Image,
    Font,
    Media,
    #[default]
    Other,
}

/// How far a request has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RequestState {
    /// The answer, or the end of its body, has yet to come.
    #[default]
    Pending,
    /// It was answered, with whatever status. For a socket, that is the handshake.
    Done,
    /// It ended with no whole answer.
    Failed(NetError),
}

impl NetRequest {
    /// The network error that ended it. A request that the page gave up has none.
    pub fn error(&self) -> Option<&NetError> {
        match &self.state {
            RequestState::Failed(error) if *error != NetError::Aborted => Some(error),
            _ => None,
        }
    }

    /// Whether it has been answered, and the page has not read the body to its end. The browser then tells of no end,
    /// or of a cancellation, even if the whole body has come.
    pub fn has_unread_body(&self) -> bool {
        self.status.is_some() && matches!(self.state, RequestState::Pending | RequestState::Failed(NetError::Aborted))
    }

    /// How long the server took: until the body's end, or until the headers if the body is unread.
    pub fn server_ms(&self) -> u64 {
        if self.has_unread_body() { self.waiting_ms.unwrap_or(self.duration_ms) } else { self.duration_ms }
    }

    /// Why it failed, if it did: its status of 400 or more, or its network error.
    pub fn failure(&self) -> Option<String> {
        match self.status {
            Some(status @ 400..) => Some(status.to_string()),
            _ => self.error().map(NetError::to_string),
        }
    }
}

/// A console message, or an error that no script caught.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsoleMessage {
    /// How it came about.
    pub level: Level,
    /// What it says. An error's text is its name and message, without the stack.
    pub text: String,
    /// Where it ran.
    pub realm: Realm,
    /// The calls that led to it, innermost first.
    pub stack: Vec<SourceLocation>,
    /// When it came, in milliseconds since the tab opened.
    pub at_ms: u64,
}

/// The kind of a console message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    /// `console.debug`.
    Debug,
    /// `console.log`, `console.info` and the like.
    #[default]
    Log,
    /// `console.warn`.
    Warning,
    /// `console.error`, or a failed `console.assert`.
    Error,
    /// An exception that no script caught.
    Exception,
    /// A promise that was rejected with no handler.
    Rejection,
}

impl Level {
    /// Whether a script was cut short by it.
    pub fn is_uncaught(self) -> bool {
        matches!(self, Self::Exception | Self::Rejection)
    }

    /// Whether it is a console error, or uncaught.
    pub fn is_error(self) -> bool {
        self == Self::Error || self.is_uncaught()
    }
}

impl ConsoleMessage {
    /// The place where it arose.
    pub fn source(&self) -> Option<&SourceLocation> {
        self.stack.first()
    }
}

/// A place in a script. It displays as `url:line:column`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    /// The script's address, or the document's for an inline script.
    pub url: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
}

impl SourceLocation {
    /// As it displays, but with only the path if it is on the origin of `page`.
    pub fn relative_to(&self, page: Option<&Url>) -> String {
        match Url::parse(&self.url) {
            Ok(url) if page.is_some_and(|page| page.origin() == url.origin()) => {
                format!("{}:{}:{}", url.path(), self.line, self.column)
            }
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.url, self.line, self.column)
    }
}

impl PageText for Traffic {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        self.requests.edit_text(edit);
        self.messages.edit_text(edit);
    }
}

impl PageText for NetRequest {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        [&mut self.method, &mut self.url, &mut self.mime].into_iter().for_each(&mut *edit);
        // A socket's error may quote a header.
        if let RequestState::Failed(NetError::Other(text)) = &mut self.state {
            edit(text);
        }
    }
}

impl PageText for ConsoleMessage {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit(&mut self.text);
        self.stack.iter_mut().for_each(|call| edit(&mut call.url));
    }
}
