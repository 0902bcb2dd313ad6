//! A line that is planned and not yet written. A page may have far more of them than are ever shown.

use crate::{Content, Layout, Mark, Role};

/// A planned line.
pub(crate) struct Entry {
    /// The position of its node, or of the node that it comes before.
    pub at: usize,
    /// The position of the node that holds it.
    pub parent: Option<usize>,
    pub mark: Mark,
    pub form: Form,
    /// Whether it reads as before, and is there only for its new refs.
    pub is_redrawn: bool,
}

/// How much of a node a line shows.
pub(crate) enum Form {
    /// The node alone. What it holds has entries of its own.
    Single,
    /// The node with all that it holds.
    Whole,
    /// As `Whole`, with short texts, and without the controls that the row at this position has too.
    LikeRow(usize),
    /// Only the names of the nodes at these positions.
    Names(Vec<usize>),
    Ready(Content),
}

impl Entry {
    pub fn new(layout: &Layout<'_>, at: usize, mark: Mark, form: Form) -> Self {
        Self { at, parent: layout.parent(at), mark, form, is_redrawn: false }
    }
}

/// Puts open dialogs and menus first, then the main content from the address's anchor on, and bars and footers last.
pub(crate) fn sort_by_importance(entries: &mut [Entry], layout: &Layout<'_>, anchor: Option<usize>) {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Zone {
        Root,
        Popup,
        Main,
        Other,
        BeforeAnchor,
        Chrome,
    }
    let has_open_control = layout.nodes.iter().any(|node| node.states.expanded == Some(true));
    let is_diff = entries.first().is_some_and(|entry| entry.mark != Mark::Listed);
    let mut zones: Vec<Zone> = Vec::with_capacity(layout.nodes.len());
    for (at, node) in layout.nodes.iter().enumerate() {
        let around = layout.parent(at).map_or(Zone::Other, |parent| zones[parent]);
        let is_menu = matches!(node.role, Role::Menu | Role::Listbox)
            && node.field.is_none()
            && node.states.expanded != Some(false);
        zones.push(match around {
            _ if node.role.is_dialog()
                || (is_diff && node.is_popup)
                || (is_menu && (is_diff || has_open_control) && around != Zone::Chrome) =>
            {
                Zone::Popup
            }
            Zone::Other if node.role == Role::Main => Zone::Main,
            Zone::Other | Zone::Main
                if node.role.is_page_chrome() && !(around == Zone::Main && node.role == Role::Banner) =>
            {
                Zone::Chrome
            }
            around => around,
        });
    }
    entries.sort_by_key(|entry| {
        let subject = if entry.mark == Mark::Removed { entry.parent.unwrap_or(0) } else { entry.at };
        let zone = match zones.get(subject).copied().unwrap_or(Zone::Other) {
            _ if entry.mark != Mark::Removed && layout.role(subject) == Role::Root => Zone::Root,
            Zone::Main | Zone::Other if anchor.is_some_and(|anchor| entry.at < anchor) => Zone::BeforeAnchor,
            zone => zone,
        };
        (zone, entry.at, entry.mark != Mark::Removed)
    });
}
