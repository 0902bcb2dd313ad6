//! What happened to each node of the later snapshot.

use std::{collections::HashSet, hash::BuildHasher};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{
    Node, NodeId, Role, Snapshot,
    matching::{Pairing, Side},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Same,
    /// It reads as before, and has another ref.
    Renewed,
    /// Only its classes, style or icons differ from those of the node at this position.
    Restyled(usize),
    Moved,
    /// It differs from the node at this position.
    Changed(usize),
    Added,
}

impl Status {
    pub fn reads_as_before(self) -> bool {
        matches!(self, Self::Same | Self::Renewed)
    }
}

/// The status of each node of a page that has changed.
pub(super) fn of_changes(pairing: &Pairing<'_>, background: &HashSet<NodeId>) -> Vec<Status> {
    let Pairing { old, new } = pairing;
    let moved = pairing.moved();
    let status = |(at, node): (usize, &Node)| {
        let partner = new.partners[at].map(|was| (was, &old.nodes[was]));
        match partner {
            _ if changed_by_itself(partner.map(|(_, was)| was), node, background) => Status::Same,
            None if only_wraps(new, at) => Status::Same,
            None => Status::Added,
            Some((was, _)) if old.contents[was] != new.contents[at] => Status::Changed(was),
            Some(_) if moved[at] => Status::Moved,
            Some((was, before)) if before.look != node.look => Status::Restyled(was),
            // What a dialog covers needs no ref until it has closed.
            Some(_) if node.is_covered => Status::Same,
            Some((_, was))
                if was.reference.is_some() && node.reference.is_some() && was.reference != node.reference =>
            {
                Status::Renewed
            }
            Some(_) => Status::Same,
        }
    };
    new.nodes.iter().enumerate().map(status).collect()
}

/// On another view, a text that follows something new is new too, although the last view may have had the same words.
pub(super) fn renew_texts(statuses: &mut [Status], pairing: &Pairing<'_>) {
    for (at, node) in pairing.new.nodes.iter().enumerate().skip(1) {
        let is_redrawn = pairing.new.partners[at].is_some_and(|was| pairing.old.nodes[was].id != node.id);
        if node.is_text() && is_redrawn && statuses[at - 1] == Status::Added {
            statuses[at] = Status::Added;
        }
    }
}

/// The status of each node of another page. What it has in common with `seen`, next to a same neighbour, reads as before.
pub(super) fn of_page(page: &Snapshot, seen: &Snapshot) -> Vec<Status> {
    let neighbours = |snapshot: &Snapshot| -> Vec<u64> {
        let hash = |[one, next]: &[Node; 2]| FxBuildHasher.hash_one((one.role, &one.name, next.role, &next.name));
        snapshot.nodes.array_windows().map(hash).collect()
    };
    let (known, pairs) = (neighbours(seen).into_iter().collect::<FxHashSet<_>>(), neighbours(page));
    let is_known = |pair: Option<&u64>| pair.is_some_and(|pair| known.contains(pair));
    let status = |(at, node): (usize, &Node)| {
        if at == 0 || !(is_known(pairs.get(at - 1)) || is_known(pairs.get(at))) {
            Status::Added
        } else if node.reference.is_some() {
            Status::Renewed
        } else {
            Status::Same
        }
    };
    page.nodes.iter().enumerate().map(status).collect()
}

/// Whether a node that only one snapshot has merely gathers what the other has too.
pub(super) fn only_wraps(side: &Side<'_>, at: usize) -> bool {
    let node = &side.nodes[at];
    let is_wrapper = matches!(node.role, Role::Row | Role::ListItem | Role::Group | Role::Article | Role::Generic);
    let holds_lasting = side.parents.get(at + 1) == Some(&Some(at)) && side.partners[at + 1].is_some();
    is_wrapper && node.name.is_empty() && node.reference.is_none() && !node.states.busy && holds_lasting
}

/// In the line of a row, only the cells that differ count.
fn changed_by_itself(old: Option<&Node>, new: &Node, background: &HashSet<NodeId>) -> bool {
    let Some(old) = old.filter(|old| old.cells != new.cells && old.cells.len() == new.cells.len()) else {
        return background.contains(&new.id);
    };
    let is_redrawn_alike = old.name == new.name;
    !is_redrawn_alike
        && old.cells.iter().zip(&new.cells).all(|(old, new)| old.1 == new.1 || background.contains(&new.0))
}
