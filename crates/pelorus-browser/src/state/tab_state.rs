//! One tab: what it holds, and what has happened in it since the step began.

use std::{collections::VecDeque, sync::Arc, time::Instant};

use chromiumoxide::cdp::browser_protocol::input::DragData;
use pelorus_core::{
    ConsoleMessage, Dialog, Emulation, Location, Mock, NetRequest, Notice, PageLog, Pending, Realm, SecretFilter,
    Since, Traffic,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    console_log::ConsoleLog,
    frame::{ANNOUNCEMENT_TIMEOUT, Frame, Progress},
    long_polls::LongPolls,
    passkeys::Authenticator,
    request_log::{Epoch, RequestLog},
    resending::SecretRequests,
};
use crate::{bridge::Point, cdp::Session, options::ContextOptions};

/// Popups past this many tabs in a page are closed, which ends a flood of them.
pub(crate) const MOST_TABS: usize = 30;
const MOST_NOTICES: usize = 20;
const MOST_LOG_ENTRIES: usize = 100;

/// Why all requests of a tab are held for a while.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InterceptAll {
    /// To answer them with an empty page, which reaches an origin's storage without its server.
    ServeBlanks,
    /// To drop those that repeat one with a secret in it.
    DropRepeats,
}

/// What the user has changed about the world that a context's pages see.
#[derive(Default)]
pub(crate) struct Overrides {
    pub emulation: Emulation,
    /// Of several that match, the last one answers.
    pub mocks: Vec<Mock>,
}

pub(crate) struct TabState {
    /// The target's id, which is also that of its main frame.
    pub id: Arc<str>,
    pub session: Session,
    pub context: String,
    pub options: Arc<ContextOptions>,
    /// Those of its context.
    pub overrides: Arc<Overrides>,
    /// The page that owns it.
    pub page: Option<u32>,
    pub opener: Option<Arc<str>>,
    /// Whether the page's owner has been told of it.
    pub announced: bool,
    pub location: Location,
    pub dialog: Option<Dialog>,
    /// What a prompt dialog offers as its answer.
    pub dialog_default: String,
    pub crashed: bool,
    /// Where the pointer rests, if it is on the page.
    pub pointer: Option<Point>,
    /// Whether it was put there to hover.
    pub is_hovering: bool,
    /// The address of the dead tab that this one stands in for.
    pub replaces: Option<String>,
    /// Counts new documents and addresses, in any frame.
    pub revision: u64,
    /// Why all of its requests are held on their way out, if they are.
    pub intercept_all: Option<InterceptAll>,
    /// That of the page that owns it.
    pub secret_filter: Option<Arc<dyn SecretFilter>>,
    pub secret_requests: SecretRequests,
    pub authenticator: Authenticator,
    pub step: StepState,
    pub opened: Instant,
    pub epoch: Epoch,
    pub console: ConsoleLog,
    /// The tab's own session and those of its out-of-process frames.
    pub sessions: Vec<Session>,
    pub workers: Vec<Session>,
    pub frames: FxHashMap<Arc<str>, Frame>,
    /// The requests that have been given credentials, each with the site or proxy that asked.
    pub authenticated: VecDeque<(String, String)>,
    pub requests: RequestLog,
    /// The names of the downloads under way, by their ids.
    pub downloads: FxHashMap<String, String>,
}

/// What has happened since the step began.
#[derive(Default)]
pub(crate) struct StepState {
    pub notices: Vec<Notice>,
    /// How often the main frame got a new document.
    pub commits: u32,
    /// Whether the main frame's document or address changed.
    pub navigated: bool,
    /// The step means to leave the page, so a warning against that is overruled.
    pub leaving: bool,
    /// Whether a document request, a `fetch`, a beacon or a socket message went out.
    pub sent: bool,
    /// The addresses that a mock has answered.
    pub mocked: FxHashSet<String>,
    pub file_chooser: Option<FileChooser>,
    pub drag: Option<DragData>,
    /// The id of the download that it began last.
    pub download: Option<String>,
    /// The frames whose loading the step waits for.
    pub loading_frames: FxHashSet<Arc<str>>,
    /// The scripts and style sheets that it waits for.
    pub loading_files: FxHashSet<Arc<str>>,
    /// How many of those have ended.
    pub files_ended: u32,
    pub popup: Option<AnnouncedPopup>,
    /// When a timed redirect or a download should begin.
    pub due: Option<Instant>,
}

pub(crate) struct AnnouncedPopup {
    pub at: Instant,
    pub url: String,
}

pub(crate) struct FileChooser {
    pub session: Session,
    pub input: i64,
}

impl TabState {
    pub fn new(id: Arc<str>, session: Session, context: String, options: Arc<ContextOptions>) -> Self {
        Self {
            frames: FxHashMap::from_iter([(Arc::clone(&id), Frame::default())]),
            sessions: vec![session.clone()],
            id,
            session,
            context,
            options,
            overrides: Arc::default(),
            page: None,
            opener: None,
            announced: false,
            location: Location { url: "about:blank".to_owned(), ..Location::default() },
            dialog: None,
            dialog_default: String::new(),
            crashed: false,
            pointer: None,
            is_hovering: false,
            replaces: None,
            revision: 0,
            intercept_all: None,
            secret_filter: None,
            secret_requests: SecretRequests::default(),
            authenticator: Authenticator::default(),
            step: StepState::default(),
            opened: Instant::now(),
            epoch: Epoch::default(),
            console: ConsoleLog::default(),
            workers: Vec::new(),
            authenticated: VecDeque::new(),
            requests: RequestLog::default(),
            downloads: FxHashMap::default(),
        }
    }

