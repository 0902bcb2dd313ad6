//! What a step was still waiting for when its time ran out.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Work that a step started and that has not ended. JSON holds its description.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
#[non_exhaustive]
pub enum Pending {
    /// A `fetch` or XHR to this address.
    Request(String),
    /// The script or style sheet at this address.
    File(String),
    /// The download of the file with this name.
    Download(String),
    /// Only a document's `load` event, which an image can hold up for ever.
    PageLoad,
    /// A popup that the page has asked for.
    NewTab,
    /// A timed redirect, or a download that has yet to begin.
    Redirect,
    /// A timer or an animation frame.
    Timer,
    /// The answer of a WebSocket or a worker, or more of a stream.
    Message,
    /// Anything else that keeps the page busy.
    Activity,
    /// One that was read from JSON, where only its description is left.
    Described(String),
}

impl Pending {
    /// The part that came from the page.
    pub fn text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Request(text) | Self::File(text) | Self::Download(text) | Self::Described(text) => Some(text),
            _ => None,
        }
    }
}

impl fmt::Display for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Request(text) | Self::File(text) | Self::Described(text) => text,
            Self::Download(name) => return write!(f, "the download of {name}"),
            Self::PageLoad => "the page to load",
            Self::NewTab => "a new tab",
            Self::Redirect => "a redirect or a download",
            Self::Timer => "a timer",
            Self::Message => "a message",
            Self::Activity => "the page to come to rest",
        })
    }
}

impl From<Pending> for String {
    fn from(pending: Pending) -> Self {
        pending.to_string()
    }
}

impl From<String> for Pending {
    fn from(description: String) -> Self {
        Self::Described(description)
    }
}
