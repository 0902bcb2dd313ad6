//! The rule itself.

use std::{collections::HashSet, sync::LazyLock};

use pelorus_aria::{Role, Snapshot};
use pelorus_core::{
    Code, ConsoleMessage, Failure, NetRequest, PageText, Problem, ProblemKind, Realm, Remedy, ResourceKind, Surface,
    Term, Traffic,
};
use regex::Regex;

use super::{
    OwnSite,
    appearance::{Appearance, says_something},
    requests::{is_retry_of, problem_of, server_failed},
    rules::HealthRules,
};
use crate::assess::{A_FEW_LINES, A_SIDE_PANEL, content, holds_less_than};

/// A page that fails in a loop must not flood a verdict.
const MOST_PROBLEMS: usize = 20;
const LONGEST_TEXT: usize = 300;

/// How an `Error` object prints, with its message as the group. Frameworks catch a crash and log it so.
#[expect(clippy::unwrap_used, reason = "the expression is a constant")]
static ERROR_OBJECT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[A-Za-z]*Error: ([^\n]+)").unwrap());

/// What is known of a page.
pub(crate) struct Facts<'a> {
    pub snapshot: &'a Snapshot,
    pub appearance: Appearance,
    pub surface: &'a Surface,
    pub traffic: &'a Traffic,
    pub site: &'a OwnSite,
    pub span: Span,
}

/// What the traffic covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Span {
    /// All since the page began to load.
    Load,
    /// One step of a task. It is unmoved if the page neither changed nor sent anything.
    Step { is_unmoved: bool },
}

/// What is wrong with a page, from the most telling fault to none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Condition {
    /// It displays an error in place of its content.
    ShowsError,
    /// A request of its own met a server that crashed or is down.
    ServerFailed,
    /// It has not drawn its content, and a script failed.
    NotDrawn,
    /// A step did nothing but throw.
    OnlyThrew,
    /// It has a problem of its own, and the user allows none.
    Imperfect,
    /// It shows nothing, for no known cause.
    Blank,
    #[default]
    Works,
}

/// Whether a page works, and the trouble that it had.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Health {
    pub condition: Condition,
    /// The one that best explains the condition is first.
    pub problems: Vec<Problem>,
}

pub(crate) fn health(facts: &Facts, rules: &HealthRules) -> Health {
    let overlay = facts.surface.error_overlay.iter().map(|text| Finding::of_overlay(text));
    let requests = facts.traffic.requests.iter().filter_map(|request| Finding::of_request(request, facts));
    let has_failed = |request: &NetRequest| request.kind == ResourceKind::Script && problem_of(request).is_some();
    // A module also fails if one that it imports does, and that request is the better reason.
    let refused = facts.surface.failed_scripts.iter().filter(|_| facts.span == Span::Load);
    let refused = refused.filter(|_| !facts.traffic.requests.iter().any(has_failed));
    let requests = requests.chain(refused.map(|url| Finding::of_refused_script(url, facts)));
    let messages = facts.traffic.messages.iter().filter_map(|message| Finding::of_message(message, facts));

    let weigh = |finding: Finding| {
        let condition = match finding.condition {
            _ if rules.ignores(&finding.problem, finding.address) => Condition::Works,
            Condition::ServerFailed if rules.is_for_proof && facts.appearance > Appearance::Placeholder => {
                Condition::Works
            }
            Condition::Works if rules.strict && finding.is_own => Condition::Imperfect,
            condition => condition,
        };
        ((condition, !finding.is_own), Problem { fatal: condition != Condition::Works, ..finding.problem })
    };
    let mut findings: Vec<_> = overlay.chain(requests).chain(messages).map(weigh).collect();
    findings.sort_by_key(|(rank, _)| *rank);

    let without_cause = if facts.appearance == Appearance::Blank && facts.span == Span::Load {
        Condition::Blank
    } else {
        Condition::Works
    };
    let condition = findings.first().map_or(without_cause, |((condition, _), _)| without_cause.min(*condition));
    let mut seen = HashSet::new();
    let problems = findings.into_iter().map(|(_, problem)| problem).filter(|problem| seen.insert(problem.clone()));
    Health { condition, problems: problems.take(MOST_PROBLEMS).collect() }
}

/// A problem, and what it means by default.
struct Finding<'a> {
    problem: Problem,
    address: &'a str,
    is_own: bool,
    condition: Condition,
}

impl<'a> Finding<'a> {
    fn of_overlay(text: &str) -> Self {
        let problem =
            Problem { kind: ProblemKind::Exception, message: text.to_owned(), url: None, status: None, fatal: false };
        Self { problem, address: "", is_own: true, condition: Condition::ShowsError }
    }

    fn of_refused_script(url: &'a str, facts: &Facts) -> Self {
        let message = "was refused by the browser, for its type or its integrity hash".to_owned();
        let problem =
            Problem { kind: ProblemKind::Script, message, url: Some(url.to_owned()), status: None, fatal: false };
        let is_own = facts.site.contains(url);
        Self { problem, address: url, is_own, condition: after_script_failure(facts, is_own) }
    }

