//! What an action, or the steps of `act`, did.

use std::collections::HashMap;

use pelorus::{ActReport, Diff, Notice, StepReport};
use serde_json::json;

use super::{printable::one_line, printer::Printer, stdio::Stream, verdict};

/// How many of the steps that did not run are named. The caller has its own script for the rest.
const MOST_NOT_RUN: usize = 4;

pub(super) fn print_steps(ActReport { verdict, mut results, news, view, not_run }: ActReport, printer: &Printer) {
    let verdict = printer.worded(verdict);
    if printer.json {
        let mut value = json!(verdict);
        (value["results"], value["not_run"]) = (json!(results), json!(not_run));
        if let Some(view) = view {
            value["view"] = view.into();
        }
        return printer.value(&value);
    }
    let is_plain_arrival =
        |notice: &Notice| matches!(notice, Notice::Navigated { status, .. } if status.is_none_or(|it| it < 400));
    let last_arrival = results.iter().rposition(|result| result.notices.iter().any(is_plain_arrival));
    // The addresses on the way are of no more use.
    let on_the_way = if view.is_some() { results.len() } else { last_arrival.unwrap_or(0) };
    for result in &mut results[..on_the_way] {
        result.notices.retain(|notice| !is_plain_arrival(notice));
    }
    match &view {
        None => {
            for result in &results {
                print_step(result, printer);
            }
            print_news(&news, printer);
        }
        Some(view) => {
            // Silence would make an agent look again.
            if !print_tersely(&results, view, printer) && !printer.quiet && verdict::is_success(&verdict) {
                printer.plain(Stream::Out, "every step took");
            }
        }
    }
    verdict.answer.iter().for_each(|answer| printer.plain(Stream::Out, answer));
    if !verdict::is_success(&verdict) {
        printer.error(&verdict::reason(&verdict));
    }
    if !not_run.is_empty() {
        let (named, rest) = not_run.split_at(not_run.len().min(MOST_NOT_RUN));
        let more = if rest.is_empty() { String::new() } else { format!("; and {} more", rest.len()) };
        let steps =
            if view.is_some() { format!("{} more", not_run.len()) } else { one_line(&named.join("; ")) + &more };
        printer.plain(Stream::Err, &format!("not run: {steps}"));
    }
}

/// A step that did just what it said goes without saying, and what recurs is told once. Returns whether anything was.
fn print_tersely(results: &[StepReport], view: &str, printer: &Printer) -> bool {
    let may_recur = |notice: &&Notice| {
        matches!(notice, Notice::CameAndWent { .. } | Notice::RequestFailed { .. } | Notice::ScriptError { .. })
    };
    let mut counts: HashMap<String, usize> = HashMap::new();
    for notice in results.iter().flat_map(|step| &step.notices).filter(may_recur) {
        *counts.entry(notice.to_string()).or_default() += 1;
    }
    let mut lines = Vec::new();
    for (number, step) in (1..).zip(results) {
        let unchanged = step.is_unchanged.then(|| format!("step {number}: nothing changed"));
        let unchanged = unchanged.or_else(|| Some(format!("step {number} skipped: {}", step.skipped.as_ref()?)));
        let notices = step.notices.iter().map(Notice::to_string).filter_map(|line| {
            match counts.get_mut(&line).map_or(1, std::mem::take) {
                0 => None,
                1 => Some(line),
                count => Some(format!("{line}, {count} times")),
            }
        });
        lines.extend(step.remarks.iter().cloned().chain(notices).chain(unchanged).chain(step.output.clone()));
    }
    lines.extend((!view.is_empty() && !printer.quiet).then(|| view.to_owned()));
    for line in &lines {
        printer.plain(Stream::Out, line);
    }
    !lines.is_empty()
}

/// What was asked for by `find` or `read` is printed even when all else is not.
pub(super) fn print_step(step: &StepReport, printer: &Printer) {
    if let Some(reason) = &step.skipped {
        return printer.plain(Stream::Out, &format!("skipped: {reason}"));
    }
    let own = (!printer.quiet || step.is_unchanged).then(|| step.line.clone());
    let unchanged = step.is_unchanged.then(|| "nothing changed".to_owned());
    for line in
        own.into_iter().chain(step.notices.iter().map(Notice::to_string)).chain(unchanged).chain(step.output.clone())
    {
        printer.plain(Stream::Out, &line);
    }
}

pub(super) fn print_news(news: &Diff, printer: &Printer) {
    if !printer.quiet {
        printer.changes(Stream::Out, news);
    }
}
