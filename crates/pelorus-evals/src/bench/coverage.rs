//! How much of one snapshot another holds.

use std::collections::{HashMap, HashSet};

use pelorus_aria::{Snapshot, SnapshotOptions};

use crate::numbers::real;

/// How many letters of a name are compared. Names are cut, and tools differ in the spaces between their parts.
const COMPARED_LETTERS: usize = 40;

/// Shares, from 0 to 1.
pub struct Coverage {
    /// Of the controls with a ref, matched one to one by role and name.
    pub controls: f64,
    /// Of the distinct words in text and values, and in names as far as they are shown by default.
    pub words: f64,
}

impl Coverage {
    pub fn of(own: &Snapshot, peer: &Snapshot) -> Self {
        let (own_controls, peer_controls) = (controls(own), controls(peer));
        let found = peer_controls.iter().map(|(key, count)| own_controls.get(key).map_or(0, |own| *own.min(count)));
        let peer_words = words(peer);
        Self {
            controls: share(found.sum(), peer_controls.values().sum()),
            words: share(peer_words.intersection(&words(own)).count(), peer_words.len()),
        }
    }
}

fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 1.0 } else { real(part) / real(whole) }
}

fn controls(snapshot: &Snapshot) -> HashMap<(&str, String), usize> {
    let mut counts = HashMap::new();
    for (position, node) in snapshot.nodes.iter().enumerate() {
        if node.reference.is_some() && node.role.is_control() {
            // Playwright leaves out a name that the children spell.
            let below = snapshot.descendants(position).filter(|_| node.name.is_empty());
            let parts = [position].into_iter().chain(below).flat_map(|part| snapshot.nodes[part].name.chars());
            let letters = parts.filter(|c| c.is_alphanumeric()).take(COMPARED_LETTERS).collect();
            *counts.entry((node.role_name(), letters)).or_default() += 1;
        }
    }
    counts
}

fn words(snapshot: &Snapshot) -> HashSet<String> {
    let longest_name = SnapshotOptions::default().max_name_length;
    let texts = snapshot.nodes.iter().flat_map(|node| {
        let cut = node.name.char_indices().nth(longest_name).filter(|_| !node.is_text());
        let name = cut.map_or(&*node.name, |(end, _)| node.name[..end].trim_end_matches(char::is_alphanumeric));
        [Some(name), node.value.as_deref(), node.placeholder.as_deref()]
    });
    let words = texts.flatten().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
