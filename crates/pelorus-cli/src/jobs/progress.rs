//! Prints each result as soon as those before it are known, with a progress bar meanwhile.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use indicatif::{ProgressBar, ProgressStyle};
use pelorus_core::{CrawlSummary, Event, EventSink, Verdict};

use crate::output::{Printer, verdict};

pub struct Progress {
    printer: Printer,
    bar: ProgressBar,
    /// How many URLs the user has named.
    count: usize,
    /// A crawl's pages have no order that the user knows, so each result is printed at once.
    is_crawl: bool,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    verdicts: BTreeMap<usize, Verdict>,
    /// The URLs that have been opened, and have no verdict yet.
    open: BTreeMap<usize, String>,
    printed: usize,
    failed: usize,
    crawl_summary: Option<CrawlSummary>,
}

impl Progress {
    pub fn new(count: usize, is_crawl: bool, printer: &Printer) -> Self {
        // indicatif draws only on a terminal.
        let bar = if count > 1 || is_crawl { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
        if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len} URLs{msg}, {elapsed}") {
            bar.set_style(style);
        }
        Self { printer: printer.above(bar.clone()), bar, count, is_crawl, known: Mutex::default() }
    }

    /// A printer that keeps clear of the bar.
    pub fn printer(&self) -> &Printer {
        &self.printer
    }

    /// Every verdict, with `missing` standing in for those that the job never came to; it gets their numbers, and the
    /// URLs of those that were opened. They are printed only as JSON, where a program expects an object for each URL.
    pub fn finish(&self, missing: impl Fn(usize, Option<String>) -> Verdict) -> Vec<Verdict> {
        self.bar.finish_and_clear();
        let Known { verdicts, open, printed, crawl_summary, .. } = &mut *self.known();
        // A crawl that has come to its end may have left a URL that the user named to another shard.
        let named = 0..if crawl_summary.is_some() { 0 } else { self.count };
        let mut jobs: Vec<usize> = named.chain(verdicts.keys().chain(open.keys()).copied()).collect();
        jobs.sort_unstable();
        jobs.dedup();
        let complete = |job| {
            let known = verdicts.remove(&job);
            let is_unprinted = if known.is_some() { !self.is_crawl && job >= *printed } else { self.printer.json };
            let verdict = known.unwrap_or_else(|| missing(job, open.remove(&job)));
            if is_unprinted {
                verdict::print(&verdict, &self.printer);
            }
            verdict
        };
        jobs.into_iter().map(complete).collect()
    }

    /// What a crawl has left out.
    pub fn crawl_summary(&self) -> CrawlSummary {
        self.known().crawl_summary.clone().unwrap_or_default()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, job: usize, verdict: &Verdict) {
        let known = &mut *self.known();
        known.open.remove(&job);
        known.verdicts.insert(job, verdict.clone());
        if self.is_crawl {
            verdict::print(verdict, &self.printer);
        }
        while !self.is_crawl
            && let Some(next) = known.verdicts.get(&known.printed)
        {
            verdict::print(next, &self.printer);
            known.printed += 1;
        }
        if !verdict::is_success(verdict) {
            known.failed += 1;
            self.bar.set_message(format!(", {} failed", known.failed));
        }
        self.bar.inc(1);
    }
}

impl EventSink for Progress {
    fn emit(&self, job: usize, event: &Event) {
        match event {
            Event::Started { url, .. } => _ = self.known().open.insert(job, url.clone()),
            // The bar would draw over the prompt.
            Event::Stopped(_) => self.bar.finish_and_clear(),
            Event::Finished(verdict) => self.record(job, verdict),
            Event::Found { pages } => self.bar.inc_length(*pages as u64),
            Event::Crawled(summary) => self.known().crawl_summary = Some(summary.clone()),
            _ => {}
        }
    }
}
