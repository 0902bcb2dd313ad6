//! `act`: many steps in one request, with their net change told once.

use std::time::{Duration, Instant};

use pelorus_aria::{Paging, Snapshot, Wording};
use pelorus_core::{Action, Code, Failure, Outcome, PageError, Point, Query, Verdict, locating};
use pelorus_plan::{ScriptStep, StepKind, locate};

use super::{
    recap::Recap,
    request::Request,
    response::{ActReport, StepReport},
    terse::Terse,
    trust::Trust,
};
use crate::{OpenBrowser, Pelorus};

/// A longer script is refused.
const MOST_STEPS: usize = 500;

pub(super) struct Script<'a> {
    browser: &'a mut OpenBrowser,
    pelorus: &'a Pelorus,
    trust: Trust,
    report: ActReport,
    wording: Wording,
    recap: Recap,
    terse: Terse,
}

impl<'a> Script<'a> {
    pub fn new(browser: &'a mut OpenBrowser, pelorus: &'a Pelorus, trust: Trust, wording: Wording) -> Self {
        Self {
            browser,
            pelorus,
            trust,
            wording,
            report: ActReport::default(),
            recap: Recap::default(),
            terse: Terse::default(),
        }
    }

    /// Takes the steps in turn, each within `limit`, and halts at the first that fails and can't be skipped.
    pub async fn run(mut self, script: &str, limit: Duration) -> Result<ActReport, Failure> {
        let started = Instant::now();
        let steps = ScriptStep::all_of(script);
        if steps.is_empty() || steps.len() > MOST_STEPS {
            return Err(Failure::new(
                Code::Usage,
                format!("`act` takes from 1 to {MOST_STEPS} steps, not {}", steps.len()),
            ));
        }
        self.report.verdict.outcome = Outcome::Done;
        let mut halt = None;
        for (index, step) in steps.iter().enumerate() {
            let timeout = |_| Err(PageError::Timeout(format!("the page, after {limit:?}")).into());
            let result = match tokio::time::timeout(limit, Box::pin(self.take(step))).await.unwrap_or_else(timeout) {
                Err(failure) if step.is_optional && matches!(failure.code, Code::NoMatch | Code::Disabled) => {
                    self.skip(step, &failure).await
                }
                Err(failure) if self.may_ask_model(step, &failure) => self.ask_model(step).await,
                result => result,
            };
            if let Err(mut failure) = result {
                halt = Some((step, failure.code));
                if steps.len() > 1 {
                    failure.message = format!("step {} failed: {}", index + 1, failure.message);
                }
                self.browser.mask(&mut failure.message);
                self.report.verdict = self.report.verdict.failed(failure);
                let driver = self.browser.driver().await?;
                let rest = steps[index + 1..].iter().map(|step| driver.vault().masked_task(&step.without_value()));
                self.report.not_run = rest.collect();
                break;
            }
        }
        self.finish(started, halt).await
    }

    async fn take(&mut self, step: &ScriptStep) -> Result<(), Failure> {
        if let StepKind::Command(action) | StepKind::Instruction(Some(action)) = &step.kind {
            self.browser.reveal(action).await?;
        }
        let driver = self.browser.driver().await?;
        let (query, output) = match &step.kind {
            StepKind::Command(action) => {
                self.trust.admit(&Request::Action(action.clone()), self.pelorus)?;
                let (action, points) = locating::resolve(driver, action.clone(), locate).await?;
                return self.perform(step, action, points).await;
            }
            StepKind::Instruction(command) => {
                let action = match driver.dialog() {
                    // The page can't be read, and only an answer to the dialog needs none of it.
                    Some(dialog) => {
                        let answer = step.pick(None, &Snapshot::default()).map(|found| found.value);
                        answer
                            .ok()
                            .filter(|it| matches!(it, Action::Dialog { .. }))
                            .ok_or(PageError::DialogOpen(dialog))?
                    }
                    None => locating::wait_for(driver, |page| step.pick(command.as_ref(), page)).await?,
                };
                self.trust.admit(&Request::Action(action.clone().into()), self.pelorus)?;
                return self.perform(step, action, Vec::new()).await;
            }
            StepKind::Find(text) => {
                (Query::Find(text.clone()), locating::find(driver, text, self.wording).await?.to_string())
            }
            StepKind::Read(target) => {
                self.trust.admit(&Request::Read { target: target.clone(), paging: Paging::default() }, self.pelorus)?;
                let text = locating::read(driver, target.as_ref(), Paging::default(), self.wording, locate).await?;
                (Query::Read { target: target.clone(), offset: 0 }, text)
            }
        };
        let line = driver.vault().masked(query.to_string());
        self.report.results.push(StepReport { line, output: Some(output), ..StepReport::default() });
        self.terse.note_query(&query);
        Ok(())
    }

