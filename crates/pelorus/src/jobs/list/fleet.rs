//! The browsers that probe beside the main one, each with a copy of its session. Only the main one logs in.

use std::time::Duration;

use futures::future::join_all;
use tokio::{
    task::{JoinError, JoinSet},
    time::{Instant, timeout, timeout_at},
};

use super::{lane::Lane, probe::Prober};
use crate::{browsers::RunningBrowser, error::Error, jobs::runner::Runner, runtime::Pelorus};

/// How long a list waits for its browsers. One that comes later, as from a grid's queue, joins then.
const START_TIME: Duration = Duration::from_secs(10);
/// A site may tie a session to one address. A browser that has been shown only the login this often is left out.
const MOST_REJECTIONS: u32 = 3;

pub(super) struct Fleet {
    pelorus: Pelorus,
    starting: JoinSet<Result<RunningBrowser, Error>>,
    start_deadline: Instant,
    members: Vec<Member>,
    has_told_of_token: bool,
}

struct Member {
    browser: RunningBrowser,
    rejections: u32,
}

impl Fleet {
    pub fn new(pelorus: &Pelorus) -> Self {
        Self {
            pelorus: pelorus.clone(),
            starting: JoinSet::new(),
            start_deadline: Instant::now(),
            members: Vec::new(),
            has_told_of_token: false,
        }
    }

    /// Starts the other browsers of the settings in the background, for a list of at most `urls`.
    pub async fn start(&mut self, main: &RunningBrowser, urls: usize) {
        for settings in main.others(self.pelorus.settings(), urls).await {
            self.starting.spawn(async move { RunningBrowser::start(&settings).await });
        }
        self.start_deadline = Instant::now() + START_TIME;
    }

    /// Takes in the browsers that have started since the last call, and tells whether there are any.
    pub fn has_grown(&mut self) -> bool {
        let before = self.members.len();
        while let Some(started) = self.starting.try_join_next() {
            self.admit(started);
        }
        self.members.len() > before
    }

    async fn wait_until(&mut self, deadline: Instant) {
        while let Ok(Some(started)) = timeout_at(deadline, self.starting.join_next()).await {
            self.admit(started);
        }
    }

    fn admit(&mut self, started: Result<Result<RunningBrowser, Error>, JoinError>) {
        match started {
            Ok(Ok(browser)) => self.members.push(Member { browser, rejections: 0 }),
            Ok(Err(error)) => self.note(&format!("going on with one browser fewer: {error}")),
            Err(_) => {}
        }
    }

    fn note(&self, text: &str) {
        self.pelorus.note(0, self.pelorus.vault().masked(text));
    }

    /// Lets go of the browsers that have died, whose sessions may still hold a grid's slots.
    async fn drop_dead(&mut self) {
        for dead in self.members.extract_if(.., |member| !member.browser.is_alive()).collect::<Vec<_>>() {
            self.note("a browser has gone away; the others take its URLs");
            dead.browser.close().await;
        }
    }

    /// A lane in each browser that takes the session as it is now. They last until [`review`](Self::review).
    pub async fn lanes(&mut self, runner: &Runner, main: &Prober) -> Vec<Lane> {
        self.wait_until(self.start_deadline).await;
        self.drop_dead().await;
        // Two browsers that spend one refresh token may end the session, and only a password would bring it back.
        if runner.store.has_refresh_token() && !self.pelorus.has_password() {
            if !self.members.is_empty() && !std::mem::replace(&mut self.has_told_of_token, true) {
                self.note("the session has a refresh token, so one browser probes; with credentials, all would");
            }
            return Vec::new();
        }
        let (limit, session) = (self.pelorus.rules().limits.timeout, runner.store.state().map(AsRef::as_ref));
        let welcome = self.members.iter().enumerate().filter(|(_, member)| member.rejections < MOST_REJECTIONS);
        let opening = welcome.map(|(number, member)| async move {
            let Ok(Ok((context, tab))) = timeout(limit, main.tabs.in_main_context(&member.browser, session)).await
            else {
                member.browser.ping().await;
                return None;
            };
            Some(Lane::new(Prober { context, ..main.clone() }, tab, Some(number)))
        });
        join_all(opening).await.into_iter().flatten().collect()
    }

    /// Learns from lanes that have ended which browsers the site accepts.
    pub async fn review(&mut self, lanes: Vec<Lane>) {
        for lane in lanes {
            if let Some(member) = lane.member.and_then(|number| self.members.get_mut(number)) {
                member.rejections =
                    if lane.has_shown_page { 0 } else { member.rejections + u32::from(lane.is_rejected) };
            }
        }
        self.drop_dead().await;
    }

    /// Gives up a browser, to take the main one's place.
    pub async fn take_one(&mut self) -> Option<RunningBrowser> {
        self.wait_until(self.start_deadline).await;
        self.drop_dead().await;
        self.members.pop().map(|member| member.browser)
    }

    /// A request that a grid is answering is waited for, since the session would otherwise hold its slot.
    pub async fn close(&mut self) {
        self.wait_until(self.start_deadline).await;
        self.starting.shutdown().await;
        join_all(self.members.iter().map(|member| member.browser.close())).await;
    }
}
