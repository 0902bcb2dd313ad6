//! A response as text or as JSON, the same for the command line, the shell and MCP.

use std::path::Path;

use pelorus::{Failure, Notice, Reaction, Response, StepReport};
use pelorus_core::write_atomic;
use serde_json::json;

use super::{
    actions::{print_news, print_step, print_steps},
    devtools,
    excerpt::excerpt,
    junit,
    printable::one_line,
    printer::Printer,
    stdio::Stream,
    verdict,
};
use crate::exit::Exit;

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
                print_step(&StepReport { line: step.line, notices, is_unchanged, ..StepReport::default() }, printer);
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
            file.map_or(Ok(()), |file| junit::write(file, None, &verdicts, &[]))?;
        }
        Response::Ran { task, verdict } => {
            let verdict = printer.worded(*verdict);
            verdict::print(&verdict, printer);
            file.map_or(Ok(()), |file| junit::write(file, Some(&task), &[verdict], &[]))?;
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

fn print_saved(file: &Path, printer: &Printer) {
    let file = file.to_string_lossy();
    printer.result(&format!("saved {file}"), &json!({"outcome": "done", "file": file}));
}
