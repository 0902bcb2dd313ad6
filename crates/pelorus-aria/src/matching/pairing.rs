//! Finds, for each node of one snapshot, the node that it became in the next.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Node, Role, Snapshot, States};

/// A hash of all that a reader would call a change. Refs, focus and guessed labels are not part of it.
pub(crate) fn content(node: &Node) -> u64 {
    let states = States { focused: false, scrollable: false, ..node.states.clone() };
    FxBuildHasher.hash_one((node.role, &node.name, &node.value, &node.guess, states, node.holds_password()))
}

/// One of the two snapshots.
pub(crate) struct Side<'a> {
    pub nodes: &'a [Node],
    pub parents: Vec<Option<usize>>,
    pub contents: Vec<u64>,
    /// The position of each node in the other snapshot.
    pub partners: Vec<Option<usize>>,
}

impl<'a> Side<'a> {
    fn new(snapshot: &'a Snapshot) -> Self {
        let nodes = &snapshot.nodes;
        Self {
            nodes,
            parents: snapshot.parents(),
            contents: nodes.iter().map(content).collect(),
            partners: vec![None; nodes.len()],
        }
    }

    /// For each node, a hash of its content and that of all below it.
    fn subtrees(&self) -> Vec<u64> {
        let mut hashes = self.contents.clone();
        for (at, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                hashes[parent] = FxBuildHasher.hash_one((hashes[parent], hashes[at]));
            }
        }
        hashes
    }
}

pub(crate) struct Pairing<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
}

impl<'a> Pairing<'a> {
    pub fn new(before: &'a Snapshot, after: &'a Snapshot) -> Self {
        let mut pairing = Self { old: Side::new(before), new: Side::new(after) };
        if !before.nodes.is_empty() && !after.nodes.is_empty() {
            pairing.join(0, 0);
        }
        pairing.pair_ends();
        // The same element, or the same text in the same block. Snapshots from files have no identities.
        pairing.pair_by(|side, at| {
            let node = &side.nodes[at];
            (node.id.document != 0).then_some((node.id, node.is_text().then_some(side.contents[at])))
        });
        // What surely stands for a control that was drawn anew has been given its ref.
        pairing.pair_by(|side, at| side.nodes[at].reference.filter(|_| side.nodes[at].id.document != 0));
        pairing.pair_parents();
        pairing.pair_redrawn();
        // Text that changed in its block.
        pairing.pair_by(|side, at| {
            let node = &side.nodes[at];
            (node.id.document != 0).then_some((node.id, node.is_text()))
        });
        pairing
    }

    fn join(&mut self, old: usize, new: usize) {
        self.old.partners[old] = Some(new);
        self.new.partners[new] = Some(old);
    }

    /// Pairs the nodes before the first change and after the last, which on most steps leaves few to look up.
    fn pair_ends(&mut self) {
        let (old_count, new_count) = (self.old.nodes.len(), self.new.nodes.len());
        let is_same = |&(old, new): &(usize, usize)| {
            let (was, now) = (&self.old.nodes[old], &self.new.nodes[new]);
            was.id == now.id && was.id.document != 0 && self.old.contents[old] == self.new.contents[new]
        };
        let first = 1 + (1..old_count).zip(1..new_count).take_while(is_same).count();
        let from_the_end = || (first..old_count).rev().zip((first..new_count).rev());
        let last = from_the_end().take_while(is_same).count();
        for (old, new) in (1..first).zip(1..first).chain(from_the_end().take(last)) {
            self.join(old, new);
        }
    }

