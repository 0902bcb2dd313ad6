//! Notices a planner that goes round in circles.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use pelorus_aria::Snapshot;
use pelorus_core::{Action, Step};

/// How often one action may be taken on one state of a page.
pub(super) const MOST_REPEATS: u32 = 3;

#[derive(Default)]
pub(super) struct Repetition {
    counts: HashMap<u64, u32>,
    /// The last step's line, and how often in a row it has had no effect. A clock on the page hides that from `counts`.
    idle: (String, u32),
}

impl Repetition {
    /// Counts a step taken on `page`, and says whether that was once too often.
    pub fn is_stuck(&mut self, step: &Step, page: &Snapshot) -> bool {
        let mut hasher = DefaultHasher::new();
        // Not the refs, which a reload renews: the position tells look-alikes apart.
        let positions: Vec<_> =
            step.action.iter().flat_map(Action::refs).map(|reference| page.position(reference)).collect();
        (&step.line, positions, &page.url).hash(&mut hasher);
        if matches!(step.action, Some(Action::Scroll { .. })) {
            // Scrolling gets somewhere without changing the tree.
            step.reaction.to_string().hash(&mut hasher);
        }
        for node in &page.nodes {
            let filled = node.field.as_ref().map(|field| field.filled);
            (
                &node.role,
                &node.name,
                &node.value,
                node.states.checked,
                node.states.expanded,
                node.states.selected,
                filled,
            )
                .hash(&mut hasher);
        }
        let count = self.counts.entry(hasher.finish()).or_default();
        *count += 1;
        let what = format!("{} {:?}", step.line, step.action);
        let again = step.reaction.is_empty() && self.idle.0 == what;
        self.idle = (what, if again { self.idle.1 + 1 } else { 1 });
        *count >= MOST_REPEATS || self.idle.1 > MOST_REPEATS
    }
}
