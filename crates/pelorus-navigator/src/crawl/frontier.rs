//! The pages that a crawl has found, and which of them it probes.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
    num::NonZeroUsize,
};

use pelorus_core::{CrawlSummary, Link, Raw, SkipReason, SkippedLink};
use url::{Origin, Url};

use super::{
    address::Address,
    harm::{harm_of, sends_other_method},
    shape::Shapes,
};
use crate::{assess::is_login_page_address, target::UrlPattern};

/// A relative link on a page that any address shows would lengthen the path for ever.
const MOST_REPEATS: usize = 3;

/// How far a crawl goes.
#[derive(Clone, Debug)]
pub struct CrawlRules {
    /// How many pages it probes at most, the first ones included.
    pub max_pages: usize,
    /// How many pages of one shape it probes; 0 for all.
    pub per_pattern: usize,
    /// If there are any, a link must match one of them.
    pub only: Vec<UrlPattern>,
    /// A link must match none of them.
    pub skip: Vec<UrlPattern>,
    /// The share of the pages that it gives verdicts for: the index, counted from 1, and the number of shares.
    pub shard: Option<(NonZeroUsize, NonZeroUsize)>,
}

impl Default for CrawlRules {
    fn default() -> Self {
        Self { max_pages: 500, per_pattern: 3, only: Vec::new(), skip: Vec::new(), shard: None }
    }
}

/// Decides which links a crawl follows.
#[derive(Debug)]
pub struct Frontier {
    rules: CrawlRules,
    is_logged_in: bool,
    origins: HashSet<Origin>,
    shapes: Shapes,
    hasher: RandomState,
    /// Hashes stand for addresses, since a large site has many more links than pages.
    visited: HashSet<u64>,
    pages: usize,
    pages_by_shape: HashMap<String, usize>,
    /// For each skipped address, its entry in `skipped`.
    skipped_at: HashMap<u64, usize>,
    entry_of_shape: HashMap<(String, SkipReason), usize>,
    /// Each entry with the number of addresses that it stands for.
    skipped: Vec<(SkippedLink, usize)>,
}

