//! Which of a page's elements are the options of one drop-down.

use std::collections::HashSet;

use pelorus_aria::{Node, NodeId, Role, Snapshot, Target};

use super::choices::{position_by_part, position_of_choice};
use crate::bridge::Choice;

/// How many nodes after its widget a list may start, and still be drawn as part of it.
const ADJOINING: usize = 3;
/// How many texts of an option are read.
const MOST_TEXTS: usize = 6;
const TICKS: [char; 6] = ['✓', '✔', '☑', '☐', '●', ' '];

/// The options that show at one moment.
#[derive(Default)]
pub(super) struct ShownOptions {
    pub choices: Vec<Choice>,
    pub targets: Vec<Target>,
    /// All that each one says, piece by piece: a name, a description, an address.
    pub texts: Vec<Vec<String>>,
    /// A field that came with them, to search them by.
    pub search_box: Option<Target>,
}

impl ShownOptions {
    /// The option that `wanted` means, by any of its texts.
    pub fn position(&self, wanted: &str) -> Option<usize> {
        position_of_choice(&self.choices, wanted).or_else(|| position_by_part(&self.texts, wanted))
    }
}

/// What tells a widget's options from those of other lists.
pub(super) struct OptionOwner<'a> {
    pub widget: NodeId,
    /// The elements in the popup that the widget names as its own.
    pub popup: &'a HashSet<NodeId>,
    /// The page while the widget was closed, unless it was found open.
    pub closed: Option<&'a Snapshot>,
}

impl OptionOwner<'_> {
    pub fn options_in(&self, snapshot: &Snapshot) -> ShownOptions {
        let nodes = &snapshot.nodes;
        let mut near = self.candidates(snapshot);
        let is_search_box =
            |at: &&usize| matches!(nodes[**at].role, Role::Textbox | Role::Searchbox) || nodes[**at].opens_list();
        // It may stand beside the popup that the widget names, and then it has taken the focus.
        let focused = nodes
            .iter()
            .position(|node| node.states.focused && node.id != self.widget)
            .filter(|_| self.closed.is_some());
        let search_box = near.iter().chain(&focused).find(is_search_box).filter(|_| self.are_known());
        let search_box = search_box.and_then(|at| snapshot.target(nodes[*at].reference?));
        // Where no option has a role, what can be clicked in the popup stands for them.
        let has_roles = near.iter().any(|at| is_option(&nodes[*at]));
        near.retain(|at| if has_roles { is_option(&nodes[*at]) } else { self.are_known() && is_pressed(&nodes[*at]) });

        let labelled: Vec<_> =
            near.into_iter().map(|at| (at, texts_of(snapshot, at))).filter(|it| !it.1.is_empty()).collect();
        let mut shown = ShownOptions { search_box, ..ShownOptions::default() };
        for (index, (at, texts)) in labelled.iter().enumerate() {
            let inside = snapshot.descendants(*at);
            let mut inner = labelled[index + 1..].iter().take_while(|(next, _)| inside.contains(next));
            let is_wrapper =
                !has_roles && inner.next().is_some_and(|(_, first)| first[0] == texts[0] || inner.next().is_some());
            if let Some(target) = nodes[*at].reference.filter(|_| !is_wrapper).and_then(|it| snapshot.target(it)) {
                // An avatar's initials come before the name.
                let label = texts.iter().find(|text| text.chars().count() > 2).unwrap_or(&texts[0]).clone();
                shown.choices.push(Choice { value: texts.join(" "), label, disabled: nodes[*at].states.disabled });
                shown.targets.push(target);
                shown.texts.push(texts.clone());
            }
        }
        shown
    }

    fn are_known(&self) -> bool {
        !self.popup.is_empty() || self.closed.is_some()
    }

    fn candidates(&self, snapshot: &Snapshot) -> Vec<usize> {
        let nodes = &snapshot.nodes;
        let own = nodes.iter().position(|node| node.id == self.widget);
        let list = own.and_then(|at| match () {
            () if is_list(&nodes[at]) => Some(at),
            () if self.are_known() => None,
            () => list_of(snapshot, at),
        });
        let all = list.map_or(0..nodes.len(), |at| snapshot.descendants(at));
        let all =
            all.filter(|at| nodes[*at].reference.is_some() && Some(*at) != own && !is_native_option(snapshot, *at));
        match self.closed {
            _ if !self.popup.is_empty() => all.filter(|at| self.popup.contains(&nodes[*at].id)).collect(),
            Some(closed) => {
                let floated: HashSet<_> = closed.nodes.iter().filter(|it| it.is_popup).map(|it| it.reference).collect();
                let floats = |at: &usize| nodes[*at].is_popup && !floated.contains(&nodes[*at].reference);
                let had: HashSet<_> = closed.nodes.iter().map(|node| node.reference).collect();
                // A page that redraws itself gives new refs to much that is not new.
                let added = snapshot.added_since(closed);
                let is_new =
                    |at: &usize| !had.contains(&nodes[*at].reference) && (added[*at] || is_option(&nodes[*at]));
                let (floating, rest): (Vec<_>, Vec<_>) = all.partition(floats);
                let new: Vec<_> = rest.iter().copied().filter(is_new).collect();
                // A list with no ARIA may have stayed open after the last choice.
                let mut open = rest.into_iter().skip_while(|at| Some(*at) < own).peekable();
                let adjoins =
                    open.peek().zip(own).is_some_and(|(at, own)| *at <= snapshot.descendants(own).end + ADJOINING);
                let open = open.take_while(|at| adjoins && nodes[*at].is_popup).collect();
                [floating, new, open].into_iter().find(|options| !options.is_empty()).unwrap_or_default()
            }
            None => all.collect(),
        }
    }
}

/// The list of a widget that was found open and does not name it: the one beside it, or else the page's last.
fn list_of(snapshot: &Snapshot, widget: usize) -> Option<usize> {
    let is_drawn_list = |at: &usize| {
        matches!(snapshot.nodes[*at].role, Role::Listbox | Role::Menu) && snapshot.nodes[*at].field.is_none()
    };
    let mut beside = (widget + 1..snapshot.nodes.len()).take(snapshot.descendants(widget).len() + ADJOINING);
    // Where it holds two, the first is of its chips.
    let inside = snapshot.descendants(widget).rfind(is_drawn_list);
    inside.or_else(|| beside.find(is_drawn_list)).or_else(|| (0..snapshot.nodes.len()).rfind(is_drawn_list))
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

fn is_pressed(node: &Node) -> bool {
    node.clickable || node.role.is_checkable() || matches!(node.role, Role::Link | Role::Button)
}

/// An option's name, or else the texts in it, without the tick of a chosen one.
fn texts_of(snapshot: &Snapshot, at: usize) -> Vec<String> {
    let node = &snapshot.nodes[at];
    let inside =
        snapshot.nodes[snapshot.descendants(at)].iter().filter(|part| part.is_text() || part.role.is_checkable());
    let all = [node].into_iter().chain(inside.take(if node.name.is_empty() { MOST_TEXTS } else { 0 }));
    let texts = all.map(|part| part.name.trim_matches(TICKS)).filter(|text| !text.is_empty());
    let mut texts: Vec<String> = texts.map(str::to_owned).collect();
    if texts.is_empty() && node.role.is_checkable() {
        texts.extend(node.label.clone());
    }
    texts
}
