//! What changed between two snapshots.

use std::{collections::HashSet, fmt};

use crate::{NodeId, Snapshot};

/// The changes between two snapshots. It displays as the text that people and models read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    lines: Vec<String>,
}

impl Diff {
    /// The changes from `before` to `after`, less those to nodes that change by themselves.
    pub fn between(before: &Snapshot, after: &Snapshot, background: &HashSet<NodeId>) -> Self {
        let new = after.nodes.iter().filter(|node| !background.contains(&node.id) && !before.nodes.contains(node));
        Self { lines: new.map(|node| format!("+ {} {:?}", node.role, node.name)).collect() }
    }

    /// Whether nothing changed. A move of the focus alone is no change.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines.join("\n"))
    }
}
