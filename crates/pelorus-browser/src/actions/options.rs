//! Which of a page's elements are the options of one drop-down.

use std::collections::HashSet;

use pelorus_aria::{Node, NodeId, Ref, Role, Snapshot, Target};

use crate::bridge::Choice;

/// How many nodes after its widget a list may start, and still be drawn as part of it.
const ADJOINING: usize = 3;

/// What tells a widget's options from those of other lists.
pub(super) struct OptionOwner<'a> {
    pub widget: NodeId,
    /// The elements in the popup that the widget names as its own.
    pub popup: &'a HashSet<NodeId>,
    /// What had a ref while the widget was closed.
    pub foreign: &'a HashSet<Ref>,
}

impl OptionOwner<'_> {
    pub fn options_in(&self, snapshot: &Snapshot) -> Vec<(Choice, Target)> {
        let nodes = &snapshot.nodes;
        let mut near = self.candidates(snapshot);
        // Where no option has a role, what can be clicked in the popup stands for them.
        let has_roles = near.iter().any(|at| is_option(&nodes[*at]));
        near.retain(|at| if has_roles { is_option(&nodes[*at]) } else { self.are_known() && nodes[*at].clickable });

        let labelled: Vec<_> = near.into_iter().filter_map(|at| Some((at, label_of(snapshot, at)?))).collect();
        let option = |(index, (at, label)): (usize, &(usize, &str))| {
            let is_wrapper =
                !has_roles && labelled.get(index + 1).is_some_and(|(next, _)| snapshot.descendants(*at).contains(next));
            if is_wrapper {
                return None;
            }
            let target = snapshot.target(nodes[*at].reference?)?;
            let (label, disabled) = ((*label).to_owned(), nodes[*at].states.disabled);
            Some((Choice { value: label.clone(), label, disabled }, target))
        };
        labelled.iter().enumerate().filter_map(option).collect()
    }

    fn are_known(&self) -> bool {
        !(self.popup.is_empty() && self.foreign.is_empty())
    }

    fn candidates(&self, snapshot: &Snapshot) -> Vec<usize> {
        let nodes = &snapshot.nodes;
        let own = nodes.iter().position(|node| node.id == self.widget);
        let list = own.and_then(|at| match () {
            () if is_list(&nodes[at]) => Some(at),
            () if self.are_known() => None,
            () => list_of(snapshot, at),
        });
        let belongs = |at: &usize| match nodes[*at].reference {
            Some(_) if !self.popup.is_empty() => self.popup.contains(&nodes[*at].id),
            Some(reference) => !self.foreign.contains(&reference) && !is_native_option(snapshot, *at),
            None => false,
        };
        list.map_or(0..nodes.len(), |at| snapshot.descendants(at)).filter(belongs).collect()
    }
}

/// The list of a widget that was found open and does not name it: the one beside it, or else the page's last.
fn list_of(snapshot: &Snapshot, widget: usize) -> Option<usize> {
    let is_drawn_list = |at: &usize| {
        matches!(snapshot.nodes[*at].role, Role::Listbox | Role::Menu) && snapshot.nodes[*at].field.is_none()
    };
    let mut beside = (widget + 1..snapshot.nodes.len()).take(snapshot.descendants(widget).len() + ADJOINING);
    beside.find(is_drawn_list).or_else(|| (0..snapshot.nodes.len()).rfind(is_drawn_list))
}

/// Whether its options always show.
pub(super) fn is_list(node: &Node) -> bool {
    matches!(node.role, Role::Listbox | Role::RadioGroup | Role::Menu) && node.states.expanded.is_none()
}

fn is_option(node: &Node) -> bool {
    matches!(node.role, Role::Option | Role::Radio | Role::TreeItem) || node.role.is_menu_item()
}

fn is_native_option(snapshot: &Snapshot, at: usize) -> bool {
    let is_select = |above: usize| snapshot.nodes[above].is_native_select();
    snapshot.nodes[at].role == Role::Option && snapshot.ancestors(at).take(2).any(is_select)
}

/// An option's name, or else the first text in it.
fn label_of(snapshot: &Snapshot, at: usize) -> Option<&str> {
    let inside = snapshot.nodes[snapshot.descendants(at)].iter().filter(|node| node.is_text());
    [&snapshot.nodes[at]].into_iter().chain(inside).map(|node| node.name.as_str()).find(|text| !text.is_empty())
}