impl Frontier {
    /// For a crawl that starts at these pages. `is_logged_in` says whether it has credentials or a session.
    pub fn new<'a>(rules: CrawlRules, starts: impl IntoIterator<Item = &'a Url>, is_logged_in: bool) -> Self {
        let mut frontier = Self {
            rules,
            is_logged_in,
            origins: HashSet::new(),
            shapes: Shapes::default(),
            hasher: RandomState::new(),
            visited: HashSet::new(),
            pages: 0,
            pages_by_shape: HashMap::new(),
            skipped_at: HashMap::new(),
            entry_of_shape: HashMap::new(),
            skipped: Vec::new(),
        };
        for url in starts {
            let address = Address::of(url);
            frontier.origins.insert(url.origin());
            frontier.visit(&address, frontier.shapes.of(&address, false));
        }
        frontier
    }

    /// Adds the origin at which a first page ended, as after a redirect to https.
    pub fn start_ended_at(&mut self, page: &Raw<Url>) {
        page.judge(|page| self.origins.insert(page.origin()));
    }

    /// The pages to probe among the links of the page that is at `page`. Like a user's URL, each is shown only masked.
    pub fn follow(&mut self, page: &Raw<Url>, links: &Raw<Vec<Link>>) -> Vec<Url> {
        let mut found = Vec::new();
        page.judge_with(links, |page, links| found = self.choose(page, links));
        found
    }

    fn choose(&mut self, page: &Url, links: &[Link]) -> Vec<Url> {
        if !self.origins.contains(&page.origin()) {
            return Vec::new();
        }
        // A redirect may have led here.
        self.visited.insert(self.hasher.hash_one(Address::of(page)));
        let parse = |link| self.address_of(link).map(|url| (link, Address::of(&url), url));
        let links: Vec<_> = links.iter().filter_map(parse).collect();
        self.shapes.learn(links.iter().map(|(link, address, _)| (address, link.is_navigation)));

        let mut fresh = Vec::new();
        for (link, address, url) in links {
            let key = self.hasher.hash_one(&address);
            if !self.visited.contains(&key) {
                let reason = self.reason_to_avoid(link, &address, &url);
                // A link that names its method says nothing of a GET: `/orders/7` may show what a DELETE removes.
                let key = if reason == Some(SkipReason::Changes) && sends_other_method(link) { !key } else { key };
                fresh.push((reason, key, link.is_navigation, address, url));
            }
        }
        // One link may show that an address does harm, and another to it not.
        fresh.sort_by_key(|(reason, ..)| reason.is_none());
        let mut chosen = Vec::new();
        for (reason, key, is_navigation, address, url) in fresh {
            let earlier = self.skipped_at.get(&key).map(|entry| self.skipped[*entry].0.reason);
            if self.visited.contains(&key) || earlier.is_some_and(|reason| reason != SkipReason::Sampled) {
                continue;
            }
            let shape = self.shapes.of(&address, is_navigation);
            match reason.or_else(|| self.reason_to_spare(&address, &shape)) {
                Some(_) if earlier.is_some() && reason.is_none() => {}
                Some(reason) => self.skip(key, shape, reason, &url, page),
                None => {
                    self.visit(&address, shape);
                    chosen.push(url);
                }
            }
        }
        chosen
    }

    /// The page that a link leads to, if that is on the crawl's origins.
    fn address_of(&self, link: &Link) -> Option<Url> {
        let mut url = Url::parse(&link.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        if !link.is_hash_route && !url.fragment().is_some_and(|fragment| fragment.starts_with(['/', '!'])) {
            url.set_fragment(None);
        }
        self.origins.contains(&url.origin()).then_some(url)
    }

    fn reason_to_avoid(&self, link: &Link, address: &Address, url: &Url) -> Option<SkipReason> {
        let matches = |pattern: &UrlPattern| pattern.matches(url) || matches_route(pattern, url);
        let CrawlRules { only, skip, .. } = &self.rules;
        if skip.iter().any(matches) || !(only.is_empty() || only.iter().any(matches)) {
            Some(SkipReason::Excluded)
        } else if self.is_logged_in && is_login_page_address(url) {
            Some(SkipReason::LogsIn)
        } else {
            harm_of(link, address)
        }
    }

    fn reason_to_spare(&self, address: &Address, shape: &str) -> Option<SkipReason> {
        let last = address.segments.last();
        let is_endless = address.segments.iter().filter(|segment| Some(*segment) == last).count() > MOST_REPEATS;
        let probed = self.pages_by_shape.get(shape).copied().unwrap_or_default();
        if self.rules.per_pattern > 0 && (is_endless || probed >= self.rules.per_pattern) {
            Some(SkipReason::Sampled)
        } else {
            (self.pages >= self.rules.max_pages).then_some(SkipReason::OverLimit)
        }
    }

    fn visit(&mut self, address: &Address, shape: String) {
        let key = self.hasher.hash_one(address);
        self.unskip(key);
        self.visited.insert(key);
        self.pages += 1;
        *self.pages_by_shape.entry(shape).or_default() += 1;
    }

    fn skip(&mut self, key: u64, shape: String, reason: SkipReason, url: &Url, page: &Url) {
        self.unskip(key);
        let entry = *self.entry_of_shape.entry((shape, reason)).or_insert(self.skipped.len());
        if entry == self.skipped.len() {
            self.skipped
                .push((SkippedLink { url: url.to_string(), found_on: page.to_string(), reason, similar: 0 }, 0));
        }
        self.skipped[entry].1 += 1;
        self.skipped_at.insert(key, entry);
    }

    fn unskip(&mut self, key: u64) {
        if let Some(entry) = self.skipped_at.remove(&key) {
            self.skipped[entry].1 -= 1;
        }
    }

    /// Whether this shard gives the verdict on a page. Every shard agrees on that, in whatever order it finds the pages.
    pub fn is_in_shard(&self, url: &Url) -> bool {
        let Some((index, count)) = self.rules.shard else { return true };
        // Shards may sample different pages of a shape, so a shape is never split. Their ports may differ too.
        let address = Address { origin: String::new(), ..Address::of(url) };
        let name =
            if self.rules.per_pattern == 0 { format!("{address:?}") } else { Shapes::default().of(&address, false) };
        let hash = name.bytes().fold(0, |hash: usize, byte| (hash * 31 + usize::from(byte)) % 1_000_003);
        hash % count == index.get() - 1
    }

    /// The links that were not followed.
    pub fn summary(&self) -> Raw<CrawlSummary> {
        let entry =
            |(link, count): &(SkippedLink, usize)| Some(SkippedLink { similar: count.checked_sub(1)?, ..link.clone() });
        Raw::new(CrawlSummary { skipped: self.skipped.iter().filter_map(entry).collect() })
    }
}

/// A glob such as `/admin/*` also holds for the hash route `#/admin/users`.
fn matches_route(pattern: &UrlPattern, url: &Url) -> bool {
    let as_path = url.fragment().and_then(|route| url.join(&format!("/{}", route.trim_start_matches(['!', '/']))).ok());
    as_path.is_some_and(|url| pattern.matches(&url))
}
