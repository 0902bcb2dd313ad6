//! What changed between two snapshots.

mod removed;
mod report;
mod status;

use std::{collections::HashSet, fmt};

use serde::{Deserialize, Serialize};

use self::report::Report;
use crate::{Change, Content, Mark, NodeId, Ref, Role, Snapshot, Toggle, matching::Pairing};

/// The changes between two snapshots. It displays, and is serialised, as the text that people and models read.
///
/// Each line starts with a mark: `+` came or is now so, `-` went, `~` moved, `#` for a remark, and a space for the row
/// or container that places a change. A long diff is summed up, and says what it leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Diff {
    changes: Vec<Change>,
    has_changed: bool,
    is_whole_page: bool,
}

impl Diff {
    /// The changes from `before` to `after`, less those to nodes that change by themselves.
    pub fn between(before: &Snapshot, after: &Snapshot, background: &HashSet<NodeId>) -> Self {
        let (changes, has_changed, is_whole_page) = Report::between(before, after, background);
        Self { changes, has_changed, is_whole_page }
    }

    /// A page as it stands, in brief. Bars and footers that `seen` has too take a line each.
    pub fn of_page(page: &Snapshot, seen: Option<&Snapshot>) -> Self {
        let changes = Report::of_page(page, seen.unwrap_or(&Snapshot::default()), Mark::Listed);
        Self { changes, has_changed: true, is_whole_page: true }
    }

    /// Whether nothing changed. A move of the focus is no change, and neither is a redrawing of the same content.
    ///
    /// An empty diff may still have lines, for controls that a redrawing gave new refs.
    pub fn is_empty(&self) -> bool {
        !self.has_changed
    }

    /// Whether it shows another page, and not the changes to one.
    pub fn is_whole_page(&self) -> bool {
        self.is_whole_page
    }

    /// Its lines.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Adds what changed next.
    pub fn append(&mut self, later: Self) {
        if later.is_whole_page {
            *self = later;
        } else {
            self.changes.extend(later.changes);
            self.has_changed |= later.has_changed;
        }
    }

    /// Leaves out the new values and states of these controls, for a reader who has just set them.
    pub fn hide_echoes(&mut self, set: &[Ref]) {
        let is_set_radio = |change: &Change| match &change.content {
            Content::Changed { was, .. } => was.role.is_radio() && was.reference.is_some_and(|it| set.contains(&it)),
            _ => false,
        };
        let has_set_radio = self.changes.iter().any(is_set_radio);
        self.changes.retain(|change| match &change.content {
            Content::Changed { was, now } => !now.head.as_deref().is_some_and(|now| {
                let gave_way = has_set_radio
                    && now.role.is_radio()
                    && was.states.checked == Some(Toggle::On)
                    && now.states.checked == Some(Toggle::Off);
                let is_rejected = now.states.invalid && !was.states.invalid;
                // What a list of several choices lost is news.
                let is_echo = now.reference == was.reference && !is_rejected && now.role != Role::Listbox;
                is_echo && (gave_way || now.reference.is_some_and(|it| set.contains(&it)))
            }),
            _ => true,
        });
        // A line that placed only an echo now places nothing.
        for at in (0..self.changes.len()).rev() {
            let Change { mark, depth, content, .. } = &self.changes[at];
            let is_heading = *mark == Mark::Context && matches!(content, Content::Line(_));
            if is_heading && self.has_changed && self.changes.get(at + 1).is_none_or(|next| next.depth <= *depth) {
                self.changes.remove(at);
            }
        }
    }

    /// Lets `edit` rewrite every string that came from the page.
    pub fn edit_text(&mut self, mut edit: impl FnMut(&mut String)) {
        for change in &mut self.changes {
            match &mut change.content {
                Content::Line(line) | Content::Unchanged(line) | Content::MoreLines { headings: line, .. } => {
                    line.nodes_mut().for_each(|node| node.edit_text(&mut edit));
                }
                Content::Changed { was, now } => {
                    now.nodes_mut().chain([&mut **was]).for_each(|node| node.edit_text(&mut edit));
                }
                Content::Recorded(text) => edit(text),
                Content::MoreRows(_) => {}
            }
        }
    }
}

impl Snapshot {
    /// For each node, whether `earlier` has nothing that it could be a redrawing of.
    pub fn added_since(&self, earlier: &Self) -> Vec<bool> {
        Pairing::new(earlier, self).new.partners.iter().map(Option::is_none).collect()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.changes.iter().map(Change::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl From<Diff> for String {
    fn from(diff: Diff) -> Self {
        diff.to_string()
    }
}

/// Reads a diff as a run log keeps it.
impl From<String> for Diff {
    fn from(text: String) -> Self {
        let change = |line: &str| {
            let mark = match line.chars().next() {
                Some('+') => Mark::Added,
                Some('-') => Mark::Removed,
                Some('~') => Mark::Moved,
                Some('#') => Mark::Remark,
                _ => Mark::Context,
            };
            Change { mark, depth: 0, content: Content::Recorded(line.to_owned()), is_redrawn: false }
        };
        let changes: Vec<Change> = text.lines().map(change).collect();
        let has_changed = changes.iter().any(|change| !matches!(change.mark, Mark::Context | Mark::Remark));
        Self { changes, has_changed, is_whole_page: false }
    }
}
