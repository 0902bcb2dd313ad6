//! What a person knows a control by: its role, name, row and sections.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Layout, Node, Role, Snapshot};

/// How many nodes of a dialog are read to tell it from another.
const LARGEST_DIALOG: usize = 200;

/// What a control is, apart from which element the page draws it with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    /// Its role.
    pub role: Role,
    /// Its name, or else the text in it or beside it.
    pub name: &'a str,
    /// The texts of its row or card, cell by cell, less the values of other controls.
    pub row: Vec<&'a str>,
    /// Its headings and named containers, nearest first.
    pub sections: Vec<&'a str>,
}

impl<'a> Identity<'a> {
    /// The identity of the node at `position`.
    pub fn of(layout: &'a Layout<'_>, position: usize) -> Self {
        // What a neighbouring drop-down shows is its value, and says no more of the row than a field's does.
        let is_value = |at: &usize| {
            let mut apart = layout.ancestors(*at).take_while(|above| !layout.subtree(*above).contains(&position));
            apart.any(|above| layout.looks_like_drop_down(above))
        };
        Self {
            role: layout.role(position),
            name: layout.title(position),
            row: layout.cells(layout.row(position).into_iter().filter(|at| !is_value(at))),
            sections: layout.named_sections(position).map(|at| layout.title(at)).collect(),
        }
    }
}

/// An identity, less what changes while a control stays the same, and with what else tells two controls apart.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    identity: Identity<'a>,
    document: u32,
    url: Option<&'a str>,
    field_name: Option<&'a str>,
}

impl<'a> Key<'a> {
    fn of(layout: &'a Layout<'_>, position: usize) -> Self {
        let node = &layout.nodes[position];
        let mut identity = Identity::of(layout, position);
        identity.sections = identity.sections.into_iter().map(without_aside).collect();
        if node.name.is_empty() && layout.subtree(position).len() > 1 {
            identity.name = "";
            identity.row.extend(layout.texts_in(position));
        }
        let field_name = node.field.as_ref().map(|field| field.html_name.as_str());
        Self { identity, document: node.id.document, url: node.url.as_deref(), field_name }
    }
}

/// The controls of `before` that new elements in `after` surely stand for, as pairs of positions.
///
/// Each must be the only one of its identity on both sides. `needs_ref` tells the controls of `after` that have none yet.
pub(crate) fn redrawn(before: &Snapshot, after: &Snapshot, needs_ref: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let present: FxHashSet<_> = after.nodes.iter().filter(|node| !node.is_text()).map(|node| node.id).collect();
    let is_gone = |node: &Node| node.reference.is_some() && !present.contains(&node.id);
    // An element that the page has put to another use is no redrawing of anything.
    let earlier: FxHashSet<_> =
        before.nodes.iter().filter(|node| node.reference.is_some()).map(|node| node.id).collect();
    let is_new = |at: usize| needs_ref(at) && !earlier.contains(&after.nodes[at].id);
    let gone: FxHashSet<_> = before.nodes.iter().filter(|node| is_gone(node)).map(kind).collect();
    let new = after.nodes.iter().enumerate().filter(|(at, _)| is_new(*at));
    let kinds: FxHashSet<_> = new.map(|(_, node)| kind(node)).filter(|kind| gone.contains(kind)).collect();
    if kinds.is_empty() {
        return Vec::new();
    }

    let (old, new) = (Layout::new(before), Layout::new(after));
    let mut holders: FxHashMap<Key<'_>, [Vec<usize>; 2]> = FxHashMap::default();
    for (at, node) in before.nodes.iter().enumerate() {
        if node.reference.is_some() && kinds.contains(&kind(node)) {
            holders.entry(Key::of(&old, at)).or_default()[0].push(at);
        }
    }
    for (at, node) in after.nodes.iter().enumerate() {
        if node.reference.is_some() && kinds.contains(&kind(node)) {
            holders.entry(Key::of(&new, at)).or_default()[1].push(at);
        }
    }
    let is_sure = |was: usize, now: usize| {
        // At another address, the same button may act on another record.
        let is_navigation =
            after.nodes[now].leads_away() || new.ancestors(now).any(|above| new.role(above) == Role::Navigation);
        is_gone(&before.nodes[was])
            && is_new(now)
            && (before.url == after.url || is_navigation)
            && is_same_dialog(dialog_texts(&old, was), dialog_texts(&new, now))
    };
    let sole = |[old, new]: [Vec<usize>; 2]| match (&old[..], &new[..]) {
        (&[was], &[now]) if is_sure(was, now) => Some((was, now)),
        _ => None,
    };
    holders.into_values().filter_map(sole).collect()
}

fn kind(node: &Node) -> (Role, &str) {
    (node.role, &node.name)
}

fn dialog_texts<'a>(layout: &Layout<'a>, position: usize) -> Option<FxHashSet<&'a str>> {
    let dialog = layout.ancestors(position).find(|above| layout.role(*above).is_dialog())?;
    let is_free_text = |at: &usize| {
        layout.nodes[*at].is_text() && !layout.parent(*at).is_some_and(|above| layout.nodes[above].clickable)
    };
    Some(layout.subtree(dialog).take(LARGEST_DIALOG).filter(is_free_text).map(|at| &*layout.nodes[at].name).collect())
}

/// A dialog may gain or lose a message. One whose text was replaced asks another question.
fn is_same_dialog(before: Option<FxHashSet<&str>>, after: Option<FxHashSet<&str>>) -> bool {
    match (before, after) {
        (Some(before), Some(after)) => before.is_subset(&after) || after.is_subset(&before),
        (before, after) => before.is_none() && after.is_none(),
    }
}

/// `text` without the count in "Issues (12)".
pub fn without_aside(text: &str) -> &str {
    let count = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
    count.filter(|(_, count)| count.chars().all(char::is_numeric)).map_or(text, |(start, _)| start.trim_end())
}

/// The words of `text` without its counts and amounts, as in "3 items left" and "Total: 12". "Invoice 17" keeps its number.
pub(crate) fn without_counts(text: &str) -> Vec<&str> {
    let words: Vec<&str> = without_aside(text).split_whitespace().collect();
    let is_count = |at: usize| {
        let is_number =
            words[at].contains(char::is_numeric) && !words[at].contains(|c: char| c.is_alphabetic() || c == '#');
        let is_counted = words.get(at + 1).is_some_and(|next| next.starts_with(char::is_lowercase));
        is_number && (is_counted || words.len() == 1 || (at > 0 && words[at - 1].ends_with(':')))
    };
    // What is counted changes its ending with the count.
    (0..words.len()).filter(|at| !is_count(*at)).map(|at| words[at].trim_end_matches('s')).collect()
}
