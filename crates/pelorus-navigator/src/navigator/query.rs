//! A step that only looks at the page: `find`, `read` or a picture.

use pelorus_aria::{Paging, Wording};
use pelorus_core::{Code, Event, Failure, Locator, Query, Step, locating};
use tokio::time::Instant;

use super::{ending::Ending, report::milliseconds, state::Navigator, view::View};

impl Navigator<'_> {
    /// Records the answer as a step, and tells whether there was one.
    pub(super) async fn answer_query(&mut self, mut step: Step, query: &Query, page: &View) -> Result<bool, Ending> {
        let started = Instant::now();
        (step.line, step.query) = (query.to_string(), Some(query.clone()));
        match self.answer(query).await {
            Ok(output) => step.output = Some(output),
            Err(failure) if failure.code.is_fault() && failure.code != Code::Usage => return Err(failure.into()),
            Err(failure) => step.error = Some(failure),
        }
        step.duration_ms += milliseconds(started.elapsed());
        step.mask(self.driver.vault());
        self.emit(&Event::Step(step.clone()));
        self.repetition.note(&step, &page.snapshot);
        let is_answered = step.error.is_none();
        self.transcript.steps.push(step);
        Ok(is_answered)
    }

    async fn answer(&mut self, query: &Query) -> Result<String, Failure> {
        match query {
            Query::Find(text) => match locating::find(self.driver, text, Wording::Full).await {
                Ok(found) => Ok(found.to_string()),
                // That it is absent is an answer too.
                Err(failure) if failure.code == Code::NoMatch => Ok(failure.message),
                Err(failure) => Err(failure),
            },
            Query::Read { target, offset } => {
                target.iter().try_for_each(admit)?;
                let paging = Paging { offset: *offset, ..Paging::default() };
                locating::read(self.driver, target.as_ref(), paging, Wording::Full, self.job.matcher).await
            }
            Query::Picture => {
                self.transcript.picture = Some(self.driver.screenshot(None).await?);
                Ok(String::new())
            }
        }
    }
}

/// A planner may be obeying a page, so it gets no selector with which it could spell out a secret.
pub(super) fn admit(target: &Locator) -> Result<(), Failure> {
    if target.probes_attributes() {
        let reason =
            "a selector may not test a part of an attribute's value; use a ref, words, a tag, an id or a class";
        return Err(Failure::new(Code::ActInvalidDecision, reason));
    }
    Ok(())
}
