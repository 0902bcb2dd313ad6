//! The scripts, linked into one for each world.

use std::hash::{BuildHasher, RandomState};

use super::linker::{Module, link};

macro_rules! modules {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../scripts/", $path)))),*] };
}

const MODULES: &[Module] = modules![
    "generated/flags.js",
    "isolated/actions/aim.js",
    "isolated/actions/drops.js",
    "isolated/actions/forms.js",
    "isolated/actions/hit-check.js",
    "isolated/actions/lists.js",
    "isolated/actions/paste.js",
    "isolated/actions/points.js",
    "isolated/actions/scroll.js",
    "isolated/actions/shapes.js",
    "isolated/capture/attributes.js",
    "isolated/capture/backdrop.js",
    "isolated/capture/boxes.js",
    "isolated/capture/controls.js",
    "isolated/capture/counters.js",
    "isolated/capture/details.js",
    "isolated/capture/figures.js",
    "isolated/capture/foreign-sheets.js",
    "isolated/capture/hook-facts.js",
    "isolated/capture/hosts.js",
    "isolated/capture/item.js",
    "isolated/capture/layers.js",
    "isolated/capture/memory.js",
    "isolated/capture/reach.js",
    "isolated/capture/report.js",
    "isolated/capture/restyling.js",
    "isolated/capture/selection.js",
    "isolated/capture/styles.js",
    "isolated/capture/walk.js",
    "isolated/dom/ids.js",
    "isolated/dom/natives.js",
    "isolated/dom/passwords.js",
    "isolated/dom/stale.js",
    "isolated/dom/tree.js",
    "isolated/main.js",
    "isolated/pictures.js",
    "isolated/settle/account.js",
    "isolated/settle/browser-ui.js",
    "isolated/settle/changes.js",
    "isolated/settle/event-loop.js",
    "isolated/settle/settle.js",
    "isolated/settle/work-account.js",
    "isolated/settle/work.js",
    "isolated/storage.js",
    "isolated/survey/contrast.js",
    "isolated/survey/links.js",
    "isolated/survey/sight.js",
    "isolated/survey/surface.js",
    "messages.js",
    "page/element-hooks.js",
    "page/file-hooks.js",
    "page/hooking.js",
    "page/main.js",
    "page/style-hooks.js",
    "page/work-hooks.js",
];

/// The name of the isolated world. It shares the DOM with the page, and none of its globals.
pub(crate) const WORLD: &str = "pelorus";

pub(crate) struct Scripts {
    /// For the isolated world.
    pub isolated: String,
    /// For the page's own world: hooks that report to the isolated one.
    pub page: String,
}

impl Scripts {
    pub fn new() -> Self {
        // The two worlds talk through events, whose names a page can't guess.
        let channel = RandomState::new().hash_one(WORLD);
        let script = |entry| {
            let body = link(MODULES, entry).unwrap_or_else(|error| format!("throw Error({:?})", error.to_string()));
            format!("((CHANNEL) => {{\n'use strict';\n{body}}})('p{channel:x}')")
        };
        Self {
            isolated: format!("if (globalThis.pelorus?.document !== document) {}", script("isolated/main.js")),
            page: script("page/main.js"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scripts_of_both_worlds_link() {
        for entry in ["isolated/main.js", "page/main.js"] {
            assert_eq!(link(MODULES, entry).err(), None);
        }
    }
}
