//! The items of a document, and how a walk that read only a part of it is completed from the walk before.

use std::{ops::Deref, sync::Arc};

use serde::Deserialize;

use super::facts::{Facts, Item};

/// Shared, since the next walk builds on them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Item>")]
pub(super) struct Rows(Arc<Vec<Item>>);

impl From<Vec<Item>> for Rows {
    fn from(items: Vec<Item>) -> Self {
        Self(Arc::new(items))
    }
}

impl Deref for Rows {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        &self.0
    }
}

/// A run of items that a walk left out, because they are as they were. It comes as an array.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Kept {
    /// Before which of the walk's own items it goes.
    at: usize,
    /// Where it starts among the earlier items.
    start: usize,
    length: usize,
}

impl Facts {
    /// How many elements and texts it has.
    pub fn row_count(&self) -> usize {
        self.items.len()
    }

    /// Puts the runs that were kept from `earlier` in their places, and tells whether any fact has changed.
    /// `None` if the runs don't fit.
    pub fn complete(&mut self, mut earlier: Self, kept: &[Kept]) -> Option<bool> {
        let (old, new) = (std::mem::take(&mut earlier.items), std::mem::take(&mut self.items));
        let end = Kept { at: new.len(), start: old.len(), length: 0 };
        // For each run, the old and the new items between it and the run before.
        let mut gaps = Vec::with_capacity(kept.len() + 1);
        let (mut old_at, mut new_at, mut are_same) = (0, 0, true);
        for run in kept.iter().chain([&end]) {
            let (gone, come) = (old.get(old_at..run.start)?, new.get(new_at..run.at)?);
            are_same = are_same && gone == come;
            gaps.push((gone.len(), come.len(), run.length));
            (old_at, new_at) = (run.start.checked_add(run.length)?, run.at);
        }
        let has_changed = !are_same || *self != earlier;
        self.items = match () {
            () if are_same => old,
            () if kept.is_empty() => new,
            () => {
                let mut items = Vec::with_capacity(gaps.iter().map(|(_, come, kept)| come + kept).sum());
                let [mut old, mut new] = [old, new].map(|rows| Arc::unwrap_or_clone(rows.0).into_iter());
                for (gone, come, kept) in gaps {
                    items.extend(new.by_ref().take(come));
                    old.by_ref().take(gone).for_each(drop);
                    items.extend(old.by_ref().take(kept));
                }
                items.into()
            }
        };
        Some(has_changed)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    /// Facts with a text for each letter.
    fn facts(letters: &str) -> Facts {
        let items: Vec<_> = letters.chars().map(|letter| json!([0, 0, letter])).collect();
        from_value(json!({ "url": "", "title": "", "items": items, "frames": [], "matched": false })).unwrap()
    }

    #[test]
    fn kept_runs_go_between_the_items_that_were_read() {
        let cases = [
            ("xy", json!([]), Some(("xy", true))),
            ("abcde", json!([]), Some(("abcde", false))),
            ("ad", json!([[1, 1, 2], [2, 4, 1]]), Some(("abcde", false))),
            ("axy", json!([[1, 1, 1], [3, 3, 2]]), Some(("abxyde", true))),
            ("a", json!([[1, 1, 2]]), Some(("abc", true))),
            ("a", json!([[1, 3, 3]]), None),
            ("a", json!([[2, 1, 1]]), None),
            ("a", json!([[1, 3, 1], [1, 1, 1]]), None),
        ];
        for (read, kept, wanted) in cases {
            let mut whole = facts(read);
            let has_changed = whole.complete(facts("abcde"), &from_value::<Vec<Kept>>(kept.clone()).unwrap());
            let wanted = wanted.map(|(letters, has_changed)| (facts(letters), has_changed));
            assert_eq!(has_changed.map(|has_changed| (whole, has_changed)), wanted, "{read} {kept}");
        }
    }
}
