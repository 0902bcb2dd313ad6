//! Where the events of a job or a request go: to the user as they happen, and to a run log.

use std::sync::Arc;

use pelorus::{Event, EventSink, Request};

use crate::{
    config::Config,
    output::{Printer, Steps, Stream},
    runs::RunLog,
};

/// Passes each event to several views, with its remedy in the words of the printer's interface.
pub struct Views {
    printer: Printer,
    views: Vec<Arc<dyn EventSink>>,
}

impl Views {
    /// For `navigate` and `run` in a browser of their own.
    pub fn of_job(config: &Config, printer: &Printer, results: Arc<dyn EventSink>) -> Arc<Self> {
        let steps = Steps { printer: printer.clone(), stream: Stream::Err, diffs: config.verbose };
        Self::new(vec![Arc::new(steps), results], !config.options.incognito, printer)
    }

    /// For a request to a browser that stays open. `diffs` shows how the page answered each step.
    pub fn of_request(request: &Request, diffs: bool, config: &Config, printer: &Printer) -> Arc<Self> {
        // The diff is the result of `act`, as of any other action.
        let is_result = matches!(request, Request::Act { .. });
        let stream = if is_result && !printer.json { Stream::Out } else { Stream::Err };
        let steps = Steps { printer: printer.clone(), stream, diffs: diffs || is_result || config.verbose };
        Self::new(vec![Arc::new(steps)], request.is_planned() && !config.options.incognito, printer)
    }

    fn new(mut views: Vec<Arc<dyn EventSink>>, keeps_log: bool, printer: &Printer) -> Arc<Self> {
        if keeps_log {
            views.push(Arc::new(RunLog::new()));
        }
        Arc::new(Self { printer: printer.clone(), views })
    }
}

impl EventSink for Views {
    fn emit(&self, job: usize, event: &Event) {
        let mut event = event.clone();
        event.word_remedy(self.printer.vocabulary);
        self.views.iter().for_each(|view| view.emit(job, &event));
    }
}
