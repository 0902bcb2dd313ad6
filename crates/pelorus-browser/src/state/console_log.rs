//! The bounded log of one tab's console messages and uncaught errors.

use std::sync::Arc;

use pelorus_core::ConsoleMessage;

use super::request_log::{Epoch, drop_oldest};

/// The log is cut back to this many messages, once it has a quarter more.
const KEPT: usize = 500;
const LONGEST_TEXT: usize = 10_000;

pub(crate) struct LoggedMessage {
    pub message: ConsoleMessage,
    pub epoch: Epoch,
    /// For an uncaught error, the session that reported it and its id there.
    pub exception: Option<(Arc<str>, i64)>,
    /// Whether it has gone into a run's log.
    pub is_reported: bool,
    /// Whether a step has told of it.
    pub is_told: bool,
}

#[derive(Default)]
pub(crate) struct ConsoleLog {
    /// Oldest first.
    pub entries: Vec<LoggedMessage>,
}

impl ConsoleLog {
    pub fn push(&mut self, mut entry: LoggedMessage) {
        shorten(&mut entry.message.text);
        self.entries.push(entry);
        if self.entries.len() > KEPT + KEPT / 4 {
            drop_oldest(&mut self.entries, KEPT, |entry| entry.message.level.is_error());
        }
    }

    /// Takes back a rejection to which the page has given a handler since.
    pub fn revoke(&mut self, exception: &(Arc<str>, i64)) {
        if let Some(index) = self.entries.iter().rposition(|entry| entry.exception.as_ref() == Some(exception)) {
            self.entries.remove(index);
        }
    }
}

/// An overlong text loses whole lines. To cut it anywhere could leave half a secret, which no mask finds.
fn shorten(text: &mut String) {
    if text.len() > LONGEST_TEXT {
        let kept = text[..text.floor_char_boundary(LONGEST_TEXT)].rfind('\n').map_or(0, |newline| newline + 1);
        *text = format!("{}({} bytes left out)", &text[..kept], text.len() - kept);
    }
}
