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
        let is_bare_frame = state == LoadState::FrameOnly || (state != LoadState::Empty && shown().next().is_none());
        let is_only_a_phrase = holds_less_than(snapshot, A_SENTENCE) && shown().all(|node| node.role != Role::Heading);
        // A site without landmarks frames its pages with plain links and a logo.
        let is_only_links = || shown().all(|node| matches!(node.role, Role::Link | Role::Img) || is_separator(node));

        if !has_picture && (is_bare_frame || (is_only_a_phrase && (is_loading || surface.has_vacant_root))) {
            Self::Placeholder
        } else if (surface.has_vacant_root && holds_less_than(snapshot, A_SIDE_PANEL))
            || (holds_less_than(snapshot, A_FEW_LINES) && (is_loading || (!has_picture && is_only_links())))
        {
            Self::Doubtful
        } else {
            Self::Content
        }
    }
}

/// A container says nothing by itself, even if it is named.
pub(super) fn says_something(node: &Node) -> bool {
    node.is_interactive() || (!node.name.is_empty() && !matches!(node.role, Role::Main | Role::Iframe))
}

fn is_separator(node: &Node) -> bool {
    node.is_text() && !node.name.contains(char::is_alphanumeric)
}
