//! The net change of the steps of `act`.

use std::{collections::HashSet, sync::Arc};

use pelorus_aria::{Content, Diff, Mark, NodeId, Ref, Role, Snapshot};
use pelorus_core::{Action, Notice};

use super::response::{ActReport, StepReport};

#[derive(Default)]
pub(super) struct Recap {
    /// The page before the first action.
    first: Option<Arc<Snapshot>>,
    /// The diff of each action.
    diffs: Vec<Diff>,
    /// What changed by itself during every action.
    background: Option<HashSet<NodeId>>,
    /// The controls that were given a value or a state.
    fields: Vec<Ref>,
}

impl Recap {
    /// How many actions have been taken.
    pub fn actions(&self) -> usize {
        self.diffs.len()
    }

    /// Notes an action that was taken on the page `before`.
    pub fn note(&mut self, action: Option<&Action>, before: Arc<Snapshot>, diff: Diff, background: &HashSet<NodeId>) {
        self.first.get_or_insert(before);
        self.fields.extend(action.and_then(Action::field_set));
        self.background = Some(self.background.take().map_or_else(|| background.clone(), |it| &it & background));
        self.diffs.push(diff);
    }

    /// The change from `before` to `page`, less what the steps' own words have told.
    pub fn news(&self, before: &Snapshot, page: &Snapshot) -> Diff {
        let mut diff = Diff::between(before, page, self.background.as_ref().unwrap_or(&HashSet::new()));
        diff.hide_echoes(&self.fields);
        diff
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
}

fn actions(report: &mut ActReport) -> impl Iterator<Item = &mut StepReport> {
    report.results.iter_mut().filter(|result| result.output.is_none())
}

/// The alerts and toasts that a step brought up. A later step may take them away before anyone has read them.
pub(super) fn messages(diff: &Diff) -> impl Iterator<Item = String> {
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