    pub fn main_frame(&mut self) -> &mut Frame {
        self.frames.entry(Arc::clone(&self.id)).or_default()
    }

    /// Something that began in this step and has not ended, other than the main frame's navigation.
    pub fn unfinished(&self) -> Option<Pending> {
        let step = &self.step;
        let mut files = step.loading_files.iter().filter_map(|id| self.requests.get(id));
        if let Some(file) = files.find(|file| file.is_pending()) {
            return Some(Pending::File(file.summary.url.clone()));
        }
        if let Some(name) = step.download.as_ref().and_then(|id| self.downloads.get(id)) {
            return Some(Pending::Download(name.clone()));
        }
        let is_loading = |id: &Arc<str>| {
            let wanted = if *id == self.id { Progress::Loaded } else { Progress::Parsed };
            self.frames.get(id).is_some_and(|frame| frame.navigation.is_pending() || frame.progress < wanted)
        };
        if step.loading_frames.iter().any(is_loading) {
            Some(Pending::PageLoad)
        } else if step.popup.as_ref().is_some_and(|popup| popup.at.elapsed() < ANNOUNCEMENT_TIMEOUT) {
            Some(Pending::NewTab)
        } else if step.due.is_some_and(|due| due.elapsed() < ANNOUNCEMENT_TIMEOUT) {
            Some(Pending::Redirect)
        } else {
            None
        }
    }

    /// Waits for a download that the browser has yet to announce.
    pub fn expect_download(&mut self) {
        if self.step.download.is_none() {
            self.step.due = Some(Instant::now());
        }
    }

    pub fn add_notice(&mut self, notice: Notice) {
        if self.step.notices.len() < MOST_NOTICES && !self.step.notices.contains(&notice) {
            self.step.notices.push(notice);
        }
    }

    /// Starts the account of a new step.
    pub fn begin_step(&mut self) {
        self.step = StepState::default();
        self.epoch.step += 1;
    }

    pub fn has_session(&self, session: &Session) -> bool {
        self.sessions.contains(session) || self.workers.contains(session)
    }

    /// What a session stands for. The tab's own also speaks for the frames in its process.
    pub fn realm_of(&self, session: &Session) -> Realm {
        if *session == self.session {
            Realm::Page
        } else if self.workers.contains(session) {
            Realm::Worker
        } else {
            Realm::Frame
        }
    }

    /// Whether a script context is that of an iframe.
    pub fn is_child_context(&self, session: &Session, context: i64) -> bool {
        let holds = |frame: &Frame| frame.page_context == Some(context) && frame.session.as_ref() == Some(session);
        self.frames.values().any(|frame| frame.parent.is_some() && holds(frame))
    }

    pub fn traffic(&self, since: Since, long_polls: &LongPolls) -> Traffic {
        let now = self.epoch;
        let is_recent = |epoch: Epoch| match since {
            Since::Step => epoch.step == now.step,
            Since::Document => epoch.document == now.document,
            Since::Tab => true,
        };
        let messages = self.console.entries.iter().filter(|entry| is_recent(entry.epoch));
        Traffic {
            requests: self
                .requests
                .listed()
                .filter(|entry| is_recent(entry.epoch))
                .map(|entry| NetRequest { is_long_poll: long_polls.has(entry), ..entry.summary() })
                .collect(),
            messages: messages.map(|entry| entry.message.clone()).collect(),
        }
    }

    /// The errors of this step that it has not told of yet.
    pub fn take_step_errors(&mut self) -> Vec<ConsoleMessage> {
        let recent = self.console.entries.iter_mut().rev().take_while(|entry| entry.epoch.step == self.epoch.step);
        let untold = recent.filter(|entry| entry.message.level.is_error() && !entry.is_told);
        let mut errors: Vec<_> = untold
            .map(|entry| {
                entry.is_told = true;
                entry.message.clone()
            })
            .collect();
        errors.reverse();
        errors
    }

    /// The latest errors and failed requests that have not been taken before.
    pub fn take_log(&mut self) -> Vec<PageLog> {
        let mut log = Vec::new();
        for entry in self.requests.listed_mut().filter(|entry| !entry.is_reported) {
            let Some(failure) = entry.summary.failure() else { continue };
            entry.is_reported = true;
            log.push((entry.summary.started_ms, PageLog::Network(format!("{} ({failure})", entry.summary.url))));
        }
        for entry in
            self.console.entries.iter_mut().filter(|entry| !entry.is_reported && entry.message.level.is_error())
        {
            entry.is_reported = true;
            let source = entry.message.source().map(|source| format!(" ({source})")).unwrap_or_default();
            log.push((entry.message.at_ms, PageLog::Console(entry.message.text.clone() + &source)));
        }
        log.sort_by_key(|(time, _)| *time);
        log.split_off(log.len().saturating_sub(MOST_LOG_ENTRIES)).into_iter().map(|(_, entry)| entry).collect()
    }

    /// Drops one script context of a session, or all of them.
    pub fn forget_documents(&mut self, session: &Session, context: Option<i64>) {
        for frame in self.frames.values_mut() {
            frame
                .document
                .take_if(|document| document.session == *session && context.is_none_or(|id| id == document.context));
        }
    }

    pub fn remove_frame(&mut self, id: &Arc<str>) {
        let mut doomed = vec![Arc::clone(id)];
        while let Some(id) = doomed.pop() {
            self.frames.remove(&id);
            self.requests.abandon_frame(&id);
            self.step.loading_frames.remove(&id);
            let children = self.frames.iter().filter(|(_, frame)| frame.parent.as_ref() == Some(&id));
            doomed.extend(children.map(|(child, _)| Arc::clone(child)));
        }
    }
}
