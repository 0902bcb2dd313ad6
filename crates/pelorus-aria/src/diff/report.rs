//! Writes the changes between two paired snapshots.

use rustc_hash::FxHashMap;

use super::pairing::{Pairing, Side};
use crate::{Node, NodeId, Role, Snapshot, SnapshotOptions, text::Writer, view::Shown};

/// The most lines of a diff. A reader who needs more needs a snapshot.
const MOST_LINES: usize = 200;
/// The most lines for one run of things that went; what is gone matters less than what came.
const MOST_REMOVED: usize = 12;
/// The most replaced refs that are listed.
const MOST_REFS: usize = 30;

pub(super) struct Report<'a> {
    pub before: &'a Snapshot,
    pub after: &'a Snapshot,
    pub pairing: &'a Pairing<'a>,
}

/// What happened to a node, by its position in the snapshot that has it.
#[derive(Clone, Copy)]
enum Entry {
    Context(usize),
    Added(usize),
    Moved(usize),
    /// An old node, and its depth among the new ones.
    Removed(usize, u32),
    /// This many more went.
    MoreRemoved(usize),
}

impl Report<'_> {
    /// Whether the reader is better served by the new page than by its differences from the old.
    pub fn is_another_page(&self) -> bool {
        let document = |snapshot: &Snapshot| snapshot.nodes.first().map(|root| root.id.document);
        let kept = self.pairing.new.partners.iter().flatten().count();
        let alike = (self.before.title == self.after.title || self.before.url == self.after.url)
            && kept * 2 > self.after.nodes.len().max(self.before.nodes.len());
        document(self.before) != document(self.after) && !alike
    }

    pub fn whole_page(&self) -> Vec<String> {
        self.write(&(0..self.after.nodes.len()).map(Entry::Added).collect::<Vec<_>>())
    }

    pub fn changes(&self, is_background: impl Fn(&NodeId) -> bool) -> Vec<String> {
        let Pairing { old, new } = self.pairing;
        let moved = self.pairing.moved();
        let mut removed = self.removed(&is_background);
        let mut entries = Vec::new();
        let mut written = vec![false; self.after.nodes.len()];
        for at in 0..=self.after.nodes.len() {
            for (parent, gone) in removed.remove(&at).unwrap_or_default() {
                self.place(Some(parent), &mut written, &mut entries);
                entries.extend(gone);
            }
            let Some(node) = self.after.nodes.get(at) else { continue };
            if changed_by_itself(new.partners[at].map(|was| &self.before.nodes[was]), node, &is_background) {
                continue;
            }
            // What moved is known by its first line, which a bare `listitem` doesn't have.
            let tells_what_moved =
                at > 0 && moved[at - 1] && new.parents[at] == Some(at - 1) && self.after.nodes[at - 1].name.is_empty();
            let change = match new.partners[at] {
                None if only_wraps(self.after, new, at) => continue,
                None => vec![Entry::Added(at)],
                Some(was) if old.contents[was] != new.contents[at] => {
                    vec![Entry::Removed(was, node.depth), Entry::Added(at)]
                }
                Some(_) if moved[at] || tells_what_moved => vec![Entry::Moved(at)],
                Some(_) => continue,
            };
            self.place(new.parents[at], &mut written, &mut entries);
            written[at] = true;
            entries.extend(change);
        }
        self.write(&entries)
    }

    /// Adds the ancestors that have not been written yet. The root places nothing.
    fn place(&self, parent: Option<usize>, written: &mut [bool], entries: &mut Vec<Entry>) {
        let start = entries.len();
        let mut next = parent;
        while let Some(above) = next.filter(|above| *above > 0 && !written[*above]) {
            written[above] = true;
            // The first line of a row with no name says which row it is.
            let (node, first) = (&self.after.nodes[above], above + 1);
            if is_wrapper(node)
                && self.pairing.new.parents.get(first) == Some(&Some(above))
                && !written[first]
                && self.is_unchanged(first)
            {
                written[first] = true;
                entries.push(Entry::Context(first));
            }
            entries.push(Entry::Context(above));
            next = self.pairing.new.parents[above];
        }
        entries[start..].reverse();
    }

    fn is_unchanged(&self, at: usize) -> bool {
        let Pairing { old, new } = self.pairing;
        new.partners[at].is_some_and(|was| old.contents[was] == new.contents[at])
    }

    /// The runs of nodes that went, each with its parent, by the position of the new node that they come before.
    fn removed(&self, is_background: impl Fn(&NodeId) -> bool) -> FxHashMap<usize, Vec<(usize, Vec<Entry>)>> {
        let old = &self.pairing.old;
        let ends = Snapshot::ends(&self.pairing.new.parents);
        // For each old node: its nearest lasting ancestor, and the last of its children that it still has.
        let mut lasting = vec![0; self.before.nodes.len()];
        let mut last_child: Vec<Option<usize>> = vec![None; self.before.nodes.len()];
        let mut runs: FxHashMap<usize, Vec<(usize, Vec<Entry>)>> = FxHashMap::default();
        for (at, node) in self.before.nodes.iter().enumerate() {
            let Some(parent) = old.parents[at] else { continue };
            let above = if old.partners[parent].is_some() { parent } else { lasting[parent] };
            lasting[at] = above;
            let Some(new_parent) = old.partners[above] else { continue };
            if let Some(partner) = old.partners[at] {
                last_child[above] = Some(partner)
                    .filter(|_| (new_parent + 1..ends[new_parent]).contains(&partner))
                    .or(last_child[above]);
            } else if !is_background(&node.id) && !only_wraps(self.before, old, at) {
                let before = runs.entry(last_child[above].map_or(new_parent + 1, |child| ends[child])).or_default();
                if before.last().is_none_or(|(parent, _)| *parent != new_parent) {
                    before.push((new_parent, Vec::new()));
                }
                let depth = self.after.nodes[new_parent].depth + node.depth - self.before.nodes[above].depth;
                before.last_mut().into_iter().for_each(|(_, run)| run.push(Entry::Removed(at, depth)));
            }
        }
        for (_, run) in runs.values_mut().flatten().filter(|(_, run)| run.len() > MOST_REMOVED + 1) {
            let more = run.drain(MOST_REMOVED..).count();
            run.push(Entry::MoreRemoved(more));
        }
        runs
    }

    fn write(&self, entries: &[Entry]) -> Vec<String> {
        let options = SnapshotOptions::default();
        let shown = |entry: &Entry| {
            let (mark, nodes, position, depth) = match *entry {
                Entry::Context(at) => (' ', &self.after.nodes, at, None),
                Entry::Added(at) => ('+', &self.after.nodes, at, None),
                Entry::Moved(at) => ('~', &self.after.nodes, at, None),
                Entry::Removed(at, depth) => ('-', &self.before.nodes, at, Some(depth)),
                Entry::MoreRemoved(_) => return None,
            };
            let node = &nodes[position];
            Some((mark, Shown { node, position, depth: depth.unwrap_or(node.depth).saturating_sub(1) }))
        };
        let mut lines = Vec::new();
        let mut rest = entries;
        while let [entry, others @ ..] = rest {
            if lines.len() >= MOST_LINES {
                lines.push(format!("# and {} more lines; take a snapshot to read on", rest.len()));
                break;
            }
            rest = others;
            let Some((mark, first)) = shown(entry) else {
                if let Entry::MoreRemoved(count) = entry {
                    lines.push(format!("- # and {count} more lines"));
                }
                continue;
            };
            // Text goes on its parent's line only if the same happened to both.
            let below = others.iter().map_while(shown).take(2).map(|(other, next)| {
                if next.node.is_text() && other != mark { Shown { node: first.node, ..next } } else { next }
            });
            let mut text = String::new();
            let taken = Writer { options: &options }.write(&mut text, &[vec![first], below.collect()].concat());
            rest = others.get(taken - 1..).unwrap_or_default();
            lines.extend(text.lines().map(|line| format!("{mark} {}", line.replacen("- ", "", 1))));
        }
        lines
    }

    /// What the reader has to know of refs that changed while their nodes did not.
    pub fn remarks_on_refs(&self) -> Vec<String> {
        let unchanged = (0..self.after.nodes.len()).filter(|at| self.is_unchanged(*at));
        let pairs = unchanged
            .filter_map(|at| Some((&self.before.nodes[self.pairing.new.partners[at]?], &self.after.nodes[at])));
        let (mut replaced, mut lost, mut regained) = (Vec::new(), 0, 0);
        for (Node { reference: old, .. }, Node { reference: new, .. }) in pairs {
            match (old, new) {
                (Some(old), Some(new)) if old != new => replaced.push(format!("{old} is now {new}")),
                (Some(_), None) => lost += 1,
                (None, Some(_)) => regained += 1,
                _ => {}
            }
        }
        let remarks = [
            (replaced.len() > MOST_REFS).then(|| format!("# {} refs were replaced; take a snapshot", replaced.len())),
            (1..=MOST_REFS).contains(&replaced.len()).then(|| format!("# new refs: {}", replaced.join(", "))),
            (lost > 0).then(|| format!("# elements now out of reach, with no ref: {lost}")),
            (regained > 0).then(|| format!("# elements now within reach, with refs in the snapshot: {regained}")),
        ];
        remarks.into_iter().flatten().collect()
    }
}

fn is_wrapper(node: &Node) -> bool {
    node.name.is_empty()
        && matches!(node.role, Role::Row | Role::ListItem | Role::Group | Role::Article | Role::Generic)
}

/// Whether a node that only one snapshot has merely gathers what the other has too.
fn only_wraps(snapshot: &Snapshot, side: &Side<'_>, at: usize) -> bool {
    let node = &snapshot.nodes[at];
    let holds_lasting = side.parents.get(at + 1) == Some(&Some(at)) && side.partners[at + 1].is_some();
    is_wrapper(node) && node.reference.is_none() && !node.states.busy && holds_lasting
}

/// In the line of a row, only the cells that differ count.
fn changed_by_itself(old: Option<&Node>, new: &Node, is_background: impl Fn(&NodeId) -> bool) -> bool {
    let Some(old) = old.filter(|old| old.cells != new.cells && old.cells.len() == new.cells.len()) else {
        return is_background(&new.id);
    };
    old.cells.iter().zip(&new.cells).all(|(old, new)| old.1 == new.1 || is_background(&new.0))
}
