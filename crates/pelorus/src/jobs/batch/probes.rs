//! Looks at many URLs at once, each worker in a tab of its own.

use std::{collections::VecDeque, sync::Mutex};

use futures::future::join_all;
use pelorus_core::{Code, Driver, PageError, Site, Stop, StopKind, Verdict};
use pelorus_navigator::{Attempts, Ending, Navigator, Need};

use super::{results::lock, rounds::Batch};
use crate::jobs::attend::{Errand, announce_stop};

impl Batch<'_> {
    /// While the session still works, another sign-in would not open the walls that are left.
    pub async fn bar_unless_signed_out(&mut self) -> bool {
        let Some(url) = self.entered.as_ref().filter(|url| self.barred.iter().all(|(site, _)| *site != Site::of(url)))
        else {
            return false;
        };
        let Ok(mut driver) = self.tabs.another(&self.context, self.per_tab.as_ref()).await else { return false };
        let (job, rules) = (Errand::reach(0, url, &self.tabs).job(self.pelorus), self.pelorus.rules().for_proof());
        let still_in = Navigator::new(&mut driver, &mut Attempts::default(), &rules, job).drive().await.is_success();
        if still_in {
            let reason =
                "it asks to sign in although the run is signed in; the account may not be allowed there".to_owned();
            let stop = Stop::new(StopKind::Blocked, reason);
            self.barred.push((Site::of(url), Need { stop, code: Code::SignInWall, missing: Vec::new() }));
        }
        still_in
    }

    /// Probes these URLs, and returns those that a planner or the user might yet get further.
    pub async fn probe_all(&self, numbers: VecDeque<usize>) -> VecDeque<usize> {
        let workers = self.pelorus.settings().jobs.max(1).min(numbers.len());
        let queue = Mutex::new(numbers);
        let mut left: Vec<usize> = join_all((0..workers).map(|_| self.probe_from(&queue))).await.concat();
        left.sort_unstable();
        left.into()
    }

    async fn probe_from(&self, queue: &Mutex<VecDeque<usize>>) -> Vec<usize> {
        let (mut left, mut tab) = (Vec::new(), None);
        let next = || lock(queue).pop_front().and_then(|number| Some((number, self.urls.get(number)?)));
        while let Some((number, url)) = next() {
            let errand = Errand::reach(number, url, &self.tabs);
            self.results.announce(&errand, &self.tabs);
            match self.probe(&errand, &mut tab).await {
                Ok(Some(verdict)) => self.results.record(number, verdict, false),
                Ok(None) => left.push(number),
                Err(error) => self.results.publish(
                    number,
                    Ending::from(error)
                        .verdict(Verdict { url: self.tabs.secrets.masked(url.as_str()), ..Verdict::default() }),
                ),
            }
        }
        left
    }

    /// The verdict, unless the URL needs attending.
    async fn probe(&self, errand: &Errand, tab: &mut Option<Driver>) -> Result<Option<Verdict>, PageError> {
        let mut driver = match tab.take() {
            Some(driver) => driver,
            None => self.tabs.another(&self.context, self.per_tab.as_ref()).await?,
        };
        let mut attempts = Attempts::default();
        let mut navigator = Navigator::new(&mut driver, &mut attempts, self.pelorus.rules(), errand.job(self.pelorus))
            .without_wait_up();
        let mut ending = navigator.drive().await;
        let site = errand.url.as_ref().and_then(Site::of);
        let barred = self.barred.iter().find(|(barred, _)| *barred == site).map(|(_, need)| need);
        let has_planner = self.pelorus.model().is_some() || !self.pelorus.plug_ins.is_empty();
        let needs_attending = match (&mut ending, barred) {
            (Ending::Stopped(need), Some(barred)) => {
                need.clone_from(barred);
                false
            }
            (Ending::Stopped(need), None) => {
                has_planner || self.pelorus.user.is_some() || need.code != Code::CredentialsMissing
            }
            (Ending::Failed(_), _) => has_planner && navigator.could_be_helped(),
            _ => false,
        };
        if let (Ending::Stopped(need), false) = (&ending, needs_attending) {
            announce_stop(&navigator, need);
        }
        let mut verdict = if needs_attending { None } else { Some(navigator.conclude(&ending).await) };
        if let Some(verdict) = verdict.as_mut().filter(|_| !self.tabs.secrets.has_been_typed()) {
            self.pelorus.note_unused_credentials(verdict);
        }
        *tab = Some(driver).filter(|_| !is_spoiled(&ending));
        Ok(verdict)
    }
}

/// Whether the tab may be stuck, and so unfit for the next URL.
pub(super) fn is_spoiled(ending: &Ending) -> bool {
    matches!(ending, Ending::Failed(failure) if matches!(failure.code, Code::Timeout | Code::Unresponsive | Code::PageCrashed | Code::NeverSettled))
}
