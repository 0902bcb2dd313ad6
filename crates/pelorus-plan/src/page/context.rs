//! What an excerpt must keep together: an open form or dialog, a value and its label, a row and its headings.

use std::ops::Range;

use pelorus_aria::{Node, Ref, Role};

use super::Layout;

/// A longer text is prose, and neither a label nor a value.
const LONGEST_LABEL: usize = 60;

/// A longer row is no row of headings.
const LONGEST_HEAD: usize = 40;

/// The dialog that is open, or else the form around the element that was last acted on or has the focus.
pub(super) fn open_part(layout: &Layout<'_>, last: Option<Ref>) -> Range<usize> {
    if let Some(dialog) = layout.nodes.iter().rposition(|node| node.role.is_dialog() && !node.is_covered) {
        return layout.subtree(dialog);
    }
    let acted_on = last.and_then(|last| layout.nodes.iter().position(|node| node.reference == Some(last)));
    let Some(at) = acted_on.or_else(|| layout.nodes.iter().position(|node| node.states.focused)) else { return 0..0 };
    if let Some(form) = layout.ancestors(at).find(|above| layout.role(*above) == Role::Form) {
        return layout.subtree(form);
    }
    // A form that no element marks is the section that holds its fields.
    let is_input = |node: &Node| node.role.is_field() || node.role == Role::Combobox;
    let section = layout.headings(at).next().map(|heading| layout.section(heading));
    section.filter(|_| is_input(&layout.nodes[at])).unwrap_or(0..0)
}

/// The nodes without which this one would say nothing, or mislead.
pub(super) fn needed_for(layout: &Layout<'_>, position: usize) -> impl Iterator<Item = usize> {
    let is_short_text = |at: &usize| {
        let node = layout.nodes.get(*at);
        node.is_some_and(|node| !node.is_interactive() && (1..=LONGEST_LABEL).contains(&node.name.chars().count()))
    };
    // Nothing tells a label from a value, so a short text brings the one on either side.
    let beside = [position.wrapping_sub(1), position + 1].into_iter().filter(is_short_text);
    let beside: Vec<usize> = beside.filter(|_| is_short_text(&position)).collect();
    let is_table = |at: &usize| matches!(layout.role(*at), Role::Table | Role::Grid | Role::TreeGrid);
    let table = layout.ancestors(position).find(is_table);
    let head =
        table.and_then(|table| layout.descendants(table).take(LONGEST_HEAD).find(|at| layout.role(*at) == Role::Row));
    let head = head.map(|row| layout.subtree(row)).filter(|row| row.len() <= LONGEST_HEAD).unwrap_or(0..0);
    let captions = layout.headings(position).take(1).chain(layout.captions(position).into_iter().take(1));
    beside.into_iter().chain(head).chain(captions)
}