    /// Pairs the nodes that are left and have equal keys, in order.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&Side<'_>, usize) -> Option<K>) {
        let mut waiting = self.waiting(|at| key(&self.old, at));
        for new in 0..self.new.nodes.len() {
            if self.new.partners[new].is_none()
                && let Some(old) = key(&self.new, new).and_then(|key| self.take(&mut waiting, &key))
            {
                self.join(old, new);
            }
        }
    }

    /// The old nodes that are left, by key, the first at the end.
    fn waiting<K: Hash + Eq>(&self, key: impl Fn(usize) -> Option<K>) -> FxHashMap<K, Vec<usize>> {
        let mut waiting: FxHashMap<K, Vec<usize>> = FxHashMap::default();
        for at in (0..self.old.nodes.len()).rev().filter(|at| self.old.partners[*at].is_none()) {
            if let Some(key) = key(at) {
                waiting.entry(key).or_default().push(at);
            }
        }
        waiting
    }

    fn take<K: Hash + Eq>(&self, waiting: &mut FxHashMap<K, Vec<usize>>, key: &K) -> Option<usize> {
        let queue = waiting.get_mut(key)?;
        std::iter::from_fn(|| queue.pop()).find(|old| self.old.partners[*old].is_none())
    }

    /// Pairs the containers that were drawn anew around paired nodes.
    fn pair_parents(&mut self) {
        for new in (0..self.new.nodes.len()).rev() {
            let old = self.new.partners[new].and_then(|old| self.old.parents[old]);
            let Some((old, new)) = old.zip(self.new.parents[new]) else { continue };
            let (was, now) = (&self.old.nodes[old], &self.new.nodes[new]);
            let are_free = self.old.partners[old].is_none() && self.new.partners[new].is_none();
            if are_free && (was.role, &was.name) == (now.role, &now.name) {
                self.join(old, new);
            }
        }
    }

    /// Pairs new elements with the old ones that they replace, among the children of paired parents.
    fn pair_redrawn(&mut self) {
        if [&self.old, &self.new].iter().any(|side| side.partners.iter().all(Option::is_some)) {
            return;
        }
        let (old_trees, new_trees) = (self.old.subtrees(), self.new.subtrees());
        // From the surest likeness to the weakest. A container with no name is known by how it starts.
        let likeness = |side: &Side<'_>, trees: &[u64], at: usize, rank: usize| {
            let node = &side.nodes[at];
            let below = (at + 1..side.nodes.len()).take(8).take_while(|below| side.nodes[*below].depth > node.depth);
            let mut texts = below.filter(|below| {
                !side.nodes[*below].name.is_empty() && !side.nodes[*below].role.is_control()
                    || side.nodes[*below].role == Role::Link
            });
            match rank {
                0 => Some(trees[at]),
                1 => texts.next().map(|text| FxBuildHasher.hash_one((node.role, &node.name, side.contents[text]))),
                _ if matches!(node.role, Role::Row | Role::ListItem | Role::Article) => None,
                _ if node.name.is_empty() && (node.clickable || node.role == Role::Group) && texts.next().is_some() => {
                    None
                }
                _ => Some(FxBuildHasher.hash_one((node.role, &node.name))),
            }
        };
        let mut waiting = [0, 1, 2]
            .map(|rank| self.waiting(|at| Some((self.old.parents[at]?, likeness(&self.old, &old_trees, at, rank)?))));
        let mut children = vec![Vec::new(); self.new.nodes.len()];
        for (at, parent) in self.new.parents.iter().enumerate().filter(|(at, _)| self.new.partners[*at].is_none()) {
            if let Some(parent) = parent {
                children[*parent].push(at);
            }
        }
        for (parent, children) in children.iter().enumerate() {
            let Some(old_parent) = self.new.partners[parent] else { continue };
            for (rank, waiting) in waiting.iter_mut().enumerate() {
                for &new in children {
                    if self.new.partners[new].is_some() {
                        continue;
                    }
                    let key = likeness(&self.new, &new_trees, new, rank);
                    if let Some(old) = key.and_then(|key| self.take(waiting, &(old_parent, key))) {
                        self.join(old, new);
                    }
                }
            }
        }
    }

    /// For each new node, whether it is in another place than its partner was.
    pub fn moved(&self) -> Vec<bool> {
        let mut moved = vec![false; self.new.nodes.len()];
        // The siblings that stayed with their parent, as (new, old), by that parent.
        let mut families: FxHashMap<usize, Vec<(usize, usize)>> = FxHashMap::default();
        let is_in_order = self.new.partners.iter().flatten().is_sorted();
        for (new, old) in self.new.partners.iter().enumerate().filter_map(|(new, old)| Some((new, (*old)?))) {
            // Wrappers come and go with the number of their children, so only lasting ancestors count.
            match (lasting_parent(&self.new, new), lasting_parent(&self.old, old)) {
                (Some(parent), Some(former)) if self.new.partners[parent] == Some(former) => {
                    if !is_in_order {
                        families.entry(parent).or_default().push((new, old));
                    }
                }
                (parent, _) => moved[new] = parent.is_some(),
            }
        }
        for family in families.values().filter(|family| !family.is_sorted_by_key(|(_, old)| old)) {
            for (new, _) in family {
                moved[*new] = true;
            }
            longest_in_order(family).for_each(|new| moved[new] = false);
        }
        moved
    }
}

fn lasting_parent(side: &Side<'_>, at: usize) -> Option<usize> {
    std::iter::successors(side.parents[at], |above| side.parents[*above]).find(|above| side.partners[*above].is_some())
}

/// The new positions of the most pairs whose old positions rise too.
fn longest_in_order(pairs: &[(usize, usize)]) -> impl Iterator<Item = usize> {
    // `tails[n]` ends the best rising sequence of length n + 1.
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, (_, old)) in pairs.iter().enumerate() {
        let length = tails.partition_point(|tail| pairs[*tail].1 < *old);
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    std::iter::successors(tails.last().copied(), move |index| previous[*index]).map(|index| pairs[index].0)
}