    async fn perform(
        &mut self,
        asked: &ScriptStep,
        mut action: Action,
        points: Vec<Option<Point>>,
    ) -> Result<(), Failure> {
        if let Action::Open { url } = &mut action {
            self.browser.shown_lines.clear();
            let here = self.browser.driver().await?.location().url;
            let relative = url::Url::parse(&here).and_then(|here| here.join(url)).ok().filter(|_| url.starts_with('/'));
            *url = relative.map_or_else(|| self.pelorus.resolve(url), Ok)?.into();
        }
        let driver = self.browser.driver().await?;
        // A page that can't be read may still be left.
        let before = if self.recap.actions() == 0 { driver.current().await.ok() } else { None };
        let before = before.unwrap_or_else(|| driver.last_snapshot());
        let is_terse = self.wording == Wording::Terse;
        let index = self.report.results.len();
        let names = action.refs().into_iter().filter(|_| is_terse).filter_map(|it| asked.fuller_name(it, &before));
        let remarks = names.map(|name| format!("step {} took {name:?}", index + 1)).collect();
        let must_change = match action {
            Action::Click { .. } | Action::Drag { .. } => true,
            Action::Wait { .. } => false,
            // In the terse form, that a key or a value changed nothing else is no news.
            _ => !is_terse,
        };
        let step = self.browser.perform_at(action, points).await?;
        let (is_unchanged, notices) = (step.reaction.is_empty() && must_change, step.reaction.notices);
        self.report.results.push(StepReport {
            line: step.line,
            notices,
            is_unchanged,
            remarks,
            ..StepReport::default()
        });
        self.report.verdict.steps += 1;
        if let Some(action) = step.action.as_ref().filter(|_| is_terse) {
            self.terse.note(index, action, &before, &step.reaction.diff);
        }
        self.recap.note(step.action.as_ref(), before, step.reaction.diff, self.browser.driver().await?.background());
        Ok(())
    }

    async fn skip(&mut self, step: &ScriptStep, failure: &Failure) -> Result<(), Failure> {
        let vault = self.browser.driver().await?.vault();
        // Who has allowed for its absence needs no list of what comes closest.
        let reason = failure.message.split("; ").next().unwrap_or_default();
        let (line, skipped) = (vault.masked_task(&step.without_value()), Some(vault.masked(reason)));
        self.report.results.push(StepReport { line, skipped, ..StepReport::default() });
        Ok(())
    }

    /// The user's model may make sense of words that the picker can't. It is never asked to choose among equals.
    fn may_ask_model(&self, step: &ScriptStep, failure: &Failure) -> bool {
        matches!(step.kind, StepKind::Instruction(_))
            && failure.code == Code::NoMatch
            && self.trust == Trust::User
            && self.pelorus.model().is_some()
    }

    /// Its steps go to the event sink as they happen.
    async fn ask_model(&mut self, step: &ScriptStep) -> Result<(), Failure> {
        let Verdict { code, reason, remedy, answer, usage, steps, .. } = self.browser.act(&step.text).await?;
        let verdict = &mut self.report.verdict;
        verdict.usage += usage;
        verdict.steps += steps;
        verdict.answer = answer.or(verdict.answer.take());
        code.map_or(Ok(()), |code| Err(Failure::new(code, reason.unwrap_or_default()).with_remedy(remedy)))
    }

    /// `halt` is the step that failed, if one did.
    async fn finish(self, started: Instant, halt: Option<(&ScriptStep, Code)>) -> Result<ActReport, Failure> {
        let driver = self.browser.driver().await?;
        let location = driver.location();
        // A single action has just read the page, or has found that it hangs.
        let page = if self.recap.actions() > 1 { driver.current().await.ok() } else { None };
        let page = page.unwrap_or_else(|| driver.last_snapshot());
        let mut report = self.report;
        if self.wording == Wording::Terse {
            // Behind a dialog of the browser, the page can't be read.
            let (last, mut view) =
                (report.results.iter().rposition(|it| it.skipped.is_none()).unwrap_or(0), String::new());
            if driver.dialog().is_none() {
                view = self.terse.view(&page, &self.recap, halt, last, &mut self.browser.shown_lines);
            }
            self.terse.remark(&page, &view, &mut report.results);
            report.view = Some(view);
        }
        self.recap.sum_up(&page, &mut report);
        report.verdict.url.clone_from(&location.url);
        (report.verdict.final_url, report.verdict.status) = (location.url, location.status);
        report.verdict.duration_ms = u64::try_from(started.elapsed().as_millis()).unwrap_or(u64::MAX);
        Ok(report)
    }
}
