//! The verdicts of a batch. Each URL is announced once and published once, however often it is opened.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

use pelorus_core::Verdict;

use crate::{
    Pelorus,
    jobs::{attend::Errand, tabs::Tabs},
};

pub(super) struct Results<'a> {
    pelorus: &'a Pelorus,
    announced: Mutex<HashSet<usize>>,
    published: Mutex<BTreeMap<usize, Verdict>>,
    /// The verdict that is not final until the session has been written.
    held: Mutex<Option<(usize, Verdict)>>,
}

impl<'a> Results<'a> {
    pub fn new(pelorus: &'a Pelorus) -> Self {
        Self { pelorus, announced: Mutex::default(), published: Mutex::default(), held: Mutex::default() }
    }

    pub fn announce(&self, errand: &Errand, tabs: &Tabs) {
        if lock(&self.announced).insert(errand.number) {
            errand.announce(self.pelorus, tabs);
        }
    }

    /// Publishes a verdict, except that one success waits for the session: that of the sign-in, if there was one.
    pub fn record(&self, number: usize, verdict: Verdict, signed_in: bool) {
        let may_wait = self.pelorus.settings().session.is_some() && verdict.exit_code() == 0;
        let mut held = lock(&self.held);
        let released = if may_wait && (signed_in || held.is_none()) {
            held.replace((number, verdict))
        } else {
            Some((number, verdict))
        };
        if let Some((number, verdict)) = released {
            self.publish(number, verdict);
        }
    }

    pub fn take_held(&self) -> Option<(usize, Verdict)> {
        lock(&self.held).take()
    }

    pub fn publish(&self, number: usize, verdict: Verdict) {
        let verdict = self.pelorus.finish(number, verdict);
        lock(&self.published).insert(number, verdict);
    }

    /// In the order of their URLs.
    pub fn into_verdicts(self) -> Vec<Verdict> {
        std::mem::take(&mut *lock(&self.published)).into_values().collect()
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
