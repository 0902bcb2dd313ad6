//! One tab: what it holds, and what has happened in it since the step began.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use chromiumoxide::cdp::browser_protocol::input::DragData;
use pelorus_core::{Dialog, Location, Notice, PageLog};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::{
    Hold,
    frames::{Frame, Progress},
    network::Request,
    resending::SecretRequests,
};
use crate::{
    ContextOptions,
    cdp::{Incoming, Session},
    document::{Exception, RemoteValue},
};

/// How long to wait for something that the page announced and that may never come.
pub(super) const ANNOUNCEMENT_LIFE: Duration = Duration::from_secs(1);
const MOST_NOTICES: usize = 20;
const MOST_LOG_ENTRIES: usize = 100;
const LONGEST_LOG_ENTRY: usize = 10_000;

pub(crate) struct TabState {
    /// The target's id, which is also that of its main frame.
    pub id: Arc<str>,
    pub session: Session,
    pub context: String,
    pub options: Arc<ContextOptions>,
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
    /// Whether the pointer rests on the page.
    pub has_pointer: bool,
    /// The address of the dead tab that this one stands in for.
    pub replaces: Option<String>,
    /// Counts new documents and addresses, in any frame.
    pub revision: u64,
    /// Why all of its requests are held on their way out, if they are.
    pub hold: Option<Hold>,
    pub secret_requests: SecretRequests,
    pub step: StepState,
    pub log: VecDeque<PageLog>,
    /// The tab's own session and those of its out-of-process frames.
    pub sessions: Vec<Session>,
    pub frames: FxHashMap<Arc<str>, Frame>,
    /// The requests that have been given credentials, each with the site or proxy that asked.
    pub(super) authenticated: VecDeque<(String, String)>,
    pub(super) requests: FxHashMap<String, Request>,
    /// The names of the downloads under way, by their ids.
    pub(super) downloads: FxHashMap<String, String>,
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
    pub file_chooser: Option<FileChooser>,
    pub drag: Option<DragData>,
    /// The id of the download that it began last.
    pub(super) download: Option<String>,
    /// The frames whose loading the step waits for.
    pub(super) loading_frames: FxHashSet<Arc<str>>,
    /// The scripts and style sheets that it waits for.
    pub(super) loading_files: FxHashSet<String>,
    pub(super) popup: Option<AnnouncedPopup>,
    /// When a timed redirect or a download should begin.
    pub(super) due: Option<Instant>,
}

pub(super) struct AnnouncedPopup {
    pub at: Instant,
    pub url: String,
}

pub(crate) struct FileChooser {
    pub session: Session,
    pub input: i64,
    pub multiple: bool,
}

impl TabState {
    pub(super) fn new(id: Arc<str>, session: Session, context: String, options: Arc<ContextOptions>) -> Self {
        Self {
            frames: FxHashMap::from_iter([(Arc::clone(&id), Frame::default())]),
            sessions: vec![session.clone()],
            id,
            session,
            context,
            options,
            page: None,
            opener: None,
            announced: false,
            location: Location { url: "about:blank".to_owned(), ..Location::default() },
            dialog: None,
            dialog_default: String::new(),
            crashed: false,
            has_pointer: false,
            replaces: None,
            revision: 0,
            hold: None,
            secret_requests: SecretRequests::default(),
            step: StepState::default(),
            log: VecDeque::new(),
            authenticated: VecDeque::new(),
            requests: FxHashMap::default(),
            downloads: FxHashMap::default(),
        }
    }

    pub fn main_frame(&mut self) -> &mut Frame {
        self.frames.entry(Arc::clone(&self.id)).or_default()
    }

    /// Something that began in this step and has not ended, other than the main frame's navigation.
    pub fn unfinished(&self) -> Option<String> {
        let step = &self.step;
        let mut files = step.loading_files.iter().filter_map(|id| self.requests.get(id));
        let loading = step.loading_frames.iter().any(|id| {
            let wanted = if *id == self.id { Progress::Loaded } else { Progress::Parsed };
            self.frames.get(id).is_some_and(|frame| frame.navigation.is_pending() || frame.progress < wanted)
        });
        let popup = step.popup.as_ref().is_some_and(|popup| popup.at.elapsed() < ANNOUNCEMENT_LIFE);
        let due = step.due.is_some_and(|due| due.elapsed() < ANNOUNCEMENT_LIFE);
        let waits = [(loading, Notice::PAGE_LOAD), (popup, "a new tab"), (due, "a redirect or a download")];
        (files.next().map(|request| request.url.clone()))
            .or_else(|| self.downloads.get(step.download.as_ref()?).map(|name| format!("the download of {name}")))
            .or_else(|| waits.iter().find(|(waiting, _)| *waiting).map(|(_, what)| (*what).to_owned()))
    }

    /// Waits for a download that the browser has yet to announce.
    pub fn expect_download(&mut self) {
        if self.step.download.is_none() {
            self.step.due = Some(Instant::now());
        }
    }

    pub fn tell(&mut self, notice: Notice) {
        if self.step.notices.len() < MOST_NOTICES && !self.step.notices.contains(&notice) {
            self.step.notices.push(notice);
        }
    }

    /// An overlong entry is left out whole: cutting it could leave half a secret, which no mask finds.
    pub(super) fn record(&mut self, entry: PageLog) {
        let (PageLog::Console(text) | PageLog::Network(text)) = &entry;
        if text.len() <= LONGEST_LOG_ENTRY {
            self.log.push_back(entry);
        }
        if self.log.len() > MOST_LOG_ENTRIES {
            self.log.pop_front();
        }
    }

    /// Keeps what an action or a report will ask for.
    pub(super) fn note(&mut self, event: &Incoming) -> Option<()> {
        match event.method {
            "Page.fileChooserOpened" => {
                let ChooserOpened { backend_node_id: input, mode } = event.parse()?;
                let (session, multiple) = (event.session.clone(), mode == "selectMultiple");
                self.step.file_chooser = Some(FileChooser { session, input, multiple });
            }
            "Input.dragIntercepted" => self.step.drag = Some(event.parse::<DragIntercepted>()?.data),
            "Runtime.consoleAPICalled" => {
                let call = event.parse::<ConsoleCall>().filter(|call| call.r#type == "error")?;
                let parts: Vec<String> = call.args.into_iter().map(RemoteValue::describe).collect();
                self.record(PageLog::Console(parts.join(" ")));
            }
            "Runtime.exceptionThrown" => {
                self.record(PageLog::Console(event.parse::<ExceptionThrown>()?.exception_details.describe()));
            }
            _ => {}
        }
        Some(())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChooserOpened {
    backend_node_id: i64,
    mode: String,
}

#[derive(Deserialize)]
struct DragIntercepted {
    data: DragData,
}

#[derive(Deserialize)]
struct ConsoleCall {
    r#type: String,
    args: Vec<RemoteValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExceptionThrown {
    exception_details: Exception,
}
