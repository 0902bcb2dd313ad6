//! The library's front door.

use std::sync::Arc;

use pelorus_core::{Event, EventSink, PASSWORD, Planner, Scope, Vault};
use pelorus_navigator::Rules;
use pelorus_plan::Model;

use super::prepare::Prepared;
use crate::{Error, Settings, User};

type MakePlanner = dyn Fn() -> Box<dyn Planner> + Send + Sync;

/// Runs jobs with one set of settings. It is cheap to clone, and holds no browser.
///
/// Dropping the future of a job cancels the job and ends its browser.
#[derive(Clone)]
pub struct Pelorus {
    prepared: Arc<Prepared>,
    pub(crate) events: Arc<dyn EventSink>,
    pub(crate) user: Option<Arc<dyn User>>,
    pub(crate) plug_ins: Vec<Arc<MakePlanner>>,
}

struct Unheard;

impl EventSink for Unheard {
    fn emit(&self, _job: usize, _event: &Event) {}
}

impl Pelorus {
    /// Checks the settings and reads the knowledge files. It starts no browser and calls no model.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            prepared: Arc::new(Prepared::new(settings)?),
            events: Arc::new(Unheard),
            user: None,
            plug_ins: Vec::new(),
        })
    }

    /// This runtime's event sink, user and planners, with other settings.
    pub(crate) fn with_settings(&self, settings: Settings) -> Result<Self, Error> {
        Ok(Self { prepared: Arc::new(Prepared::new(settings)?), ..self.clone() })
    }

    /// Sends every event to `events` as it happens.
    #[must_use]
    pub fn with_events(self, events: Arc<dyn EventSink>) -> Self {
        Self { events, ..self }
    }

    /// Asks `user` for help at a stop, which otherwise ends the job.
    #[must_use]
    pub fn with_user(self, user: Arc<dyn User>) -> Self {
        Self { user: Some(user), ..self }
    }

    /// Puts a planner of your own before the built-in ones. `make` is called for each URL or task.
    /// Its actions pass the same guards as a model's.
    #[must_use]
    pub fn with_planner(mut self, make: impl Fn() -> Box<dyn Planner> + Send + Sync + 'static) -> Self {
        self.plug_ins.push(Arc::new(make));
        self
    }

    /// Replaces every secret of the settings and the knowledge files in `text` with its placeholder.
    pub fn mask(&self, text: &mut String) {
        self.vault().mask(text);
    }

    /// Whether a caller with [`Trust::Agent`](crate::Trust::Agent) may run script: the user has allowed it, or there is no
    /// secret or login that a script could disguise and take.
    pub fn lets_agent_run_script(&self) -> bool {
        let Settings { allow_script, session, basic_auth, headers, browser, .. } = self.settings();
        let has_secrets =
            self.has_password() || !self.vault().names().is_empty() || basic_auth.is_some() || !headers.is_empty();
        let has_logins = session.is_some() || browser.attach || browser.profile.is_some();
        *allow_script || !(has_secrets || has_logins)
    }

    /// A task as it may be shown: with no secret in it, and nothing that reads as a password.
    pub fn task_for_display(&self, task: &str) -> String {
        self.vault().task_for_display(task)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.prepared.settings
    }

    pub(crate) fn vault(&self) -> &Vault {
        &self.prepared.secrets
    }

    pub(crate) fn scope(&self) -> &Scope {
        &self.prepared.scope
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.prepared.rules
    }

    /// Whether it has a password to log in with.
    pub(crate) fn has_password(&self) -> bool {
        self.vault().has(PASSWORD) || self.rules().knowledge.has_password()
    }

    pub(crate) fn note(&self, number: usize, text: String) {
        self.events.emit(number, &Event::Note { text });
    }

    pub(crate) fn model(&self) -> Option<&Model> {
        self.prepared.model.as_ref()
    }
}
