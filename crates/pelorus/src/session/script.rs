//! `act`: many steps in one request, with their net change told once.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use pelorus_aria::{Content, Diff, Mark, NodeId, Paging, Ref, Role, Snapshot};
use pelorus_core::{Action, Code, Failure, Notice, Outcome, PageError, Point, Query, Verdict, locating};
use pelorus_plan::{ScriptStep, StepKind, locate};

use super::{
    request::Request,
    response::{ActReport, StepReport},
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
    /// The page before the first action.
    first: Option<Arc<Snapshot>>,
    /// The diff of each action.
    diffs: Vec<Diff>,
    /// What changed by itself during every action.
    background: Option<HashSet<NodeId>>,
    /// The controls that were given a value or a state.
    fields: Vec<Ref>,
}

impl<'a> Script<'a> {
    pub fn new(browser: &'a mut OpenBrowser, pelorus: &'a Pelorus, trust: Trust) -> Self {
        let (report, first, diffs, background, fields) = Default::default();
        Self { browser, pelorus, trust, report, first, diffs, background, fields }
    }

    /// Takes the steps in turn, each within `limit`, and halts at the first that fails.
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
        for (index, step) in steps.iter().enumerate() {
            let timeout = |_| Err(PageError::Timeout(format!("the page, after {limit:?}")).into());
            let result = match tokio::time::timeout(limit, Box::pin(self.take(step))).await.unwrap_or_else(timeout) {
                Err(failure) if self.may_ask_model(step, &failure) => self.ask_model(step).await,
                result => result,
            };
            if let Err(mut failure) = result {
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
        self.finish(started).await
    }

    async fn take(&mut self, step: &ScriptStep) -> Result<(), Failure> {
        let driver = self.browser.driver().await?;
        let (query, output) = match &step.kind {
            StepKind::Command(action) => {
                self.trust.admit(&Request::Action(action.clone()), self.pelorus)?;
                let (action, points) = locating::resolve(driver, action.clone(), locate).await?;
                return self.perform(action, points).await;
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
                return self.perform(action, Vec::new()).await;
            }
            StepKind::Find(text) => (Query::Find(text.clone()), locating::find(driver, text).await?.to_string()),
            StepKind::Read(target) => {
                self.trust.admit(&Request::Read { target: target.clone(), paging: Paging::default() }, self.pelorus)?;
                let text = locating::read(driver, target.as_ref(), Paging::default(), locate).await?;
                (Query::Read { target: target.clone(), offset: 0 }, text)
            }
        };
        let line = driver.vault().masked(query.to_string());
        self.report.results.push(StepReport { line, output: Some(output), ..StepReport::default() });
        Ok(())
    }

    async fn perform(&mut self, mut action: Action, points: Vec<Option<Point>>) -> Result<(), Failure> {
        if let Action::Open { url } = &mut action {
            let here = self.browser.driver().await?.location().url;
            let relative = url::Url::parse(&here).and_then(|here| here.join(url)).ok().filter(|_| url.starts_with('/'));
            *url = relative.map_or_else(|| self.pelorus.resolve(url), Ok)?.into();
        }
        self.note_first_page().await?;
        self.fields.extend(action.field_set());
        let is_wait = matches!(action, Action::Wait { .. });
        let step = self.browser.perform_at(action, points).await?;
        let background = self.browser.driver().await?.background();
        self.background =
            Some(self.background.take().map_or_else(|| background.clone(), |earlier| &earlier & background));
        let (is_unchanged, notices) = (step.reaction.is_empty() && !is_wait, step.reaction.notices);
        self.report.results.push(StepReport { line: step.line, notices, is_unchanged, output: None });
        self.report.verdict.steps += 1;
        self.diffs.push(step.reaction.diff);
        Ok(())
    }

    async fn note_first_page(&mut self) -> Result<(), Failure> {
        if self.first.is_none() {
            let driver = self.browser.driver().await?;
            // A page that can't be read may still be left.
            self.first = Some(driver.current().await.unwrap_or_else(|_| driver.last_snapshot()));
        }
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

    async fn finish(mut self, started: Instant) -> Result<ActReport, Failure> {
        let driver = self.browser.driver().await?;
        let location = driver.location();
        let mut diff = Diff::default();
        if let (Some(first), 2..) = (&self.first, self.diffs.len()) {
            let last = driver.current().await.unwrap_or_else(|_| driver.last_snapshot());
            diff = Diff::between(first, &last, &self.background.unwrap_or_default());
            let actions = self.report.results.iter_mut().filter(|result| result.output.is_none());
            for (result, diff) in actions.zip(&self.diffs) {
                let gone = messages(diff).filter(|text| !last.mentions(text));
                result.notices.extend(gone.map(|text| Notice::CameAndWent { text }));
            }
        } else if let Some(only) = self.diffs.pop() {
            diff = only;
        }
        let mut report = self.report;
        report.verdict.diff = Some(diff.to_string());
        diff.hide_echoes(&self.fields);
        report.news = diff;
        report.verdict.url.clone_from(&location.url);
        (report.verdict.final_url, report.verdict.status) = (location.url, location.status);
        report.verdict.duration_ms = u64::try_from(started.elapsed().as_millis()).unwrap_or(u64::MAX);
        Ok(report)
    }
}

/// The alerts that a step brought up. A later step may take them away before anyone has read them.
fn messages(diff: &Diff) -> impl Iterator<Item = String> {
    diff.changes().iter().filter(|change| change.mark == Mark::Added).filter_map(|change| {
        let Content::Line(line) = &change.content else { return None };
        let head = line.head.as_ref().filter(|head| matches!(head.role, Role::Alert | Role::Status))?;
        let text = line.cells.iter().find(|cell| cell.is_text()).map_or(&head.name, |cell| &cell.name);
        Some(text.clone()).filter(|text| !text.is_empty())
    })
}
