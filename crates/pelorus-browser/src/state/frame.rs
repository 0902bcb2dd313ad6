//! One frame: its document, and where it is in a navigation.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use pelorus_core::NetError;

use crate::{cdp::Session, document::Document};

/// How long to wait for something that the page announced and that may never come.
pub(super) const ANNOUNCEMENT_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Frame {
    pub parent: Option<Arc<str>>,
    pub document: Option<Document>,
    pub navigation: Navigation,
    /// The session that last spoke for it.
    pub session: Option<Session>,
    pub origin: String,
    /// Its last call went unanswered, so nothing waits for it.
    pub hung: bool,
    pub progress: Progress,
    /// How its last document request was answered.
    pub answer: Answer,
    pub loader: String,
    /// The id of the script context in which the page's own scripts run.
    pub page_context: Option<i64>,
}

#[derive(Default)]
pub(crate) struct Answer {
    pub loader: String,
    pub status: Option<u16>,
    pub error: Option<NetError>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum Navigation {
    #[default]
    None,
    /// The page has asked for one, which may still come to nothing with no event to say so.
    Announced(Instant),
    /// The request for this URL is under way.
    Fetching(String),
}

impl Navigation {
    pub fn announced() -> Self {
        Self::Announced(Instant::now())
    }

    pub fn is_pending(&self) -> bool {
        match self {
            Self::None => false,
            Self::Announced(at) => at.elapsed() < ANNOUNCEMENT_TIMEOUT,
            Self::Fetching(_) => true,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    Parsing,
    Parsed,
    #[default]
    Loaded,
}
