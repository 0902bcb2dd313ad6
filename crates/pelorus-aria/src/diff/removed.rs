//! What went away. It takes a line for each place, since it matters less than what came.

use std::collections::HashSet;

use super::status::only_wraps;
use crate::{
    Content, Layout, Line, Mark, Node, NodeId, Snapshot,
    brief::{Entry, Form},
    matching::Side,
};

/// The most lines for what went.
const MOST_LINES: usize = 3;
/// The bytes of text on such a line.
const ROOM: usize = 60;

/// Nodes that went from one parent.
pub(super) struct Gone {
    /// The parent's position in the later snapshot.
    pub parent: usize,
    /// The position in the later snapshot that the first of them stood before.
    before: usize,
    /// Their positions in the earlier snapshot, without those of their descendants.
    roots: Vec<usize>,
}

impl Gone {
    pub fn count(&self) -> usize {
        self.roots.len()
    }
}

/// What went, by parent. `ends` are those of the later snapshot.
pub(super) fn gone(old: &Side<'_>, ends: &[usize], background: &HashSet<NodeId>) -> Vec<Gone> {
    // For each old node: its nearest lasting ancestor, the last child that it still has, and the group of those it lost.
    let mut lasting = vec![0; old.nodes.len()];
    let mut last_child: Vec<Option<usize>> = vec![None; old.nodes.len()];
    let mut group_of: Vec<Option<usize>> = vec![None; old.nodes.len()];
    let mut is_gone = vec![false; old.nodes.len()];
    let mut groups: Vec<Gone> = Vec::new();
    for (at, node) in old.nodes.iter().enumerate() {
        let above = match old.parents[at] {
            Some(parent) if old.partners[parent].is_some() => parent,
            Some(parent) => lasting[parent],
            None if at == 0 && !ends.is_empty() => continue,
            None => 0,
        };
        lasting[at] = above;
        let parent = old.partners[above].unwrap_or(0);
        if let Some(partner) = old.partners[at] {
            if (parent + 1..ends[parent]).contains(&partner) {
                last_child[above] = Some(partner);
            }
            continue;
        }
        let is_in_gone = old.parents[at].is_some_and(|parent| is_gone[parent]);
        is_gone[at] = is_in_gone || !(background.contains(&node.id) || only_wraps(old, at));
        if is_gone[at] && !is_in_gone {
            let before = last_child[above].map_or(parent + 1, |child| ends[child]);
            let group = *group_of[above].get_or_insert(groups.len());
            if group == groups.len() {
                groups.push(Gone { parent, before, roots: Vec::new() });
            }
            groups[group].roots.push(at);
        }
    }
    groups
}

/// The lines for what went.
pub(super) fn entries(mut groups: Vec<Gone>, before: &Snapshot, layout: &Layout<'_>) -> Vec<Entry> {
    let unlisted: usize = groups.drain(groups.len().min(MOST_LINES)..).map(|group| group.roots.len()).sum();
    let count = groups.len();
    let entry = |(index, group): (usize, Gone)| {
        let mut line = summary(&group.roots, before);
        line.more += if index + 1 == count { unlisted } else { 0 };
        let parent = (group.parent < layout.nodes.len()).then_some(group.parent);
        Entry {
            at: group.before,
            parent,
            mark: Mark::Removed,
            form: Form::Ready(Content::Line(line)),
            is_redrawn: false,
        }
    };
    groups.into_iter().enumerate().map(entry).collect()
}

/// One thing is told by its role and first words, and several by the first words of each.
fn summary(roots: &[usize], before: &Snapshot) -> Line {
    let words = |root: usize| {
        let nodes = before.nodes[root..before.descendants(root).end].iter();
        nodes.map(|node| node.name.as_str()).filter(|name| name.contains(char::is_alphanumeric))
    };
    let &[root] = roots else {
        let first_words = |root: &usize| words(*root).next().unwrap_or(before.nodes[*root].role_name());
        return Line::of_texts(roots.iter().map(first_words), ROOM);
    };
    let node = &before.nodes[root];
    if node.is_text() {
        return Line::of_texts([&node.name], 2 * ROOM);
    }
    let head = Node { role: node.role, name: node.name.clone(), label: node.label.clone(), ..Node::default() };
    let cells = if node.name.is_empty() { Line::of_texts(words(root), ROOM).cells } else { Vec::new() };
    Line { head: Some(Box::new(head)), cells, more: 0 }
}
