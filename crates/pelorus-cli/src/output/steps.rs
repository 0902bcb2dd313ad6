//! Shows each step as it happens.

use console::Style;
use pelorus_core::{Event, EventSink, Step};

use super::{Printer, Stream, excerpt, one_line};

pub struct Steps {
    pub printer: Printer,
    pub stream: Stream,
    /// Also show how the page answered.
    pub diffs: bool,
}

impl EventSink for Steps {
    fn emit(&self, _job: usize, event: &Event) {
        match event {
            Event::Step(step) => self.show(step),
            Event::Note { text } => self.printer.note(&one_line(text)),
            // Otherwise the verdict says it, in words.
            Event::Stopped(stop) if self.printer.json => self.printer.error(&one_line(&stop.reason)),
            Event::Assessed { url, reasons } => tracing::info!("{url}: {}", reasons.join("; ")),
            Event::PageLog(log) => tracing::debug!("{log:?}"),
            _ => {}
        }
    }
}

impl Steps {
    fn show(&self, step: &Step) {
        let cost = format!("  ({}, {} ms)", step.planner, step.duration_ms);
        self.printer.styled(self.stream, &[(Style::new().bold(), &one_line(&step.line)), (Style::new().dim(), &cost)]);
        if let Some(error) = &step.error {
            self.printer.styled(
                self.stream,
                &[(Style::new().red(), &format!("  {}: {}", error.code, one_line(&error.message)))],
            );
        } else if self.diffs {
            self.printer.diff(self.stream, "  ", &excerpt(&step.result().unwrap_or_default()));
        }
    }
}
