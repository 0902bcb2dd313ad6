//! Results as JUnit XML: one test case for each URL or task.

use std::{path::Path, time::Duration};

use pelorus::Failure;
use pelorus_core::{Code, Verdict, write_atomic};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{printable, verdict};

/// `left_out` says which pages a crawl did not visit. Readers show a skipped case, where they hide a suite's output.
pub fn write(path: &Path, task: Option<&str>, verdicts: &[Verdict], left_out: &[String]) -> Result<(), Failure> {
    let name = if task.is_some() { "run" } else { "navigate" };
    let mut suite = TestSuite::new(name);
    for verdict in verdicts {
        let mut case = TestCase::new(text(task.unwrap_or(&verdict.url)), status(verdict));
        case.set_classname(format!("pelorus.{name}")).set_time(Duration::from_millis(verdict.duration_ms));
        let problems = verdict.problems.iter().map(|problem| format!("problem: {problem}"));
        let remarks = verdict.answer.iter().chain(&verdict.notes).cloned().chain(problems);
        let remarks: Vec<_> = remarks.map(|remark| text(&remark)).collect();
        if !remarks.is_empty() {
            case.set_system_out(remarks.join("\n"));
        }
        suite.add_test_case(case);
    }
    if !left_out.is_empty() {
        let mut status = TestCaseStatus::skipped();
        status.set_message(left_out.join(". "));
        let mut case = TestCase::new("the rest of the site", status);
        case.set_classname(format!("pelorus.{name}")).set_time(Duration::ZERO);
        suite.add_test_case(case);
    }
    // Some readers take a missing time for NaN.
    let time = Duration::from_millis(verdicts.iter().map(|verdict| verdict.duration_ms).sum());
    suite.set_time(time);
    let mut report = Report::new("pelorus");
    report.set_time(time);
    report.add_test_suite(suite);
    let xml =
        report.to_string().map_err(|error| Failure::new(Code::File, format!("could not write JUnit XML: {error}")))?;
    Ok(write_atomic(path, xml.as_bytes())?)
}

fn status(verdict: &Verdict) -> TestCaseStatus {
    if verdict::is_success(verdict) {
        return TestCaseStatus::success();
    }
    let reason = verdict::reason(verdict);
    let found_on = verdict.found_on.as_ref().map(|page| format!("linked from {page}\n")).unwrap_or_default();
    let diff = verdict.diff.as_deref().unwrap_or_default();
    let details = format!("{reason}\nended at {}\n{found_on}{diff}", verdict.final_url);
    let mut status =
        TestCaseStatus::non_success(if verdict.fault { NonSuccessKind::Error } else { NonSuccessKind::Failure });
    status.set_message(text(&reason)).set_description(text(details.trim_end()));
    status.set_type(verdict.code.map_or(verdict::word(verdict.outcome), Code::as_str));
    status
}

/// XML has no spelling at all for most control characters, nor for these two.
fn text(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