    fn of_request(request: &'a NetRequest, facts: &Facts) -> Option<Self> {
        // The status of the page itself is judged before its health.
        if request.kind == ResourceKind::Document && request.realm == Realm::Page && facts.span == Span::Load {
            return None;
        }
        let (problem, is_own) = (problem_of(request)?, facts.site.contains(&request.url));
        let condition = if is_own && server_failed(request) {
            Condition::ServerFailed
        } else if request.kind == ResourceKind::Script {
            after_script_failure(facts, is_own)
        } else {
            Condition::Works
        };
        let is_made_up_for = || facts.traffic.requests.iter().any(|other| is_retry_of(other, request));
        let condition = if condition != Condition::Works && is_made_up_for() { Condition::Works } else { condition };
        Some(Self { problem, address: &request.url, is_own, condition })
    }

    fn of_message(message: &'a ConsoleMessage, facts: &Facts) -> Option<Self> {
        if !message.level.is_error() {
            return None;
        }
        let is_own = if message.stack.is_empty() {
            message.realm == Realm::Page
        } else {
            message.stack.iter().any(|call| facts.site.contains(&call.url))
        };
        let is_uncaught = message.level.is_uncaught();
        let error = ERROR_OBJECT.captures(&message.text).and_then(|groups| groups.get(1)).map(|text| text.as_str());
        let condition = if is_own
            && error.is_some_and(|error| displays(facts.snapshot, error) || is_only_an_alert(facts.snapshot))
        {
            Condition::ShowsError
        } else if is_uncaught && is_own && facts.span == (Span::Step { is_unmoved: true }) {
            Condition::OnlyThrew
        } else if is_uncaught || (error.is_some() && is_own && facts.appearance <= Appearance::Placeholder) {
            after_script_failure(facts, is_own)
        } else {
            Condition::Works
        };
        let problem = Problem {
            kind: if is_uncaught { ProblemKind::Exception } else { ProblemKind::Console },
            message: message.text.clone(),
            url: message.source().map(ToString::to_string),
            status: None,
            fatal: false,
        };
        Some(Self { problem, address: message.source().map_or("", |source| &source.url), is_own, condition })
    }
}

/// A bundle may come from another host, so any script can explain a page that has surely not been drawn.
fn after_script_failure(facts: &Facts, is_own: bool) -> Condition {
    match facts.appearance {
        Appearance::Blank | Appearance::Placeholder => Condition::NotDrawn,
        Appearance::Doubtful if is_own => Condition::NotDrawn,
        _ if is_own && is_headed_500(facts.snapshot) => Condition::ShowsError,
        _ => Condition::Works,
    }
}

/// Whether the page is mainly this error, as an error boundary prints it. A few words could be there by chance.
fn displays(snapshot: &Snapshot, error: &str) -> bool {
    error.len() >= 20 && holds_less_than(snapshot, A_SIDE_PANEL + 2 * error.len()) && snapshot.shows(error)
}

/// An error boundary that has its own words for an error puts them in an alert, in place of the content.
fn is_only_an_alert(snapshot: &Snapshot) -> bool {
    let is_alert = |position: usize| snapshot.nodes[position].role == Role::Alert;
    let mut shown = content(snapshot).filter(|(_, node)| says_something(node)).peekable();
    shown.peek().is_some()
        && shown.all(|(position, _)| is_alert(position) || snapshot.ancestors(position).any(is_alert))
}

/// Several frameworks draw such a page when a script of a route fails.
fn is_headed_500(snapshot: &Snapshot) -> bool {
    holds_less_than(snapshot, A_FEW_LINES)
        && content(snapshot).any(|(_, node)| node.role == Role::Heading && node.name == "500")
}

impl Health {
    /// Cuts long texts. They must be masked first, since no mask finds half a secret.
    pub fn shortened(mut self) -> Self {
        self.edit_text(&mut |text| {
            *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
                text.replace_range(end.., "…");
            }
        });
        self
    }

    /// Why the page fails, if it does.
    pub fn failure(&self) -> Option<Failure> {
        let cause = self.problems.first().map(ToString::to_string).unwrap_or_default();
        let (message, remedy) = match self.condition {
            Condition::Works => return None,
            Condition::Blank => return Some(Failure::new(Code::NoPage, "the page is blank")),
            Condition::ShowsError => (format!("the page shows an error: {cause}"), None),
            Condition::NotDrawn => (format!("the page did not draw its content: {cause}"), None),
            Condition::OnlyThrew => (format!("nothing happened but that {cause}"), None),
            Condition::ServerFailed | Condition::Imperfect => (cause, Some(Remedy::Allow(Term::Ignore, None))),
        };
        Some(Failure::new(Code::PageBroken, message).with_remedy(remedy))
    }
}

impl PageText for Health {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        self.problems.edit_text(edit);
    }
}
