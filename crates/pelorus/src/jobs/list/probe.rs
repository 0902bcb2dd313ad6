//! Looks at one URL, and does nothing on its page.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use pelorus_browser::Context;
use pelorus_core::{Driver, Event, EventSink, PageError, StorageState};
use pelorus_navigator::Attempts;

use super::queue::Item;
use crate::{
    Pelorus,
    jobs::{
        job::{JobResult, JobSpec},
        tab_factory::TabFactory,
    },
};

/// How long a page gets to show that it has not hung.
const SIGN_OF_LIFE: Duration = Duration::from_millis(500);

/// What a look at a URL showed. It may yet be thrown away, so its events have not been sent.
pub(super) struct Probe {
    pub item: Item,
    pub result: JobResult,
    pub events: Vec<Event>,
    /// No other page was loaded between a new login and this one.
    pub followed_login: bool,
    /// It fell short, and its browser no longer answers.
    pub is_browser_gone: bool,
}

/// Probes URLs in the tabs of one context.
#[derive(Clone)]
pub(super) struct Prober {
    pub pelorus: Pelorus,
    pub tabs: TabFactory,
    pub context: Context,
    /// What each new tab needs of the session.
    pub per_tab: Option<Arc<StorageState>>,
}

impl Prober {
    /// Probes in `tab`, or else in a new one. Gives the tab back if it is fit for another URL.
    pub async fn probe(&self, item: Item, tab: Option<Driver>) -> (Probe, Option<Driver>) {
        let spec = item.spec(&self.tabs.vault);
        let (result, events, tab) = self.look_in_any_tab(&spec, tab).await;
        let tab = if result.may_have_hung() { None } else { tab };
        let is_browser_gone = !result.ending.is_success() && !self.context.ping().await;
        (Probe { item, result, events, followed_login: false, is_browser_gone }, tab)
    }

    async fn look_in_any_tab(&self, spec: &JobSpec, tab: Option<Driver>) -> (JobResult, Vec<Event>, Option<Driver>) {
        if let Some(mut driver) = tab {
            let last_page = driver.address();
            let (result, events) = self.look(spec, &mut driver).await;
            // A page that hangs as it is left keeps the next one from loading, and that one is not to blame.
            let is_held_up = result.may_have_hung()
                && driver.address() == last_page
                && !matches!(tokio::time::timeout(SIGN_OF_LIFE, driver.evaluate("0")).await, Ok(Ok(_)));
            if !is_held_up {
                return (result, events, Some(driver));
            }
        }
        let opening = self.tabs.tab(&self.context, self.per_tab.as_deref());
        let opened = tokio::time::timeout(self.pelorus.rules().limits.timeout, opening).await;
        match opened.unwrap_or_else(|_| Err(PageError::Timeout("a new tab".to_owned()))) {
            Ok(mut driver) => {
                let (result, events) = self.look(spec, &mut driver).await;
                (result, events, Some(driver))
            }
            Err(error) => (JobResult::unstarted(spec, error.into(), &self.tabs.vault), Vec::new(), None),
        }
    }

    async fn look(&self, spec: &JobSpec, driver: &mut Driver) -> (JobResult, Vec<Event>) {
        let (rules, mut attempts, events) = (self.pelorus.rules(), Attempts::default(), Buffer::default());
        let mut navigator = spec.navigator(driver, &mut attempts, rules, &events, Vec::new());
        let ending = navigator.drive().await;
        let result = JobResult::conclude(&mut navigator, ending, spec, rules).await;
        drop(navigator);
        (result, events.0.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

#[derive(Default)]
struct Buffer(Mutex<Vec<Event>>);

impl EventSink for Buffer {
    fn emit(&self, _job: usize, event: &Event) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(event.clone());
    }
}
