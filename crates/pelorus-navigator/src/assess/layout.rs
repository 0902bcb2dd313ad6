//! How much a page holds, and where.

use std::ops::Range;

use pelorus_aria::{Node, Role, Snapshot};

// Amounts of text, in bytes.
const NEXT_TO_NOTHING: usize = 25;
pub(crate) const A_SENTENCE: usize = 80;
pub(crate) const A_FEW_LINES: usize = 200;
pub(crate) const A_SIDE_PANEL: usize = 500;
const A_PAGE_OF_TERMS: usize = 1500;

/// Whether a page looks as if it has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoadState {
    /// Nothing at all.
    Empty,
    /// A spinner or the like, and little else.
    Busy,
    /// A header, navigation and the like, around no content.
    FrameOnly,
    /// A phrase that may be all there is, or may stand in for what is coming.
    Sparse,
    Full,
}

impl LoadState {
    pub fn of(snapshot: &Snapshot) -> Self {
        let has_heading = || content(snapshot).any(|(_, node)| node.role == Role::Heading);
        if snapshot.nodes.iter().all(|node| node.role == Role::Root) {
            Self::Empty
        } else if holds_less_than(snapshot, A_FEW_LINES) && content(snapshot).any(|(_, node)| is_spinner(node)) {
            Self::Busy
        } else if is_frame_only(snapshot) {
            Self::FrameOnly
        } else if holds_less_than(snapshot, if has_heading() { NEXT_TO_NOTHING } else { A_SENTENCE })
            && !asks_something(snapshot)
        {
            Self::Sparse
        } else {
            Self::Full
        }
    }

    /// Whether the page has no content yet.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Empty | Self::Busy | Self::FrameOnly)
    }
}

/// Whether elements of this role frame every page of a site.
fn is_framing(role: Role) -> bool {
    role.is_page_chrome() || matches!(role, Role::Menu | Role::MenuBar)
}

/// The nodes outside the site's framing, with their positions.
pub(crate) fn content(snapshot: &Snapshot) -> impl Iterator<Item = (usize, &Node)> {
    let mut framing_depth = None;
    snapshot.nodes.iter().enumerate().filter(move |(_, node)| {
        framing_depth.take_if(|depth| node.depth <= *depth);
        if framing_depth.is_none() && is_framing(node.role) {
            framing_depth = Some(node.depth);
        }
        framing_depth.is_none() && node.role != Role::Root
    })
}

/// Links weigh half, since sites without landmarks frame their pages with them.
fn weight(node: &Node) -> usize {
    match node.role {
        Role::Option => 0,
        Role::Link => node.name.len() / 2,
        _ => node.name.len(),
    }
}

pub(crate) fn holds_less_than(snapshot: &Snapshot, limit: usize) -> bool {
    holds_less_outside(snapshot, limit, &(0..0))
}

fn holds_less_outside(snapshot: &Snapshot, limit: usize, left_out: &Range<usize>) -> bool {
    let mut total = 0;
    content(snapshot).filter(|(position, _)| !left_out.contains(position)).all(|(_, node)| {
        total += weight(node);
        total < limit
    })
}

fn is_spinner(node: &Node) -> bool {
    let trails_off =
        node.name.ends_with('…') || node.name.ends_with("...") || node.name.eq_ignore_ascii_case("loading");
    // An iframe is busy if it hangs, which says nothing of the page around it.
    (node.states.busy && node.role != Role::Iframe)
        || (node.role == Role::ProgressBar && node.value.is_none())
        || (trails_off && node.reference.is_none())
}

/// Whether there is only the framing of an application, and a link that skips to nothing yet.
fn is_frame_only(snapshot: &Snapshot) -> bool {
    let skips = |node: &Node| node.url.as_ref().is_some_and(|url| url.len() > 1 && url.starts_with('#'));
    let shown =
        || content(snapshot).map(|(_, node)| node).filter(|node| !matches!(node.role, Role::Main | Role::Iframe));
    shown().next().is_some() && shown().all(skips) && snapshot.nodes.iter().any(|node| is_framing(node.role))
}

/// Whether the page's content has a field or a button.
pub(crate) fn asks_something(snapshot: &Snapshot) -> bool {
    content(snapshot).any(|(_, node)| node.reference.is_some() && (node.field.is_some() || node.role == Role::Button))
}

/// Whether the page has no more text than a login page has.
pub(crate) fn is_short(snapshot: &Snapshot) -> bool {
    holds_less_than(snapshot, A_PAGE_OF_TERMS)
}

/// Whether a field in `span` stands on a backdrop that covers the rest of the page.
pub(super) fn is_over_backdrop(snapshot: &Snapshot, span: &Range<usize>) -> bool {
    let mut fields = snapshot.nodes.get(span.clone()).into_iter().flatten().filter_map(|node| node.field.as_ref());
    fields.any(|field| field.over_mask)
}

/// Whether the page is mainly the form at `span`.
pub(super) fn is_mainly(snapshot: &Snapshot, span: &Range<usize>) -> bool {
    let roles: Vec<Role> = snapshot.ancestors(span.start).map(|above| snapshot.nodes[above].role).collect();
    if roles.iter().any(|role| role.is_dialog()) || is_over_backdrop(snapshot, span) {
        return true;
    }
    let headings = || content(snapshot).filter(|(_, node)| node.role == Role::Heading).map(|(position, _)| position);
    let above = headings().take_while(|heading| *heading < span.start).last();
    let below = headings().find(|heading| *heading >= span.end);
    let opens_content = |node: &Node| matches!(node.role, Role::Main | Role::Article) || node.states.level == Some(1);
    let content_start = snapshot.nodes.iter().position(opens_content).or(below);
    let is_in_header = above.is_none() && content_start.is_some_and(|start| start >= span.end);
    if is_in_header || roles.into_iter().any(is_framing) {
        return below.is_none() && holds_less_outside(snapshot, NEXT_TO_NOTHING, span);
    }
    let section = above.unwrap_or(0)..below.unwrap_or(usize::MAX);
    is_short(snapshot) && holds_less_outside(snapshot, A_SIDE_PANEL, &section)
}
