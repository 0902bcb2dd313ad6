//! Notices a planner that goes round in circles.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use pelorus_aria::Snapshot;
use pelorus_core::{Action, Step};

/// How often one plan may be carried out on one state of a page.
pub(super) const MOST_REPEATS: u32 = 3;

/// It judges whole plans, since one plan may repeat a step on purpose, and several may begin alike.
#[derive(Default)]
pub(super) struct Repetition {
    plan: Option<Noted>,
    counts: HashMap<u64, u32>,
    /// The last plan's steps, and how often in a row they have had no effect. A clock on the page hides that from `counts`.
    idle: (u64, u32),
}

/// The steps of the plan that is under way.
#[derive(Default)]
struct Noted {
    steps: DefaultHasher,
    pages: DefaultHasher,
    had_effect: bool,
}

impl Repetition {
    /// Notes a step that was taken on `page`.
    pub fn note(&mut self, step: &Step, page: &Snapshot) {
        let Noted { steps, pages, had_effect } = self.plan.get_or_insert_default();
        *had_effect |= !step.reaction.is_empty();
        // Not the refs, which a reload renews: the position tells look-alikes apart.
        let positions: Vec<_> =
            step.action.iter().flat_map(Action::refs).map(|reference| page.position(reference)).collect();
        (&step.line, positions).hash(steps);
        page.url.hash(pages);
        if matches!(step.action, Some(Action::Scroll { .. })) {
            // Scrolling gets somewhere without changing the tree.
            step.reaction.to_string().hash(pages);
        }
        for node in &page.nodes {
            let (states, filled) = (&node.states, node.field.as_ref().map(|field| field.filled));
            (&node.role, &node.name, &node.value, states.checked, states.expanded, states.selected, filled).hash(pages);
        }
    }

    /// Counts the steps noted since the last call as one plan, and says whether that was once too often.
    pub fn end_plan(&mut self) -> bool {
        let Some(Noted { steps, mut pages, had_effect }) = self.plan.take() else { return false };
        let steps = steps.finish();
        steps.hash(&mut pages);
        let count = self.counts.entry(pages.finish()).or_default();
        *count += 1;
        self.idle = (steps, if !had_effect && self.idle.0 == steps { self.idle.1 + 1 } else { 1 });
        *count >= MOST_REPEATS || self.idle.1 > MOST_REPEATS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After which plan it is stuck, where each letter is a step on the same page.
    fn stuck_after(plans: &[&str]) -> Option<usize> {
        let mut repetition = Repetition::default();
        plans.iter().position(|plan| {
            for letter in plan.chars() {
                repetition.note(&Step { line: letter.into(), ..Step::default() }, &Snapshot::default());
            }
            repetition.end_plan()
        })
    }

    #[test]
    fn only_the_same_plan_again_is_a_circle() {
        assert_eq!(stuck_after(&["a", "a", "a"]), Some(2));
        assert_eq!(stuck_after(&["ab", "c", "ab", "c", "ab"]), Some(4));
        assert_eq!(stuck_after(&["aaaaaa"]), None);
        assert_eq!(stuck_after(&["ab", "ac", "ad", "ae"]), None);
    }
}
