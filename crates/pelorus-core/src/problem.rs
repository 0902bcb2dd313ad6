//! Trouble that a page had while it loaded or reacted.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::PageText;

/// A failed request, an exception or a console error.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    /// What had the trouble.
    pub kind: ProblemKind,
    /// What a script said or threw, or what became of a request.
    pub message: String,
    /// The address of the request, or the source of the message as `url:line:column`.
    pub url: Option<String>,
    /// The HTTP status of the request, if it was answered.
    pub status: Option<u16>,
    /// Whether it fails the page.
    pub fatal: bool,
}

/// What had the trouble.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProblemKind {
    /// An error that no script caught, or that the page displays.
    Exception,
    /// A script that did not load.
    Script,
    /// A style sheet or a font that did not load.
    Style,
    /// Any other request, such as a `fetch`.
    Request,
    /// A WebSocket that did not connect.
    Socket,
    /// An image, a video or a sound that did not load.
    Image,
    /// A call of `console.error`.
    Console,
}

impl ProblemKind {
    /// Whether the message is a script's own text, as against pelorus's words for a request.
    pub fn is_from_script(self) -> bool {
        matches!(self, Self::Exception | Self::Console)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, message, url, .. } = self;
        let source = url.as_ref().map(|url| format!(" (at {url})")).unwrap_or_default();
        match kind {
            ProblemKind::Exception => write!(f, "a script threw {message}{source}"),
            ProblemKind::Console => write!(f, "a script logged {message}{source}"),
            _ => write!(f, "the {kind} {} {message}", url.as_deref().unwrap_or_default()),
        }
    }
}

impl PageText for Problem {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit(&mut self.message);
        self.url.edit_text(edit);
    }
}
