//! Whether a page shows its content, or only what stands in for it.

use pelorus_aria::{Node, Role, Snapshot};
use pelorus_core::{Media, Surface};

use crate::assess::{A_FEW_LINES, A_SENTENCE, A_SIDE_PANEL, LoadState, content, holds_less_than};

/// How much a page shows, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Appearance {
    /// Nothing, or a spinner with no words.
    Blank,
    /// A spinner, or the frame of an application, and nothing else.
    Placeholder,
    /// So little that it may be a placeholder, or may be all that the page has.
    Doubtful,
    Content,
}

impl Appearance {
    pub fn of(snapshot: &Snapshot, state: LoadState, surface: &Surface) -> Self {
        if surface.is_file || surface.media == Media::Live {
            return Self::Content;
        }
        if state == LoadState::Empty && surface.media == Media::None {
            return Self::Blank;
        }
        let shown = || content(snapshot).map(|(_, node)| node).filter(|node| says_something(node));
        let is_loading = state == LoadState::Busy || surface.has_spinner;
        let has_picture = surface.media == Media::Large;
        let is_bare_frame = state == LoadState::FrameOnly || (state != LoadState::Empty && !has_content(snapshot));
        let is_only_a_phrase = holds_less_than(snapshot, A_SENTENCE) && shown().all(|node| node.role != Role::Heading);
        // A site without landmarks frames its pages with plain links and a logo.
        let is_only_links = || shown().all(|node| matches!(node.role, Role::Link | Role::Img) || is_separator(node));
        let is_unmarked_frame = || surface.has_empty_slot && is_a_bar_of_links(snapshot);
        // A page may explain at length what it means if its application has not started.
        let is_a_stand_in = || holds_less_than(snapshot, A_SIDE_PANEL) || !shown().any(Node::is_interactive);

        if !has_picture && (is_bare_frame || (is_only_a_phrase && (is_loading || surface.has_vacant_root))) {
            Self::Placeholder
        } else if (surface.has_vacant_root && is_a_stand_in())
            || (!has_picture && is_unmarked_frame())
            || (holds_less_than(snapshot, A_FEW_LINES) && (is_loading || (!has_picture && is_only_links())))
        {
            Self::Doubtful
        } else {
            Self::Content
        }
    }
}

/// Whether there is anything inside the page's frame.
pub(crate) fn has_content(snapshot: &Snapshot) -> bool {
    content(snapshot).any(|(_, node)| says_something(node))
}

/// Whether the content is links and a few controls, with no heading and next to no text.
fn is_a_bar_of_links(snapshot: &Snapshot) -> bool {
    count(snapshot, |role| role == Role::Link) >= 3
        && count(snapshot, |role| matches!(role, Role::Heading | Role::Row)) == 0
        && count(snapshot, Role::is_field) <= 1
        && prose(snapshot) < A_SENTENCE
}

/// How many nodes of the content have such a role.
pub(super) fn count(snapshot: &Snapshot, counts: impl Fn(Role) -> bool) -> usize {
    content(snapshot).filter(|(_, node)| counts(node.role)).count()
}

/// The length of the content's text without its links and controls, which may only frame the page.
pub(super) fn prose(snapshot: &Snapshot) -> usize {
    content(snapshot).filter(|(_, node)| !node.is_interactive()).map(|(_, node)| node.name.len()).sum()
}

/// A container says nothing by itself, even if it is named.
pub(super) fn says_something(node: &Node) -> bool {
    node.is_interactive() || (!node.name.is_empty() && !matches!(node.role, Role::Main | Role::Iframe))
}

fn is_separator(node: &Node) -> bool {
    node.is_text() && !node.name.contains(char::is_alphanumeric)
}
