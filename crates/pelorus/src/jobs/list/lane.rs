//! One browser's part in probing a list in parallel.

use pelorus_core::Driver;

use super::{
    probe::{Probe, Prober},
    queue::Item,
};

pub(super) struct Lane {
    prober: Prober,
    idle: Vec<Driver>,
    /// How many URLs it is loading.
    pub busy: usize,
    /// Its browser's place in the fleet. The main browser has none.
    pub member: Option<usize>,
    pub is_gone: bool,
    pub has_shown_page: bool,
    /// Whether the site has treated its copy of the session as logged out.
    pub is_rejected: bool,
}

impl Lane {
    pub fn new(prober: Prober, tab: Driver, member: Option<usize>) -> Self {
        Self { prober, idle: vec![tab], busy: 0, member, is_gone: false, has_shown_page: false, is_rejected: false }
    }

    pub fn begin(&mut self, item: Item) -> impl Future<Output = (Probe, Option<Driver>)> + use<> {
        self.busy += 1;
        let (prober, tab) = (self.prober.clone(), self.idle.pop());
        async move { prober.probe(item, tab).await }
    }

    pub fn end(&mut self, probe: &Probe, tab: Option<Driver>) {
        self.busy -= 1;
        self.idle.extend(tab);
        self.is_gone |= probe.is_browser_gone;
        self.has_shown_page |= probe.result.has_shown_page();
    }

    /// The tab that was used last.
    pub fn take_tab(&mut self) -> Option<Driver> {
        self.idle.pop()
    }
}
