//! What a crawl tells at its end: the pages that it left out, and its failures by cause.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::{Code, PageText, Problem, ProblemKind, Verdict};

/// The links that a crawl found and did not follow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CrawlSummary {
    /// In the order in which they were found. Links of one shape are one entry.
    pub skipped: Vec<SkippedLink>,
}

impl CrawlSummary {
    /// How many links were skipped for this reason.
    pub fn count(&self, reason: SkipReason) -> usize {
        self.skipped.iter().filter(|link| link.reason == reason).map(|link| 1 + link.similar).sum()
    }
}

/// A link that a crawl did not follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedLink {
    /// Its address.
    pub url: String,
    /// The page that it was first found on.
    pub found_on: String,
    /// Why it was not followed.
    pub reason: SkipReason,
    /// How many more addresses of its shape were skipped for that reason.
    pub similar: usize,
}

/// Why a crawl did not follow a link. It displays as the end of a sentence that begins with the link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// Its address or text says so.
    #[strum(to_string = "logs out")]
    LogsOut,
    /// The crawl is logged in already.
    #[strum(to_string = "logs in")]
    LogsIn,
    /// Its markup or address shows an action.
    #[strum(to_string = "may change something")]
    Changes,
    /// It leads to a file.
    #[strum(to_string = "is a download")]
    Download,
    /// The user's globs leave it out.
    #[strum(to_string = "is excluded")]
    Excluded,
    /// Enough pages of its shape were probed.
    #[strum(to_string = "is like pages that were probed")]
    Sampled,
    /// The crawl had probed as many pages as it may.
    #[strum(to_string = "is beyond the limit of pages")]
    OverLimit,
}

impl PageText for CrawlSummary {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        for link in &mut self.skipped {
            edit(&mut link.url);
            edit(&mut link.found_on);
        }
    }
}

/// The pages that failed for one cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding<'a> {
    /// What they have in common.
    pub cause: String,
    /// At least one, in the order given.
    pub pages: Vec<&'a Verdict>,
}

/// Groups the verdicts that did not succeed, with the largest group first. One dead API is one finding.
pub fn findings<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Vec<Finding<'a>> {
    let (mut positions, mut groups) = (HashMap::new(), Vec::<Vec<&Verdict>>::new());
    for verdict in verdicts.into_iter().filter(|verdict| verdict.exit_code() != 0) {
        let position = *positions.entry(Cause::of(verdict)).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(verdict),
            None => groups.push(vec![verdict]),
        }
    }
    groups.sort_by_key(|pages| std::cmp::Reverse(pages.len()));
    groups.into_iter().map(|pages| Finding { cause: describe(&pages), pages }).collect()
}

#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    Status(Option<u16>),
    /// A script's words, or the fate of requests to one place.
    Problem(&'a str, String),
    Other(Option<Code>),
}

impl<'a> Cause<'a> {
    fn of(verdict: &'a Verdict) -> Self {
        match fatal_problem(verdict) {
            Some(problem) => Self::Problem(&problem.message, place_of(problem).unwrap_or_default()),
            None if verdict.code == Some(Code::HttpStatus) => Self::Status(verdict.status),
            None => Self::Other(verdict.code),
        }
    }
}

fn fatal_problem(verdict: &Verdict) -> Option<&Problem> {
    verdict.problems.first().filter(|problem| problem.fatal && verdict.code == Some(Code::PageBroken))
}

/// A file's address, the first folder of an API, or the whole server if it gave no answer.
fn place_of(problem: &Problem) -> Option<String> {
    let url = Url::parse(problem.url.as_deref()?).ok()?;
    match problem.kind {
        ProblemKind::Exception | ProblemKind::Console => None,
        ProblemKind::Request | ProblemKind::Socket => {
            let folder = if problem.status.is_some() { url.path_segments()?.next()? } else { "" };
            Some(format!("{}/{folder}", &url[..Position::BeforePath]))
        }
        _ => Some(url[..Position::AfterPath].to_owned()),
    }
}

fn describe(pages: &[&Verdict]) -> String {
    let Some(first) = pages.first() else { return String::new() };
    let url_of = |verdict| fatal_problem(verdict).and_then(|problem| problem.url.as_ref());
    match (fatal_problem(first), first.code) {
        (Some(problem), _) => match place_of(problem) {
            Some(place) if pages.iter().any(|page| url_of(page) != url_of(first)) => {
                Problem { url: Some(format!("{place}*")), ..problem.clone() }.to_string()
            }
            _ => problem.to_string(),
        },
        (None, Some(Code::HttpStatus)) => format!("the page answered with HTTP {}", first.status.unwrap_or_default()),
        (None, Some(code)) if pages.iter().any(|page| page.reason != first.reason) => {
            let meaning = strum::EnumMessage::get_documentation(&code).unwrap_or_default();
            format!("{code}: {}", meaning.trim_end_matches('.'))
        }
        (None, _) => first.reason.clone().unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;

    fn broken(kind: ProblemKind, url: &str, status: Option<u16>, message: &str) -> Verdict {
        let problem = Problem { kind, message: message.to_owned(), url: Some(url.to_owned()), status, fatal: true };
        Verdict { code: Some(Code::PageBroken), problems: vec![problem], ..Verdict::default() }
    }

    #[test]
    fn pages_that_fail_for_one_cause_are_one_finding() {
        let api = |url| broken(ProblemKind::Request, url, Some(500), "was answered with HTTP 500");
        let down = |url| broken(ProblemKind::Request, url, None, "failed: refused");
        let threw = |url| broken(ProblemKind::Exception, url, None, "TypeError: x is undefined");
        let status = |status| Verdict { code: Some(Code::HttpStatus), status: Some(status), ..Verdict::default() };
        let verdicts = [
            status(404),
            api("http://a.test/api/orders?page=1"),
            Verdict { outcome: Outcome::Reached, ..Verdict::default() },
            api("http://a.test/api/users/7"),
            api("http://a.test/api/users/8"),
            api("http://a.test/graphql"),
            down("http://a.test:81/orders"),
            down("http://a.test:81/users"),
            threw("http://a.test/one:1:1"),
            threw("http://a.test/two:1:1"),
            status(500),
        ];
        let found: Vec<_> = findings(&verdicts).iter().map(|it| format!("{} {}", it.pages.len(), it.cause)).collect();
        let expected = [
            "3 the request http://a.test/api* was answered with HTTP 500",
            "2 the request http://a.test:81/* failed: refused",
            "2 a script threw TypeError: x is undefined (at http://a.test/one:1:1)",
            "1 the page answered with HTTP 404",
            "1 the request http://a.test/graphql was answered with HTTP 500",
            "1 the page answered with HTTP 500",
        ];
        assert_eq!(found, expected);
    }
}
