//! A verdict in words.

use console::Style;
use pelorus_core::{Code, Outcome, Verdict};

use super::{Printer, Stream, excerpt, one_line};

/// The JSON and the report have them all.
const MOST_PROBLEMS_SHOWN: usize = 3;

pub fn word(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Reached => "reached",
        Outcome::Done => "done",
        Outcome::Stopped => "stopped",
        Outcome::Failed => "failed",
    }
}

pub fn is_success(verdict: &Verdict) -> bool {
    verdict.exit_code() == 0
}

/// Why it did not succeed, on one line; empty if it did.
pub fn reason(verdict: &Verdict) -> String {
    one_line(verdict.reason.as_deref().unwrap_or_default())
}

/// A line for each problem but the one that the reason names.
pub fn other_problems(verdict: &Verdict) -> impl Iterator<Item = String> {
    let named = usize::from(verdict.code == Some(Code::PageBroken));
    verdict.problems.iter().skip(named).map(|problem| one_line(&problem.to_string()))
}

/// Such as `3 of 4 succeeded`.
pub fn tally(verdicts: &[Verdict]) -> String {
    format!("{} of {} succeeded", verdicts.iter().filter(|verdict| is_success(verdict)).count(), verdicts.len())
}

/// Prints the result. An answer has stdout to itself, so that a script can capture it.
pub fn print(verdict: &Verdict, printer: &Printer) {
    if printer.json {
        return printer.value(verdict);
    }
    let answer = verdict.answer.as_deref().filter(|_| is_success(verdict));
    let stream = if answer.is_some() { Stream::Err } else { Stream::Out };
    let color = if is_success(verdict) { Style::new().green() } else { Style::new().red() };
    let url = format!(" {} ", one_line(&verdict.url));
    printer.styled(
        stream,
        &[(color.bold(), word(verdict.outcome)), (Style::new(), &url), (Style::new().dim(), &facts(verdict))],
    );
    if !is_success(verdict) {
        printer.plain(stream, &format!("  {}", reason(verdict)));
    }
    if !["", "about:blank", &verdict.url].contains(&verdict.final_url.as_str()) {
        printer.plain(stream, &format!("  ended at {}", one_line(&verdict.final_url)));
    }
    if let Some(page) = verdict.found_on.as_ref().filter(|_| !is_success(verdict)) {
        printer.plain(stream, &format!("  linked from {}", one_line(page)));
    }
    let mut problems = other_problems(verdict);
    for problem in problems.by_ref().take(MOST_PROBLEMS_SHOWN) {
        printer.styled(stream, &[(Style::new().yellow(), "  problem: "), (Style::new(), &problem)]);
    }
    if let more @ 1.. = problems.count() {
        printer.plain(stream, &format!("  and {more} more, which --json lists"));
    }
    if let Some(time) = &verdict.session_expires {
        printer.plain(stream, &format!("  the saved session expires at {time}"));
    }
    for note in &verdict.notes {
        printer.plain(stream, &format!("  {}", one_line(note)));
    }
    if let Some(diff) = verdict.diff.as_deref().filter(|diff| !diff.is_empty()) {
        printer.plain(stream, "  the page's answer to the last step:");
        printer.diff(stream, "    ", &excerpt(diff));
    }
    if let Some(answer) = answer {
        printer.plain(Stream::Out, answer);
    }
}

/// Such as `(200, 3 steps, 412 ms)`.
fn facts(verdict: &Verdict) -> String {
    let count = |number: u32, what: &str| match number {
        0 => None,
        1 => Some(format!("1 {what}")),
        _ => Some(format!("{number} {what}s")),
    };
    let tokens = verdict.usage.input_tokens.saturating_add(verdict.usage.output_tokens);
    let facts = [
        verdict.status.map(|status| status.to_string()),
        count(verdict.steps, "step"),
        count(verdict.usage.model_calls, "model call"),
        (tokens > 0).then(|| format!("{tokens} tokens")),
        verdict.usage.cost_usd.map(|dollars| format!("${dollars:.4}")),
        Some(format!("{} ms", verdict.duration_ms)),
    ];
    format!("({})", facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
