//! What lies over the page, and what that puts out of reach.

use super::{
    dom::Dom,
    facts::{Flag, Overlay},
};
use crate::{Node, Role};

/// Which layer each item of a document is in.
pub(super) struct Layers {
    /// The dialog that stands on a backdrop.
    pub dialog: Option<usize>,
    is_reachable: Vec<bool>,
    floats: Vec<bool>,
}

impl Layers {
    /// Finds the layers, and gives the role of a dialog to a modal panel that has none.
    pub fn new(dom: &Dom, roles: &mut [Role], overlay: Option<&Overlay>) -> Self {
        let panel = overlay.and_then(|overlay| dom.find(overlay.panel));
        let dialog = panel.and_then(|panel| {
            let mut family = (panel..dom.end(panel)).chain(dom.ancestors(panel));
            let stated = family.find(|at| roles[*at].is_dialog() && dom.is_shown(*at));
            stated.or((roles[panel] == Role::Generic).then_some(panel))
        });
        if let Some(dialog) = dialog.filter(|dialog| !roles[*dialog].is_dialog()) {
            roles[dialog] = Role::Dialog;
        }
        let front = overlay.map(|overlay| &overlay.front[..]).unwrap_or_default();
        let is_reachable = dom.any_around(|at| dialog.is_none_or(|it| it == at) || front.contains(&dom[at].id));
        let is_dialog = |at: usize| roles[at].is_dialog() || dom.parent(at).is_some_and(|it| Some(it) == dialog);
        let floats = dom.any_around(|at| dom[at].is(Flag::Floats) && !is_dialog(at) && !roles[at].is_page_chrome());
        Self { dialog, is_reachable, floats }
    }

    /// Notes on the node of the item at `at` which layer it is in.
    pub fn mark(&self, at: usize, node: &mut Node) {
        node.modal |= Some(at) == self.dialog;
        node.is_covered = at > 0 && !self.is_reachable[at];
        node.is_popup = self.floats[at] && !node.is_covered;
    }
}
