//! Tells a drop-down that has no role by its markup.

use super::dom::Dom;

/// How many items inside a control are looked at.
const REACH: usize = 12;
/// Parts of the classes that libraries and icon sets give a drop-down or its arrow.
const SIGNS: [&str; 10] = [
    "dropdown",
    "drop-down",
    "drop_down",
    "select",
    "caret",
    "chevron-down",
    "arrow-down",
    "angle-down",
    "expand-more",
    "picker",
];
/// Parts of the classes of what is in such a list, or only has a like name.
const OTHERS: [&str; 10] = [
    "item",
    "option",
    "menu",
    "selected",
    "selectable",
    "selection",
    "select-none",
    "select-all",
    "selectall",
    "user-select",
];

/// Whether the control says that it opens a list: by `aria-haspopup`, a class, or an icon of an arrow.
pub(super) fn has_arrow(dom: &Dom, at: usize) -> bool {
    let has_any = |name: &str, parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let parts = || (at..dom.end(at)).take(REACH).map(|part| &dom[part]);
    let names = || parts().flat_map(|part| part.classes().chain(part.attribute("data-icon")));
    let is_option = || dom[at].classes().any(|class| has_any(class, &OTHERS[..2]));
    matches!(dom[at].attribute("aria-haspopup"), Some("true" | "listbox" | "menu"))
        || (dom.end(at) - at <= 2 * REACH
            && names().any(|name| has_any(name, &SIGNS) && !has_any(name, &OTHERS))
            && !is_option())
}
