//! What the steps of `act` come to: their net change, or in the terse form only what the caller needs next.

use std::{collections::HashSet, sync::Arc};

use pelorus_aria::{Content, Diff, Mark, Node, NodeId, Purpose, Ref, Role, Snapshot, Wording};
use pelorus_core::{Action, Notice};

use super::response::{ActReport, StepReport};

/// How many lines of earlier views are kept.
const MOST_REMEMBERED: usize = 100;

#[derive(Default)]
pub(super) struct Recap {
    /// The page before the first action.
    first: Option<Arc<Snapshot>>,
    /// The page before the last action that brought news, unless a `find` or `read` has followed.
    before_news: Option<Arc<Snapshot>>,
    /// The last such page that had no modal dialog over it.
    before_dialog: Option<Arc<Snapshot>>,
    /// The diff of each action.
    diffs: Vec<Diff>,
    /// What changed by itself during every action.
    background: Option<HashSet<NodeId>>,
    /// The controls that were given a value or a state.
    fields: Vec<Ref>,
}

impl Recap {
    pub fn is_empty(&self) -> bool {
        self.diffs.is_empty()
    }

    /// Notes an action that was taken on the page `before`.
    pub fn note(&mut self, action: Option<&Action>, before: Arc<Snapshot>, diff: Diff, background: &HashSet<NodeId>) {
        self.first.get_or_insert_with(|| Arc::clone(&before));
        self.fields.extend(action.and_then(Action::field_set));
        self.background = Some(self.background.take().map_or_else(|| background.clone(), |it| &it & background));
        // What a value brings about belongs with the form that it went into.
        let is_news = !diff.is_empty()
            && !matches!(action, Some(Action::Fill { .. } | Action::Check { .. } | Action::Uncheck { .. }));
        if is_news || self.before_news.is_none() {
            self.before_dialog = Some(Arc::clone(&before)).filter(|it| !has_dialog(it)).or(self.before_dialog.take());
            self.before_news = Some(before);
        }
        self.diffs.push(diff);
    }

    /// Notes a `find` or `read`, by which the caller has said what it wants to see.
    pub fn note_query(&mut self) {
        (self.before_news, self.before_dialog) = (None, None);
    }

    /// Puts the net change into the report. `page` is the one at the end.
    pub fn sum_up(mut self, page: &Snapshot, report: &mut ActReport) {
        let mut diff = Diff::default();
        if let (Some(first), 2..) = (&self.first, self.diffs.len()) {
            diff = Diff::between(first, page, &self.background.unwrap_or_default());
            for (result, diff) in actions(report).zip(&self.diffs) {
                let gone = messages(diff).filter(|text| !page.mentions(text));
                result.notices.extend(gone.map(|text| Notice::CameAndWent { text }));
            }
        } else if let Some(only) = self.diffs.pop() {
            diff = only;
        }
        report.verdict.diff = Some(diff.to_string());
        diff.hide_echoes(&self.fields);
        report.news = diff;
    }

    /// The last change, or what the page has in place of a target that is `missing`. `shown` has the lines of earlier
    /// views, which a caller need not get again just to learn names.
    pub fn terse_view(&self, page: &Snapshot, missing: Option<&str>, shown: &mut HashSet<String>) -> String {
        let view = match missing {
            Some(words) => captioned(page, words).unwrap_or_else(|| names(page, shown)),
            None => self.last_change(page),
        };
        if shown.len() > MOST_REMEMBERED {
            shown.clear();
        }
        shown.extend(view.lines().map(str::to_owned));
        view
    }

    fn last_change(&self, page: &Snapshot) -> String {
        // A dialog that came and went is no news, but what it changed is.
        let before = self.before_dialog.as_ref().filter(|_| !has_dialog(page)).or(self.before_news.as_ref());
        let Some(before) = before else { return String::new() };
        let mut diff = Diff::between(before, page, &self.background.clone().unwrap_or_default());
        diff.hide_echoes(&self.fields);
        diff.terse(page, if before.url == page.url { Purpose::Change } else { Purpose::Arrival })
    }

    /// Gives each step its messages that still show, and that `view` leaves out.
    pub fn add_messages(&self, page: &Snapshot, view: &str, report: &mut ActReport) {
        for (result, diff) in actions(report).zip(&self.diffs) {
            result.messages = messages(diff).filter(|text| page.mentions(text) && !view.contains(text)).collect();
        }
    }
}

/// The controls beside a text that was taken for a control's name.
fn captioned(page: &Snapshot, words: &str) -> Option<String> {
    let is_caption = |node: &Node| !node.is_covered && node.is_text() && node.name.eq_ignore_ascii_case(words);
    let found = page.nodes.iter().any(is_caption).then(|| page.find(words, Wording::Terse))?;
    let is_enough = matches!(&found.places[..], [place] if !place.refs.is_empty());
    is_enough.then(|| found.to_string())
}

fn names(page: &Snapshot, shown: &HashSet<String>) -> String {
    let all = Diff::of_page(page, None).terse(page, Purpose::Names);
    let (known, mut lines): (Vec<&str>, Vec<&str>) = all.lines().partition(|line| shown.contains(*line));
    lines.extend(known.iter().any(|line| !line.starts_with('#')).then_some("# the rest is as shown before"));
    lines.join("\n")
}

fn has_dialog(page: &Snapshot) -> bool {
    page.nodes.iter().any(|node| node.modal)
}

fn actions(report: &mut ActReport) -> impl Iterator<Item = &mut StepReport> {
    report.results.iter_mut().filter(|result| result.output.is_none())
}

/// The alerts and toasts that a step brought up. A later step may take them away before anyone has read them.
fn messages(diff: &Diff) -> impl Iterator<Item = String> {
    let added = || {
        diff.changes().iter().filter(|change| change.mark == Mark::Added).filter_map(|change| match &change.content {
            Content::Line(line) => Some((line.nodes().next()?, line)),
            _ => None,
        })
    };
    // More lines that float are a menu or a panel.
    let is_toast = added().filter(|(head, _)| head.is_popup).count() <= 2;
    added().filter_map(move |(head, line)| {
        let floats = is_toast && head.is_popup && !head.is_interactive();
        let is_message = floats || matches!(head.role, Role::Alert | Role::Status);
        let text = line.nodes().find(|node| node.is_text()).unwrap_or(head);
        Some(text.name.clone()).filter(|text| is_message && text.contains(char::is_alphabetic))
    })
}
