//! The URLs of a list, which may grow while it runs, and where each of them waits.

use std::collections::{BTreeMap, HashSet, VecDeque};

use pelorus_core::{Vault, Verdict};
use pelorus_navigator::CrawlRole;
use url::Url;

use crate::jobs::job::JobSpec;

/// A URL and its position in the list.
#[derive(Clone)]
pub(super) struct Item {
    pub number: usize,
    pub url: Url,
    /// Whether a browser has died while it was loading.
    pub has_lost_browser: bool,
    pub role: CrawlRole,
    /// The page on which a crawl found it.
    pub found_on: Option<String>,
    /// False if it is only opened for its links, and another shard gives its verdict.
    pub is_reported: bool,
}

impl Item {
    pub fn spec(&self, vault: &Vault) -> JobSpec {
        JobSpec { role: self.role, ..JobSpec::reach(self.number, &self.url, vault) }
    }
}

#[derive(Default)]
pub(super) struct Queue {
    /// To be probed, beside others if the session allows.
    pub waiting: VecDeque<Item>,
    /// To be probed again with no other beside it, to see whether it caused the trouble that it met.
    pub suspects: VecDeque<Item>,
    /// To be attended, once the probes are done.
    pub unattended: VecDeque<Item>,
    count: usize,
    announced: HashSet<usize>,
    verdicts: BTreeMap<usize, Option<Verdict>>,
    has_success: bool,
}

impl Queue {
    /// Adds a URL at the end of the list.
    pub fn push(&mut self, url: Url) -> &mut Item {
        let (number, role) = (self.count, CrawlRole::Alone);
        self.count += 1;
        self.waiting.push_back_mut(Item {
            number,
            url,
            has_lost_browser: false,
            role,
            found_on: None,
            is_reported: true,
        })
    }

    /// Whether this is the first time that the URL is opened.
    pub fn begin(&mut self, item: &Item) -> bool {
        self.announced.insert(item.number)
    }

    pub fn finish(&mut self, item: &Item, verdict: Verdict) {
        self.has_success |= verdict.exit_code() == 0;
        self.verdicts.insert(item.number, item.is_reported.then_some(verdict));
    }

    pub fn is_finished(&self) -> bool {
        self.verdicts.len() == self.count
    }

    pub fn has_success(&self) -> bool {
        self.has_success
    }

    /// Takes all that still wait.
    pub fn drain(&mut self) -> Vec<Item> {
        self.suspects.drain(..).chain(self.waiting.drain(..)).chain(self.unattended.drain(..)).collect()
    }

    /// In the order of their URLs.
    pub fn into_verdicts(self) -> Vec<Verdict> {
        self.verdicts.into_values().flatten().collect()
    }
}
