//! The navigator, and the ways to run and to help it.

use std::{sync::Arc, time::Duration};

use pelorus_aria::Snapshot;
use pelorus_core::{Code, Driver, Failure, Goal, Remedy, Site, Step, Term, Usage, placeholder};
use secrecy::SecretString;
use tokio::time::Instant;
use url::Url;

use super::{Ending, Job, Rules, look::View, repetition::Repetition, sign_in::Entry};
use crate::Attempts;

/// What the loop is waiting for, which is what a timeout has to name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Waiting {
    Server,
    Page,
    Planner,
}

/// Works on one URL or task.
pub struct Navigator<'a> {
    pub(super) driver: &'a mut Driver,
    pub(super) attempts: &'a mut Attempts,
    pub(super) rules: &'a Rules,
    pub(super) job: Job<'a>,
    /// The sites that planners may open.
    pub(super) sites: Vec<Site>,
    pub(super) history: Vec<Step>,
    pub(super) hints: Vec<String>,
    /// The placeholders that the user has filled since the start.
    pub(super) supplied: Vec<String>,
    pub(super) usage: Usage,
    pub(super) repetition: Repetition,
    pub(super) entry: Entry,
    /// The page as last judged.
    pub(super) view: Option<View>,
    /// The last snapshot, which stands in while a dialog blocks the page.
    pub(super) seen: Arc<Snapshot>,
    /// The document on which waiting for more has been in vain.
    pub(super) waited_on: Option<u32>,
    pub(super) needs_opening: bool,
    waits_up: bool,
    /// The last shortfall is one that acting on the page might mend.
    pub(super) mendable: bool,
    pub(super) waiting: Waiting,
    pub(super) deadline: Instant,
    pub(super) notes: Vec<String>,
}

impl<'a> Navigator<'a> {
    /// Does nothing yet.
    pub fn new(driver: &'a mut Driver, attempts: &'a mut Attempts, rules: &'a Rules, job: Job<'a>) -> Self {
        let start = job.url.clone().or_else(|| Url::parse(&driver.page().location().url).ok());
        let sites = start.as_ref().and_then(Site::of).into_iter().chain(driver.scope().home().cloned()).collect();
        Self {
            driver,
            attempts,
            rules,
            sites,
            history: Vec::new(),
            hints: Vec::new(),
            supplied: Vec::new(),
            usage: Usage::default(),
            repetition: Repetition::default(),
            entry: Entry::new(job.url.is_some()),
            view: None,
            seen: Arc::default(),
            waited_on: None,
            needs_opening: job.url.is_some(),
            waits_up: !rules.limits.wait_up.is_zero(),
            mendable: false,
            waiting: Waiting::Page,
            deadline: Instant::now(),
            notes: Vec::new(),
            job,
        }
    }

    /// For a server that has been waited for already.
    #[must_use]
    pub fn without_wait_up(self) -> Self {
        Self { waits_up: false, ..self }
    }

    /// Works until the goal is met, the user is needed, or it fails. After a stop it may be called again.
    pub async fn drive(&mut self) -> Ending {
        let limits = self.rules.limits;
        if std::mem::take(&mut self.waits_up) {
            self.wait_up(limits.wait_up).await;
        }
        let started = Instant::now();
        // A year is as good as no limit, and can't overflow.
        self.deadline = started + limits.timeout.saturating_sub(self.job.spent).min(Duration::from_hours(24 * 365));
        let deadline = self.deadline;
        let work = async {
            match self.job.goal {
                Goal::Reach(_) => self.reach().await,
                Goal::Task(_) | Goal::Instruction(_) => self.carry_out().await,
            }
        };
        let ending = tokio::time::timeout_at(deadline, work).await;
        self.job.spent += started.elapsed();
        let (Ok(mut ending) | Err(mut ending)) = ending.unwrap_or_else(|_| Err(self.timed_out()));
        match &mut ending {
            Ending::Stopped(need) => self.driver.vault().mask(&mut need.stop.reason),
            Ending::Failed(Failure { message: text, .. }) | Ending::Done(Some(text)) => {
                self.driver.vault().mask(text);
            }
            Ending::Reached | Ending::Done(None) => {}
        }
        ending
    }

    fn timed_out(&self) -> Ending {
        let what = match self.waiting {
            Waiting::Server => "the server to answer and the page to load",
            Waiting::Page => "the page to respond and settle",
            Waiting::Planner => "the model to answer",
        };
        let seconds = self.rules.limits.timeout.as_secs_f64();
        // A model that has never answered is one that can't be used.
        let is_unusable = self.waiting == Waiting::Planner && self.usage.model_calls == 0;
        let code = if is_unusable { Code::ModelTimeout } else { Code::Timeout };
        Ending::failed(code, format!("timed out after {seconds} s waiting for {what}"))
            .with_remedy(Remedy::Raise(Term::Timeout))
    }

    /// Takes a value that the user has supplied after a stop.
    pub fn supply(&mut self, name: &str, value: SecretString) {
        self.driver.vault().insert(name, value);
        self.supplied.push(name.to_owned());
        self.attempts.start_over();
        self.hint(&format!("I have now supplied a new value for {}.", placeholder(name)));
    }

    /// Takes a hint that the user has given after a stop.
    pub fn hint(&mut self, hint: &str) {
        self.hints.push(self.driver.vault().masked(hint));
        self.resume();
    }

    /// Goes on after a person has worked in a window. `reopen` is for a session that came from another browser.
    pub fn take_back(&mut self, reopen: bool) {
        self.entry.note_person();
        self.needs_opening |= reopen && self.job.url.is_some();
        self.hint("I have done my part by hand; go on from the page as it is now.");
    }

    fn resume(&mut self) {
        self.view = None;
        self.repetition = Repetition::default();
    }

    /// The driver, for work between two calls of [`drive`](Self::drive).
    pub fn driver(&mut self) -> &mut Driver {
        self.driver
    }

    /// Whether a sign-in got in, or a person signed in.
    pub fn has_signed_in(&self) -> bool {
        self.entry.signed_in
    }

    /// Whether that was at a wall before the job's URL, and not in the course of a task.
    pub fn has_signed_in_for_target(&self) -> bool {
        self.entry.signed_in_for_target
    }

    /// Whether it has come to rest at a wall, or half way through a sign-in.
    pub fn is_at_sign_in(&self) -> bool {
        self.entry.submitted || self.entry.at_wall
    }

    /// Whether it fell short on a page where a planner might have got further.
    pub fn could_be_helped(&self) -> bool {
        self.mendable
    }

    /// How much of its time is gone.
    pub fn spent(&self) -> Duration {
        self.job.spent
    }

    /// What the user has written, which may name files, addresses and passwords.
    pub(super) fn user_words(&self) -> String {
        let task = match &self.job.goal {
            Goal::Task(text) | Goal::Instruction(text) => text.as_str(),
            Goal::Reach(_) => "",
        };
        [task, &self.hints.join("\n")].join("\n")
    }
}
