//! What a navigator is given.

use std::{sync::Arc, time::Duration};

use pelorus_core::{EventSink, Goal, Planner, WordMatcher};
use url::Url;

use crate::{guard::Bounds, health::HealthRules, knowledge::Knowledge, mail::Inbox, target::UrlPattern};

/// What one URL or task may spend.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Time, not counting that spent waiting for the user.
    pub timeout: Duration,
    /// Steps, refused ones included.
    pub steps: u32,
    /// Tokens read and written by models.
    pub tokens: Option<u64>,
    /// Time for a server that is still starting, on top of the timeout.
    pub wait_up: Duration,
}

/// The ways to log in besides a password.
#[derive(Debug, Default)]
pub struct LoginRules {
    /// A text in the caption of the provider or method to take.
    pub via: Option<String>,
    /// Where mailed codes and links arrive.
    pub inbox: Option<Arc<dyn Inbox>>,
}

/// What holds for every URL or task of a run.
#[derive(Debug)]
pub struct Rules {
    /// Texts that the page must show at the end.
    pub expect_text: Vec<String>,
    /// Takes the place of the test that the page is on the target URL.
    pub expect_url: Option<UrlPattern>,
    /// Whether the user means to be signed in, by credentials or by a session.
    pub wants_in: bool,
    /// Whether the browser starts with a stored session, and so may be signed in already.
    pub has_session: bool,
    /// The ways to log in besides a password.
    pub login: LoginRules,
    /// Which problems fail a page.
    pub health: HealthRules,
    /// What each may spend.
    pub limits: Limits,
    /// What planners may open and upload.
    pub bounds: Bounds,
    /// The user's notes.
    pub knowledge: Knowledge,
}

impl Rules {
    /// The rules for checking that a session is signed in. A text to expect may have shown only once.
    #[must_use]
    pub fn for_proof(&self) -> Self {
        let limits = Limits { wait_up: Duration::ZERO, ..self.limits };
        Self {
            expect_text: Vec::new(),
            expect_url: None,
            wants_in: true,
            has_session: true,
            login: LoginRules::default(),
            health: self.health.for_proof(),
            limits,
            bounds: Bounds::default(),
            knowledge: Knowledge::default(),
        }
    }
}

/// One URL or task.
pub struct Job<'a> {
    /// What it is after, with no secret in it.
    pub goal: Goal,
    /// The target, or the page where a task starts. Unset, a task starts on the current page.
    pub url: Option<Url>,
    /// Asked in order. With none, the page is only looked at.
    pub planners: Vec<Box<dyn Planner>>,
    /// Finds the elements that planners name in words.
    pub matcher: WordMatcher,
    /// Takes its steps.
    pub events: &'a dyn EventSink,
    /// Its position among the jobs of the run.
    pub number: usize,
    /// The part of its time that is gone already, as on starting the browser.
    pub spent: Duration,
}
