//! The navigator's parts, and the ways to help it after a stop.

use std::{sync::Arc, time::Duration};

use pelorus_aria::Snapshot;
use pelorus_core::{
    Decision, Driver, Event, Failure, Location, NetRequest, Observation, Problem, Raw, SignIn, Site, Step, Usage,
    placeholder,
};
use secrecy::SecretString;
use url::Url;

use super::{
    clock::Clock,
    goal::{Goal, Reach, Task},
    repetition::Repetition,
    route::Route,
    rules::{Job, Rules},
    view::View,
};
use crate::guard::Attempts;

/// What the loop is waiting for, which is what a timeout has to name.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Waiting {
    Server,
    #[default]
    Page,
    Planner,
}

/// What has been done and said in one job.
#[derive(Default)]
pub(super) struct Transcript {
    pub steps: Vec<Step>,
    /// What the last plan left undone, until a planner has been told.
    pub skipped: Vec<Decision>,
    /// The picture that the last plan asked for, likewise.
    pub picture: Option<Vec<u8>>,
    pub hints: Vec<String>,
    /// The placeholders that the user has filled since the start.
    pub supplied: Vec<String>,
    pub usage: Usage,
    /// Remarks for the verdict.
    pub notes: Vec<String>,
    /// The page's problems, once its health has been judged.
    pub problems: Option<Vec<Problem>>,
    /// The page that the verdict is about, if the tab is not sure to show it.
    pub location: Option<Location>,
    /// The last assessment that was reported.
    pub assessed: Option<Event>,
}

/// What is known of the page.
#[derive(Default)]
pub(super) struct PageState {
    /// The page as last judged, until that is used.
    pub view: Option<View>,
    /// The last snapshot, which stands in while a dialog blocks the page.
    pub snapshot: Arc<Snapshot>,
    /// The document on which waiting for more has been in vain.
    pub waited_on: Option<u32>,
    pub waiting: Waiting,
    /// The text that a step is waiting for.
    pub awaited: Option<String>,
}

/// The further loads that the job's page has had.
#[derive(Default)]
pub(super) struct Retries {
    /// Whether it was loaded once more because it was broken.
    pub has_reloaded: bool,
    /// How often it was requested again after a `Retry-After`, and how long those were in all.
    pub count: u32,
    pub time: Duration,
}

/// A step of a task that broke the page, met a server error, or only threw.
pub(super) struct Setback {
    pub failure: Failure,
    pub problems: Vec<Problem>,
    /// The requests that should have changed something on the server. No other step makes up for them.
    pub writes: Raw<Vec<NetRequest>>,
}

/// The part that a URL plays in a crawl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CrawlRole {
    /// There is no crawl.
    #[default]
    Alone,
    /// The user has named it.
    Start,
    /// A page links to it, so it may redirect anywhere.
    Link,
    /// The same, but another shard gives its verdict.
    LinksOnly,
}

impl CrawlRole {
    /// Whether a page links to it, as against the user naming it.
    pub fn is_link(self) -> bool {
        matches!(self, Self::Link | Self::LinksOnly)
    }
}

/// Works on one URL or task.
pub struct Navigator<'a> {
    pub(super) driver: &'a mut Driver,
    /// The guard, which holds the login's state.
    pub(super) attempts: &'a mut Attempts,
    pub(super) rules: &'a Rules,
    pub(super) job: Job<'a>,
    /// The job's URL as it is requested.
    pub(super) target: Option<Raw<Url>>,
    pub(super) goal: Box<dyn Goal>,
    /// The sites that planners may open.
    pub(super) sites: Vec<Site>,
    pub(super) transcript: Transcript,
    pub(super) page_state: PageState,
    pub(super) route: Route,
    pub(super) repetition: Repetition,
    pub(super) role: CrawlRole,
    pub(super) retries: Retries,
    pub(super) setbacks: Vec<Setback>,
    pub(super) clock: Clock,
    pub(super) needs_opening: bool,
    pub(super) waits_for_server: bool,
    /// The last unmet goal is one that acting on the page might mend.
    pub(super) could_be_helped: bool,
}

