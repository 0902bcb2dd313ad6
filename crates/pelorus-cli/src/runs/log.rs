//! A run's `events.jsonl`: a header line, then one line for each event. Pictures lie beside it.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Instant,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use pelorus_core::{Event, EventSink};
use pelorus_platform::files::{self, Access};
use serde::{Deserialize, Serialize};

use super::folder;

pub const FILE_NAME: &str = "events.jsonl";
/// Raised only when an older reader would misread the log. New events and fields don't raise it.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub pelorus: String,
    pub started: Timestamp,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// Which URL or task of the run, counted from 0.
    pub job: usize,
    /// Milliseconds since the run began.
    pub at_ms: u64,
    /// In a screenshot, `png` is the name of the picture's file.
    #[serde(flatten)]
    pub event: Event,
}

/// The log of one run. Its folder is made at the first event.
pub struct RunLog {
    started: Timestamp,
    clock: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
enum State {
    #[default]
    Unopened,
    Open(Writer),
    Broken,
}

impl RunLog {
    pub fn new() -> Self {
        Self { started: Timestamp::now(), clock: Instant::now(), state: Mutex::default() }
    }
}

impl EventSink for RunLog {
    /// A log that can't be written changes no verdict.
    fn emit(&self, job: usize, event: &Event) {
        let entry =
            Entry { job, at_ms: self.clock.elapsed().as_millis().try_into().unwrap_or(u64::MAX), event: event.clone() };
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let writer = match std::mem::replace(&mut *state, State::Broken) {
            State::Unopened => Writer::open(self.started),
            State::Open(writer) => Ok(writer),
            State::Broken => return,
        };
        match writer.and_then(|mut writer| writer.append(entry).map(|()| writer)) {
            Ok(writer) => *state = State::Open(writer),
            Err(cause) => tracing::warn!("could not keep a run log in {}: {cause}", folder::runs_folder().display()),
        }
    }
}

struct Writer {
    folder: PathBuf,
    file: File,
    pictures: usize,
    _lock: File,
}

impl Writer {
    fn open(started: Timestamp) -> io::Result<Self> {
        let (folder, lock) = folder::new_run(started)?;
        let mut writer = Self { file: create_private(&folder.join(FILE_NAME))?, folder, pictures: 0, _lock: lock };
        writer.line(&Header { version: VERSION, pelorus: env!("CARGO_PKG_VERSION").to_owned(), started })?;
        Ok(writer)
    }

    fn append(&mut self, mut entry: Entry) -> io::Result<()> {
        if let Event::Started { task, .. } = &mut entry.event {
            // Which of its words are passwords is known only at the end, so the verdict has it.
            *task = None;
        }
        if let Event::Screenshot { png } = &mut entry.event {
            let picture = BASE64_STANDARD.decode(&png).map_err(io::Error::other)?;
            self.pictures += 1;
            *png = format!("screenshot-{}.png", self.pictures);
            create_private(&self.folder.join(&png))?.write_all(&picture)?;
        }
        self.line(&entry)
    }

    fn line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.file.write_all(&line)
    }
}

fn create_private(path: &Path) -> io::Result<File> {
    files::create_new(path, Access::Private)
}
