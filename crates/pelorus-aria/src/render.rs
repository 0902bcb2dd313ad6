//! Writes a snapshot as text.

use crate::{Snapshot, SnapshotOptions};

impl Snapshot {
    /// The snapshot as text.
    pub fn render(&self, _options: &SnapshotOptions) -> String {
        self.nodes.iter().map(|node| format!("- {} {:?}\n", node.role, node.name)).collect()
    }
}
