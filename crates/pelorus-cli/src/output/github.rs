//! Annotations and the step summary of GitHub Actions.

use std::{collections::HashSet, env, fmt::Write as _, fs::OpenOptions, io::Write as _};

use pelorus_core::Verdict;

use super::{Printer, Stream, one_line, printable, stdio, verdict};

/// GitHub drops a step's summary if it passes 1 MiB.
const MOST_ROWS: usize = 500;
const LONGEST_CELL: usize = 300;
/// GitHub shows no more of one level for one step.
const MOST_ANNOTATIONS: usize = 10;

/// Does nothing outside GitHub Actions. `left_out` says which pages a crawl did not visit.
pub fn publish(verdicts: &[Verdict], left_out: &[String], printer: &Printer) {
    if stdio::is_github_actions() {
        // The runner reads commands from both streams.
        let stream = if printer.json { Stream::Err } else { Stream::Out };
        let annotate = |level: &str, verdict: &Verdict, text: &str| {
            let message = one_line(&format!("{}: {text}", verdict.url)).replace('%', "%25");
            let command =
                format!("::{level} title=pelorus {}::{}\n", verdict::word(verdict.outcome), printable(&message));
            stdio::write_as_it_is(stream, command.as_bytes());
        };
        let failures: Vec<_> = verdicts.iter().filter(|verdict| !verdict::is_success(verdict)).collect();
        // If they don't all fit, the last place goes to their number.
        let named = if failures.len() > MOST_ANNOTATIONS { MOST_ANNOTATIONS - 1 } else { failures.len() };
        for failed in failures.iter().take(named) {
            annotate("error", failed, &explanation(failed));
        }
        if let more @ 1.. = failures.len() - named {
            let command = format!("::error title=pelorus failed::{more} more URLs were not reached; see the summary\n");
            stdio::write_as_it_is(stream, command.as_bytes());
        }
        // A problem that every page has is one warning.
        let mut told = HashSet::new();
        for verdict in verdicts {
            for problem in verdict::other_problems(verdict) {
                if told.len() < MOST_ANNOTATIONS && told.insert(problem.clone()) {
                    annotate("warning", verdict, &problem);
                }
            }
        }
    }
    if let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let file = OpenOptions::new().append(true).create(true).open(&path);
        if let Err(cause) = file.and_then(|mut file| file.write_all(summary(verdicts, left_out).as_bytes())) {
            tracing::warn!("could not write the step summary to {}: {cause}", path.display());
        }
    }
}

/// Why it failed and where it is linked from, or the problems that it had in spite of its success.
fn explanation(verdict: &Verdict) -> String {
    match &verdict.found_on {
        _ if verdict::is_success(verdict) => verdict::other_problems(verdict).collect::<Vec<_>>().join("; "),
        Some(page) => format!("{} (linked from {page})", verdict::reason(verdict)),
        None => verdict::reason(verdict),
    }
}

fn summary(verdicts: &[Verdict], left_out: &[String]) -> String {
    let mut page = format!("### pelorus: {}\n\n", verdict::tally(verdicts));
    page.extend(left_out.iter().map(|remark| format!("Note: {remark}.\n\n")));
    page += "| Outcome | URL | Status | Time | Reason |\n| --- | --- | --- | --- | --- |\n";
    let mut failures_first: Vec<_> = verdicts.iter().collect();
    failures_first.sort_by_key(|verdict| verdict::is_success(verdict));
    for verdict in failures_first.into_iter().take(MOST_ROWS) {
        let status = verdict.status.map(|status| status.to_string()).unwrap_or_default();
        let (outcome, url, reason) = (verdict::word(verdict.outcome), cell(&verdict.url), cell(&explanation(verdict)));
        let _ = writeln!(page, "| {outcome} | {url} | {status} | {} ms | {reason} |", verdict.duration_ms);
    }
    if verdicts.len() > MOST_ROWS {
        let _ = writeln!(page, "\n{} more results are in the log.", verdicts.len() - MOST_ROWS);
    }
    page + "\n"
}

/// Text that Markdown can read as nothing but text.
fn cell(text: &str) -> String {
    let mut cell = String::new();
    for letter in printable(&one_line(text)).chars().take(LONGEST_CELL) {
        match letter {
            '<' => cell += "&lt;",
            '>' => cell += "&gt;",
            '&' => cell += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => cell.extend(['\\', letter]),
            _ => cell.push(letter),
        }
    }
    cell
}
