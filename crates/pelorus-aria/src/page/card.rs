//! How a control is built into its page, which a redrawing of the same thing leaves as it is.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::dom::Dom;
use crate::{Role, matching::without_counts};

/// The most items in a card. Anything larger is a part of the page.
const LARGEST_CARD: usize = 150;
/// How many ancestors up a card may be.
const LEVELS: usize = 6;

/// Where the headings and the text outside controls are.
pub(super) struct Cards<'a> {
    dom: &'a Dom,
    holds_heading: Vec<bool>,
    /// For each position, that of the first such text at or after it.
    next_text: Vec<usize>,
}

impl<'a> Cards<'a> {
    pub fn new(dom: &'a Dom, roles: &[Role], is_target: impl Fn(usize) -> bool) -> Self {
        let is_taken = dom.any_around(|at| is_target(at) || matches!(roles[at], Role::Status | Role::Alert));
        let mut next_text = vec![dom.len(); dom.len() + 1];
        for at in (0..dom.len()).rev() {
            next_text[at] = if dom.is_words(at) && !is_taken[at] { at } else { next_text[at + 1] };
        }
        Self { dom, holds_heading: dom.any_within(|at| roles[at] == Role::Heading), next_text }
    }

    /// A hash of the control's tag and depth, and of the caption of its card.
    ///
    /// A card with no heading has only its first text to say what it is about: "Invoice 17" above a lone "Delete".
    pub fn fingerprint(&self, control: usize) -> u64 {
        let dom = self.dom;
        let small = dom.ancestors(control).take(LEVELS).take_while(|above| dom.end(*above) - above <= LARGEST_CARD);
        let mut cards = small.take_while(|above| !self.holds_heading[*above]);
        let caption = cards.find_map(|card| Some(self.next_text[card]).filter(|text| *text < control));
        let caption = caption.map(|text| without_counts(&dom[text].data));
        FxBuildHasher.hash_one((dom[control].tag(), dom[control].depth, caption))
    }
}
