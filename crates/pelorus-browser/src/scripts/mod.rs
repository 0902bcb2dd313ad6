//! The scripts that run in every document, ahead of the page's own.

use std::hash::{BuildHasher, RandomState};

use crate::capture;

/// The name of the isolated world. It shares the DOM with the page, and none of its globals.
pub(crate) const WORLD: &str = "pelorus";

const ISOLATED: [&str; 11] = [
    include_str!("world.js"),
    include_str!("work.js"),
    include_str!("changes.js"),
    include_str!("settle.js"),
    include_str!("aim.js"),
    include_str!("guard.js"),
    include_str!("forms.js"),
    include_str!("lists.js"),
    include_str!("view.js"),
    include_str!("storage.js"),
    capture::WORLD_SCRIPT,
];

pub(crate) struct Scripts {
    /// For the isolated world.
    pub isolated: String,
    /// For the page's own world: hooks that report to the isolated one.
    pub page: String,
}

impl Scripts {
    pub fn new() -> Self {
        // The two worlds talk through events, whose name a page can't guess.
        let channel = format!("\"p{:x}\"", RandomState::new().hash_one(WORLD));
        let [kit, work_hooks, capture_hooks] =
            [include_str!("hook-kit.js"), include_str!("hooks.js"), capture::PAGE_SCRIPT]
                .map(|function| function.trim_end().trim_end_matches(';'));
        Self {
            isolated: format!(
                "if (globalThis.pelorus?.document !== document) (() => {{\n'use strict';\n\
                 globalThis.pelorus = {{ channel: {channel}, document }};\n{}\n}})()",
                ISOLATED.join(";\n")
            ),
            page: format!(
                "'use strict'; {{ const kit = ({kit})({channel});\n\
                 if (kit) ({work_hooks})(kit), ({capture_hooks})(kit) }}"
            ),
        }
    }
}
