//! Answers that stand in for a server's.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::glob::RequestGlob;

/// What happens to the requests that match a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mock {
    /// Which requests.
    pub pattern: RequestGlob,
    /// How long each is held first, in milliseconds.
    #[serde(default)]
    pub delay_ms: u64,
    /// What it gets then.
    pub answer: MockAnswer,
}

/// What a mocked request gets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MockAnswer {
    /// The server's own answer.
    Server,
    /// A network error.
    Abort,
    /// This answer.
    Reply {
        /// From 200 to 599.
        status: u16,
        /// At most [`Mock::LARGEST_BODY`] bytes.
        #[serde(default)]
        body: Vec<u8>,
        /// Unset, it is what the page asked for, or what the body looks like.
        #[serde(default)]
        content_type: Option<String>,
    },
}

impl Mock {
    /// The largest body, in bytes.
    pub const LARGEST_BODY: usize = 5 << 20;
    /// The longest delay, in milliseconds.
    pub const LONGEST_DELAY: u64 = 600_000;
    /// How many mocks a browser holds.
    pub const MOST: usize = 100;

    /// What is wrong with it, if anything.
    pub fn flaw(&self) -> Option<String> {
        match &self.answer {
            _ if self.pattern.to_string().trim().is_empty() => {
                Some("a mock needs a pattern, such as /api/*".to_owned())
            }
            _ if self.delay_ms > Self::LONGEST_DELAY => Some(format!("a delay is at most {} ms", Self::LONGEST_DELAY)),
            MockAnswer::Reply { status, .. } if !(200..600).contains(status) => {
                Some(format!("{status} is no status of an answer; give one from 200 to 599"))
            }
            MockAnswer::Reply { body, .. } if body.len() > Self::LARGEST_BODY => {
                Some(format!("a mock's body is at most {} MB", Self::LARGEST_BODY >> 20))
            }
            MockAnswer::Reply { content_type: Some(kind), .. } if kind.contains(char::is_control) => {
                Some(format!("{kind:?} is no content type"))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Mock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.answer {
            MockAnswer::Server => write!(f, "{} gets the server's answer", self.pattern),
            MockAnswer::Abort => write!(f, "{} fails", self.pattern),
            MockAnswer::Reply { status, body, .. } => {
                write!(f, "{} gets {status} with {} bytes", self.pattern, body.len())
            }
        }?;
        if self.delay_ms > 0 {
            write!(f, " after {} ms", self.delay_ms)?;
        }
        Ok(())
    }
}
