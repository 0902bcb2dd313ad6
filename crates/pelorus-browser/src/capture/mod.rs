//! Reads a tab into a snapshot: one walk in each document gathers facts, and `pelorus-aria` makes the tree.

mod closed_roots;
mod reader;
mod request;

pub(crate) use reader::Capture;
pub(crate) use request::raw_facts;

/// Runs in the isolated world of every document. Its files share one scope.
pub(crate) const WORLD_SCRIPT: &str = concat!(
    "(() => {\n",
    include_str!("natives.js"),
    include_str!("hooks.js"),
    include_str!("styles.js"),
    include_str!("counters.js"),
    include_str!("selection.js"),
    include_str!("masks.js"),
    include_str!("controls.js"),
    include_str!("details.js"),
    include_str!("item.js"),
    include_str!("boxes.js"),
    include_str!("hosts.js"),
    include_str!("walk.js"),
    include_str!("report.js"),
    "})()",
);

/// Runs in the page's own world, before its scripts.
pub(crate) const PAGE_SCRIPT: &str = include_str!("page-hooks.js");
