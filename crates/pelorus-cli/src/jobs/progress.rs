//! Prints each result as soon as those before it are known, with a progress bar meanwhile.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use pelorus_core::{Event, EventSink, Verdict};

use crate::output::{Printer, verdict};

pub struct Progress {
    printer: Printer,
    bar: ProgressBar,
    known: Mutex<Known>,
}

struct Known {
    verdicts: Vec<Option<Verdict>>,
    printed: usize,
}

impl Progress {
    pub fn new(count: usize, printer: &Printer) -> Self {
        // indicatif draws only on a terminal.
        let bar = if count > 1 { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
        if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len} URLs, {elapsed}") {
            bar.set_style(style);
        }
        let known = Mutex::new(Known { verdicts: vec![None; count], printed: 0 });
        Self { printer: printer.above(bar.clone()), bar, known }
    }

    /// A printer that keeps clear of the bar.
    pub fn printer(&self) -> &Printer {
        &self.printer
    }

    /// Every verdict, with `missing` standing in for those that the job never came to.
    /// Those are printed only as JSON, where a program expects an object for each URL.
    pub fn finish(&self, missing: impl Fn(usize) -> Verdict) -> Vec<Verdict> {
        self.bar.finish_and_clear();
        let mut known = self.known();
        let printed = known.printed;
        let complete = |(job, verdict): (usize, Option<Verdict>)| {
            let is_due = job >= printed && (verdict.is_some() || self.printer.json);
            let verdict = verdict.unwrap_or_else(|| missing(job));
            if is_due {
                verdict::print(&verdict, &self.printer);
            }
            verdict
        };
        known.verdicts.drain(..).enumerate().map(complete).collect()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EventSink for Progress {
    fn emit(&self, job: usize, event: &Event) {
        match event {
            // The bar would draw over the prompt.
            Event::Stopped(_) => self.bar.finish_and_clear(),
            Event::Finished(verdict) => {
                let mut known = self.known();
                if let Some(slot) = known.verdicts.get_mut(job) {
                    *slot = Some(verdict.clone());
                }
                while let Some(Some(next)) = known.verdicts.get(known.printed) {
                    verdict::print(next, &self.printer);
                    known.printed += 1;
                }
                self.bar.inc(1);
            }
            _ => {}
        }
    }
}
