//! The vocabulary of roles, and what kind of thing each one is.

/// The roles of WAI-ARIA and its graphics module, and the two that snapshots add. Sorted.
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "WebArea", "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell",
    "checkbox", "code", "columnheader", "combobox", "comment", "complementary", "contentinfo", "definition",
    "deletion", "dialog", "directory", "document", "emphasis", "feed", "figure", "form", "generic",
    "graphics-document", "graphics-object", "graphics-symbol", "grid", "gridcell", "group", "heading", "iframe", "img",
    "insertion", "link", "list", "listbox", "listitem", "log", "main", "mark", "marquee", "math", "menu", "menubar",
    "menuitem", "menuitemcheckbox", "menuitemradio", "meter", "navigation", "none", "note", "option", "paragraph",
    "presentation", "progressbar", "radio", "radiogroup", "region", "row", "rowgroup", "rowheader", "scrollbar",
    "search", "searchbox", "separator", "slider", "spinbutton", "status", "strong", "subscript", "suggestion",
    "superscript", "switch", "tab", "table", "tablist", "tabpanel", "term", "textbox", "time", "timer", "toolbar",
    "tooltip", "tree", "treegrid", "treeitem",
];

/// The role of this name, if there is one.
pub(crate) fn known(word: &str) -> Option<&'static str> {
    ROLES.get(ROLES.binary_search(&word).ok()?).copied()
}

/// Whether a person operates elements of this role.
pub fn is_control(role: &str) -> bool {
    is_checkable(role)
        || is_field(role)
        || matches!(role, "button" | "link" | "listbox" | "menuitem" | "option" | "tab" | "treeitem")
}

/// Whether elements of this role are either ticked or not.
pub fn is_checkable(role: &str) -> bool {
    matches!(role, "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio")
}

/// Whether a person enters a value into elements of this role.
pub fn is_field(role: &str) -> bool {
    matches!(role, "textbox" | "searchbox" | "combobox" | "spinbutton" | "slider")
}

/// Whether what follows the colon on a line of this role is its value, and not its text.
pub(crate) fn has_value(role: &str) -> bool {
    is_field(role) || matches!(role, "progressbar" | "meter" | "scrollbar")
}
