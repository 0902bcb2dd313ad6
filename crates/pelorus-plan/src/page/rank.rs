//! Ranks the nodes of a page by how likely a planner is to need them.

use pelorus_aria::{Ref, Role};

use super::{Layout, words};

/// The words of a goal are tracked as the bits of a `u128`.
const MOST_WORDS: usize = 128;

/// The nodes on either side of the last action, or after the main heading, that count as close.
const CLOSE: usize = 15;

/// What a planner is after on this page.
#[derive(Clone, Copy)]
pub(crate) struct Interest<'a> {
    pub text: &'a str,
    /// The element last acted on. A form goes on near it.
    pub last: Option<Ref>,
}

/// The positions of the nodes that say or do something, the most relevant first.
pub(crate) fn rank(layout: &Layout<'_>, interest: Interest<'_>) -> Vec<usize> {
    let found = words_found(layout, interest.text);
    let weights = rarity(&found);
    let weigh = |bits: u128| -> f32 {
        let all = weights.iter().enumerate().take(if bits == 0 { 0 } else { MOST_WORDS });
        all.filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, weight)| weight).sum()
    };
    let mut in_item = vec![0; found.len()];
    let item_of = |position: usize| layout.ancestors(position).take(6).find(|above| layout.is_item(*above));
    for (position, bits) in found.iter().enumerate().filter(|(_, bits)| **bits != 0) {
        if let Some(item) = item_of(position) {
            in_item[item] |= bits;
        }
    }
    let last = layout.nodes.iter().position(|node| node.reference.is_some() && node.reference == interest.last);
    let main_heading = layout.nodes.iter().position(|node| node.role == Role::Heading && node.states.level == Some(1));

    let score = |position: usize| {
        let own = found[position];
        let beside = found[position.saturating_sub(2)..].iter().take(5).fold(0, |all, bits| all | bits);
        let row = item_of(position).map_or(0, |item| in_item[item]);
        let heading = layout.headings(position).next().map_or(0, |heading| found[heading]);
        let relevance = weigh(own) + 0.5 * weigh(row & !own) + 0.25 * weigh((beside | heading) & !(own | row));
        let is_close = last.is_some_and(|last| last.abs_diff(position) <= CLOSE)
            || main_heading.is_some_and(|heading| (heading..heading + CLOSE).contains(&position));
        // Prose matches many words by chance, and costs as much as a dozen controls.
        let wordiness = if layout.title(position).len() > 150 { 0.5 } else { 1.0 };
        relevance * wordiness + usefulness(layout, position) + if is_close { 0.6 } else { 0.0 }
    };
    let has_content =
        |position: &usize| layout.nodes[*position].is_interactive() || !layout.title(*position).is_empty();
    let mut scored: Vec<(usize, f32)> = (0..found.len()).filter(has_content).map(|at| (at, score(at))).collect();
    scored.sort_by(|one, other| other.1.total_cmp(&one.1));
    scored.into_iter().map(|(position, _)| position).collect()
}

/// For each node, which words of `text` it has.
fn words_found(layout: &Layout<'_>, text: &str) -> Vec<u128> {
    let all = words::split(text);
    let mut wanted: Vec<&str> = Vec::new();
    for stem in all.iter().filter(|word| !words::is_filler(word)).map(|word| words::stem(word)) {
        if wanted.len() < MOST_WORDS && !wanted.contains(&stem) {
            wanted.push(stem);
        }
    }
    let bit = |word: &String| wanted.iter().position(|stem| *stem == words::stem(word)).map_or(0, |bit| 1 << bit);
    let bits = |position: usize| words::split(layout.title(position)).iter().fold(0, |bits, word| bits | bit(word));
    (0..layout.nodes.len()).map(bits).collect()
}

/// What each word is worth: the fewer nodes have it, the more.
#[expect(clippy::cast_precision_loss, reason = "a weight needs no exact count")]
fn rarity(found: &[u128]) -> Vec<f32> {
    let matches: Vec<u128> = found.iter().copied().filter(|bits| *bits != 0).collect();
    let holders = |bit: usize| matches.iter().filter(|bits| *bits >> bit & 1 == 1).count() as f32;
    (0..MOST_WORDS).map(|bit| 4.0 / (1.0 + holders(bit) / 4.0).sqrt()).collect()
}

/// What a node is worth whatever the goal, since a goal may share no word with the control that it needs.
fn usefulness(layout: &Layout<'_>, position: usize) -> f32 {
    let node = &layout.nodes[position];
    let within = |roles: &[Role]| layout.ancestors(position).any(|above| roles.contains(&layout.role(above)));
    let by_role = match node.role {
        Role::Heading if node.states.level == Some(1) => 2.0,
        Role::Heading => 0.45,
        Role::Option if layout.select_of(position).is_some() => 0.05,
        _ if !node.is_interactive() => 0.1,
        _ if node.states.disabled || layout.title(position).is_empty() && !node.role.is_field() => 0.3,
        // Past the first few, one more "Reply" tells nothing new.
        _ if layout.look_alikes(position).get(2).is_some_and(|third| position >= *third) => 0.35,
        Role::Link if layout.title(position).len() > 30 => 0.4,
        Role::Link if within(&[Role::Navigation, Role::Banner]) => 0.9,
        Role::Link => 0.8,
        _ => 1.2,
    };
    by_role + if within(&[Role::Dialog, Role::AlertDialog]) { 2.0 } else { 0.0 }
}
