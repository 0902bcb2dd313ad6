//! What changed between two snapshots.

mod pairing;
mod report;

use std::{collections::HashSet, fmt};

use self::{pairing::Pairing, report::Report};
use crate::{NodeId, Snapshot};

/// The changes between two snapshots. It displays as the text that people and models read.
///
/// That text is the lines of a snapshot with a mark in place of the dash: `+` came, `-` went, `~` moved, and a space for the ancestors
/// that place them. A node that changed is a `-` line and a `+` line. Remarks start with `#`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    changes: Vec<String>,
    remarks: Vec<String>,
}

impl Diff {
    /// The changes from `before` to `after`, less those to nodes that change by themselves.
    pub fn between(before: &Snapshot, after: &Snapshot, background: &HashSet<NodeId>) -> Self {
        let pairing = Pairing::new(before, after);
        let report = Report { before, after, pairing: &pairing };
        if report.is_another_page() {
            return Self { changes: report.whole_page(), remarks: Vec::new() };
        }
        Self { changes: report.changes(|id| background.contains(id)), remarks: report.remarks_on_refs() }
    }

    /// Whether nothing changed. A move of the focus is no change, and neither is a redrawing of the same content.
    ///
    /// An empty diff may still display the refs that a redrawing replaced.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&[&self.changes[..], &self.remarks].concat().join("\n"))
    }
}
