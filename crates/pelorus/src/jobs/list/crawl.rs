//! Makes a list grow by the links of its pages.

use pelorus_core::{Event, Vault, Verdict};
use pelorus_navigator::{CrawlRole, CrawlRules, Ending, Frontier};
use percent_encoding::percent_decode_str;
use url::Url;

use super::{
    probe::Probe,
    queue::{Item, Queue},
};
use crate::{
    Pelorus,
    jobs::job::{JobResult, PageLinks},
};

pub(super) struct Crawl {
    frontier: Frontier,
    vault: Vault,
}

impl Crawl {
    /// Starts at the URLs that wait in `queue`.
    pub fn new(rules: CrawlRules, queue: &mut Queue, pelorus: &Pelorus) -> Self {
        let wants_in = pelorus.rules().wants_in || pelorus.has_password();
        let frontier = Frontier::new(rules, queue.waiting.iter().map(|item| &item.url), wants_in);
        for item in &mut queue.waiting {
            (item.role, item.is_reported) = (CrawlRole::Start, frontier.is_in_shard(&item.url));
        }
        Self { frontier, vault: pelorus.vault().clone() }
    }

    /// Queues the pages that a page links to, and tells how many of those this shard reports.
    pub fn follow(&mut self, item: &Item, PageLinks { page, links }: &PageLinks, queue: &mut Queue) -> usize {
        if item.role == CrawlRole::Start {
            self.frontier.start_ended_at(page);
        }
        let mut reported = 0;
        for url in self.frontier.follow(page, links) {
            self.vault.note_address(&url);
            let is_reported = self.frontier.is_in_shard(&url);
            reported += usize::from(is_reported);
            let item = queue.push(url);
            item.role = if is_reported { CrawlRole::Link } else { CrawlRole::LinksOnly };
            (item.is_reported, item.found_on) = (is_reported, Some(self.vault.redact(page.text())));
        }
        reported
    }

    pub fn summary(&self) -> Event {
        Event::Crawled(self.vault.redact(self.frontier.summary()))
    }
}

/// Whether a link that met the login page was itself what ended the session, as far as that shows without opening it
/// again. A site sends a visitor to its login with the way back, and one who has logged out without.
pub(super) fn has_logged_out(probe: &Probe, site_gives_way_back: bool) -> bool {
    probe.item.role.is_link() && site_gives_way_back && !has_way_back(probe)
}

pub(super) fn has_way_back(probe: &Probe) -> bool {
    leads_back(&probe.result.verdict.final_url, &probe.item.url)
}

/// Whether the parameters of a login page's address name this page.
pub(super) fn leads_back(login: &str, page: &Url) -> bool {
    let route = page.fragment().unwrap_or(page.path()).trim_start_matches('!');
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    login.split_once('?').is_some_and(|(_, query)| decoded(query).contains(&*decoded(route)))
}

/// A link that logs out is no broken page.
pub(super) fn excuse_logout(result: &mut JobResult) {
    let Verdict { url, final_url, status, duration_ms, .. } = std::mem::take(&mut result.verdict);
    let notes = vec!["opening it ended the session, so the crawl logged in again".to_owned()];
    result.ending = Ending::Reached;
    result.verdict =
        result.ending.verdict(Verdict { url, final_url, status, notes, duration_ms, ..Verdict::default() });
}