impl<'a> Navigator<'a> {
    /// Does nothing yet.
    pub fn new(driver: &'a mut Driver, attempts: &'a mut Attempts, rules: &'a Rules, job: Job<'a>) -> Self {
        let start = job.url.clone().or_else(|| driver.location().url.parse().ok());
        let sites = start.as_ref().and_then(Site::of).into_iter().chain(driver.scope().home().cloned()).collect();
        let goal: Box<dyn Goal> = match job.goal {
            pelorus_core::Goal::Reach(_) => Box::new(Reach::new(rules, job.url.as_ref())),
            pelorus_core::Goal::Task(_) | pelorus_core::Goal::Instruction(_) => Box::new(Task),
        };
        attempts.observe(Observation::Started);
        Self {
            driver,
            attempts,
            rules,
            target: job.url.clone().map(Raw::new),
            goal,
            sites,
            transcript: Transcript::default(),
            page_state: PageState::default(),
            route: Route { is_heading_for_target: job.url.is_some(), ..Route::default() },
            repetition: Repetition::default(),
            role: CrawlRole::Alone,
            retries: Retries::default(),
            setbacks: Vec::new(),
            clock: Clock::start(rules.limits.timeout),
            needs_opening: job.url.is_some(),
            waits_for_server: !rules.limits.wait_up.is_zero(),
            could_be_helped: false,
            job,
        }
    }

    /// For a server that has been waited for already.
    #[must_use]
    pub fn without_wait_up(self) -> Self {
        Self { waits_for_server: false, ..self }
    }

    /// For a job whose URL came from a page, and so has its secrets masked: this is the address to request.
    #[must_use]
    pub fn with_exact_url(self, address: Raw<Url>) -> Self {
        Self { target: Some(address), ..self }
    }

    /// Sends an event in this job's name. It must hold no secret.
    pub fn emit(&self, event: &Event) {
        self.job.events.emit(self.job.number, event);
    }

    /// Takes a value that the user has supplied after a stop.
    pub fn supply(&mut self, name: &str, value: SecretString) {
        self.driver.vault().insert(name, value);
        self.transcript.supplied.push(name.to_owned());
        self.attempts.start_over();
        self.hint(&format!("I have now supplied a new value for {}.", placeholder(name)));
    }

    /// Takes a hint that the user has given after a stop.
    pub fn hint(&mut self, hint: &str) {
        self.transcript.hints.push(self.driver.vault().masked(hint));
        self.attempts.observe(Observation::Retry);
        self.page_state.view = None;
        self.repetition = Repetition::default();
    }

    /// Goes on after a person has worked in a window. `reopen` is for a session that came from another browser.
    pub fn take_back(&mut self, reopen: bool) {
        self.attempts.observe(Observation::LetThrough);
        self.needs_opening |= reopen && self.job.url.is_some();
        self.hint("I have done my part by hand; go on from the page as it is now.");
    }

    /// The driver, for work between two calls of [`drive`](Self::drive).
    pub fn driver(&mut self) -> &mut Driver {
        self.driver
    }

    /// Where the login stands.
    pub fn sign_in(&self) -> SignIn {
        self.attempts.state()
    }

    /// Whether a login got in, or a person logged in.
    pub fn has_signed_in(&self) -> bool {
        matches!(self.sign_in(), SignIn::In { .. })
    }

    /// Whether that was at a login page before the job's URL, and not in the course of a task.
    pub fn has_signed_in_for_target(&self) -> bool {
        self.sign_in() == SignIn::In { at_target: true }
    }

    /// Whether it has come to rest at a login page, or half way through a login.
    pub fn is_at_sign_in(&self) -> bool {
        self.sign_in().is_under_way()
    }

    /// Whether it fell short on a page where a planner might have got further.
    pub fn could_be_helped(&self) -> bool {
        self.could_be_helped
    }

    /// How much of its time is gone.
    pub fn spent(&self) -> Duration {
        self.job.spent
    }
}
