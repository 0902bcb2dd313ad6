//! A response as text or as JSON, the same for the command line, the shell and MCP.

use std::path::Path;

use pelorus::{ActReport, Diff, Failure, Notice, Reaction, Response, StepReport};
use pelorus_core::write_atomic;
use serde_json::json;

use super::{devtools, excerpt::excerpt, junit, printable::one_line, printer::Printer, stdio::Stream, verdict};
use crate::exit::Exit;

/// How many of the steps that did not run are named. The caller has its own script for the rest.
const MOST_NOT_RUN: usize = 4;

/// Prints the response, and writes its picture or its verdicts to `file`.
pub fn render(response: Response, file: Option<&Path>, printer: &Printer) -> Result<Exit, Failure> {
    let exit = response.exit_code().into();
    match response {
        Response::Opened { url, status, notices, page } => {
            let page = if printer.quiet { String::new() } else { excerpt(&page) };
            if printer.json {
                printer.value(&json!({
                    "outcome": "done", "step": null, "url": url, "status": status, "notices": notices, "page": page,
                }));
            } else {
                let lines: Vec<_> = notices.iter().map(Notice::to_string).chain([page]).collect();
                printer.plain(Stream::Out, lines.join("\n").trim_end());
            }
        }
        Response::Acted { url, status, step, news } => {
            if printer.json {
                printer.value(&json!({
                    "outcome": "done", "step": step.line, "url": url, "status": status,
                    "notices": step.reaction.notices, "diff": step.reaction.diff,
                }));
            } else {
                let (is_unchanged, notices) = (step.reaction.is_empty(), step.reaction.notices);
                print_step(&StepReport { line: step.line, notices, is_unchanged, output: None }, printer);
                print_news(&news, printer);
            }
        }
        Response::Navigated { verdicts, page } => {
            let verdicts: Vec<_> = verdicts.into_iter().map(|verdict| printer.worded(verdict)).collect();
            for verdict in &verdicts {
                verdict::print(verdict, printer);
            }
            if let (Some(page), false) = (page, printer.json) {
                printer.plain(Stream::Out, &excerpt(&page));
            }
            file.map_or(Ok(()), |file| junit::write(file, None, &verdicts))?;
        }
        Response::Ran { task, verdict } => {
            let verdict = printer.worded(*verdict);
            verdict::print(&verdict, printer);
            file.map_or(Ok(()), |file| junit::write(file, Some(&task), &[verdict]))?;
        }
        Response::Stepped(report) => print_steps(*report, printer),
        Response::Found(found) => {
            printer.result(&found.to_string(), &json!({"outcome": "done", "places": found.places, "more": found.more}));
        }
        Response::Text(text) => printer.result(&text, &json!({"outcome": "done", "text": text})),
        Response::Extracted(value) => printer.result(&format!("{value:#}"), &value),
        Response::Snapshot(text) => printer.plain(Stream::Out, &text),
        Response::Tabs(tabs) => {
            for tab in tabs {
                let mark = if tab.current { " (current)" } else { "" };
                printer.result(&format!("{}: {:?} {}{mark}", tab.number, tab.title, one_line(&tab.url)), &tab);
            }
        }
        Response::Evaluated(value) => printer.value(&value),
        Response::Picture(bytes) | Response::Pdf(bytes) => {
            if let Some(file) = file {
                write_atomic(file, &bytes)?;
                print_saved(file, printer);
            }
        }
        Response::Console { url, messages, left_out } => devtools::print_console(&messages, &url, left_out, printer),
        Response::Requests { url, requests, left_out } => devtools::print_requests(&requests, &url, left_out, printer),
        Response::Exchange(exchange) => devtools::print_exchange(&exchange, printer),
        Response::Mocks(mocks) => {
            let text = if mocks.is_empty() { "no mocks".to_owned() } else { mocks.join("\n") };
            printer.result(&text, &json!({"outcome": "done", "mocks": mocks}));
        }
        Response::Emulated { emulation, reaction: Reaction { notices, diff, .. } } => {
            if printer.json {
                printer.value(&json!({"outcome": "done", "emulation": emulation, "notices": notices, "diff": diff}));
            } else {
                print_step(
                    &StepReport { line: format!("emulating {emulation}"), notices, ..StepReport::default() },
                    printer,
                );
                print_news(&diff, printer);
            }
        }
        Response::Saved(file) => print_saved(&file, printer),
        Response::Recorded { file, note } => {
            printer.result(&note, &json!({"outcome": "done", "file": file.to_string_lossy(), "notes": [note]}));
        }
        Response::Closed => printer.result("closed", &json!({"outcome": "done"})),
    }
    Ok(exit)
}

fn print_steps(ActReport { verdict, mut results, news, not_run }: ActReport, printer: &Printer) {
    let verdict = printer.worded(verdict);
    if printer.json {
        let mut value = json!(verdict);
        (value["results"], value["not_run"]) = (json!(results), json!(not_run));
        return printer.value(&value);
    }
    let is_plain_arrival =
        |notice: &Notice| matches!(notice, Notice::Navigated { status, .. } if status.is_none_or(|it| it < 400));
    let last_arrival = results.iter().rposition(|result| result.notices.iter().any(is_plain_arrival));
    // The addresses on the way are of no more use.
    for result in &mut results[..last_arrival.unwrap_or(0)] {
        result.notices.retain(|notice| !is_plain_arrival(notice));
    }
    for result in &results {
        print_step(result, printer);
    }
    print_news(&news, printer);
    verdict.answer.iter().for_each(|answer| printer.plain(Stream::Out, answer));
    if !verdict::is_success(&verdict) {
        printer.error(&verdict::reason(&verdict));
    }
    if !not_run.is_empty() {
        let (named, rest) = not_run.split_at(not_run.len().min(MOST_NOT_RUN));
        let more = if rest.is_empty() { String::new() } else { format!("; and {} more", rest.len()) };
        printer.plain(Stream::Err, &format!("not run: {}{more}", one_line(&named.join("; "))));
    }
}

/// What was asked for by `find` or `read` is printed even when all else is not.
fn print_step(step: &StepReport, printer: &Printer) {
    let own = (!printer.quiet || step.is_unchanged).then(|| step.line.clone());
    let unchanged = step.is_unchanged.then(|| "nothing changed".to_owned());
    for line in
        own.into_iter().chain(step.notices.iter().map(Notice::to_string)).chain(unchanged).chain(step.output.clone())
    {
        printer.plain(Stream::Out, &line);
    }
}

fn print_news(news: &Diff, printer: &Printer) {
    if !printer.quiet {
        printer.changes(Stream::Out, news);
    }
}

fn print_saved(file: &Path, printer: &Printer) {
    let file = file.to_string_lossy();
    printer.result(&format!("saved {file}"), &json!({"outcome": "done", "file": file}));
}
