//! A response as text or as JSON, the same for the command line, the shell and MCP.

use std::path::Path;

use pelorus::{Diff, Failure, Notice, Response};
use pelorus_core::write_atomic;
use serde_json::json;

use super::{excerpt::excerpt, junit, printable::one_line, printer::Printer, stdio::Stream, verdict};
use crate::exit::Exit;

/// Prints the response, and writes its picture or its verdicts to `file`.
pub fn render(response: Response, file: Option<&Path>, printer: &Printer) -> Result<Exit, Failure> {
    let exit = response.exit_code().into();
    match response {
        Response::Opened { url, status, notices, page } => {
            let page = excerpt(&page);
            if printer.json {
                printer.value(&json!({
                    "outcome": "done", "step": null, "url": url, "status": status, "notices": notices, "page": page,
                }));
            } else {
                let lines: Vec<_> = notices.iter().map(Notice::to_string).chain([page]).collect();
                printer.plain(Stream::Out, &lines.join("\n"));
            }
        }
        Response::Acted { url, status, step, news } => {
            if printer.json {
                printer.value(&json!({
                    "outcome": "done", "step": step.line, "url": url, "status": status,
                    "notices": step.reaction.notices, "diff": step.reaction.diff,
                }));
            } else {
                printer.plain(Stream::Out, &step.line);
                print_news(&step.reaction.notices, &news, step.reaction.is_empty(), printer);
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
        // The steps are the result, and have been printed as they happened.
        Response::Instructed(verdict) if !printer.json && exit == Exit::Done && verdict.answer.is_none() => {}
        Response::Instructed(verdict) => verdict::print(&printer.worded(*verdict), printer),
        Response::Extracted(value) => printer.result(&format!("{value:#}"), &value),
        Response::Snapshot(text) => printer.plain(Stream::Out, &text),
        Response::Tabs(tabs) => {
            for tab in tabs {
                let mark = if tab.current { " (current)" } else { "" };
                printer.result(&format!("{}: {:?} {}{mark}", tab.number, tab.title, one_line(&tab.url)), &tab);
            }
        }
        Response::Evaluated(value) => printer.value(&value),
        Response::Picture(png) => {
            if let Some(file) = file {
                write_atomic(file, &png)?;
                print_saved(file, printer);
            }
        }
        Response::Saved(file) => print_saved(&file, printer),
        Response::Closed => printer.result("closed", &json!({"outcome": "done"})),
    }
    Ok(exit)
}

fn print_news(notices: &[Notice], news: &Diff, is_unchanged: bool, printer: &Printer) {
    let mut lines: Vec<String> = notices.iter().map(Notice::to_string).collect();
    lines.extend(news.changes().iter().map(ToString::to_string));
    lines.extend(is_unchanged.then(|| "nothing changed".to_owned()));
    if !lines.is_empty() {
        printer.diff(Stream::Out, "", &lines.join("\n"));
    }
}

fn print_saved(file: &Path, printer: &Printer) {
    let file = file.to_string_lossy();
    printer.result(&format!("saved {file}"), &json!({"outcome": "done", "file": file}));
}
