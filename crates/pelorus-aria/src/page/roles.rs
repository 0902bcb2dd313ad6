//! The role of each element, by WAI-ARIA and the accessibility mappings of HTML and SVG.

use super::{
    dom::Dom,
    facts::{Flag, Item},
};
use crate::role;

/// The role of what has no other.
pub(super) const GENERIC: &str = "generic";
/// The role of an element whose meaning the author took away.
pub(super) const NONE: &str = "none";

/// The role of each item; empty for text.
pub(super) fn roles(dom: &Dom) -> Vec<&'static str> {
    let sectioned = dom.any_around(|at| {
        matches!(dom[at].tag(), "article" | "aside" | "main" | "nav" | "section")
            || matches!(explicit(&dom[at]), Some("article" | "complementary" | "main" | "navigation" | "region"))
    });
    let mut roles = Vec::with_capacity(dom.len());
    for at in 0..dom.len() {
        let item = &dom[at];
        let role = if item.is_text() {
            ""
        } else {
            explicit(item).or_else(|| by_place(dom, at, &roles, sectioned[at])).unwrap_or_else(|| by_tag(item))
        };
        roles.push(role);
    }
    roles
}

/// The first word of the `role` attribute that is a role and may apply.
fn explicit(item: &Item) -> Option<&'static str> {
    let mut words = item.attribute("role")?.split_ascii_whitespace().map(str::to_ascii_lowercase);
    let role = words.find_map(|word| match &*word {
        "image" => Some("img"),
        "directory" => Some("list"),
        "presentation" => Some(NONE),
        "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => Some("link"),
        "iframe" => None,
        word => role::known(word),
    })?;
    // What takes the focus or has a name can't be mere presentation.
    let matters = item.has("tabindex") || item.has_aria_name() || role::is_control(by_tag(item));
    (role != NONE || !matters).then_some(role)
}

/// The roles that depend on where an element stands.
fn by_place(dom: &Dom, at: usize, roles: &[&'static str], sectioned: bool) -> Option<&'static str> {
    let item = &dom[at];
    let nearest = |tags: &[&str]| dom.ancestors(at).take(3).find(|above| tags.contains(&dom[*above].tag()));
    let table = || nearest(&["table"]).map(|table| roles[table]);
    Some(match item.tag() {
        "header" if !sectioned => "banner",
        "footer" if !sectioned => "contentinfo",
        "li" if nearest(&["ul", "ol", "menu"]).is_some_and(|list| roles[list] == NONE) => NONE,
        "thead" | "tbody" | "tfoot" | "tr" | "th" | "td" if table() == Some(NONE) => NONE,
        "td" if matches!(table(), Some("grid" | "treegrid")) => "gridcell",
        "th" => match item.attribute("scope") {
            Some("row" | "rowgroup") => "rowheader",
            Some("col" | "colgroup") => "columnheader",
            _ if nearest(&["thead"]).is_some() => "columnheader",
            _ if dom.children(dom.parent(at)?).take(8).any(|cell| dom[cell].tag() == "td") => "rowheader",
            _ => "columnheader",
        },
        "summary" if dom[dom.parent(at)?].tag() == "details" => "button",
        _ => return None,
    })
}

fn by_tag(item: &Item) -> &'static str {
    let named = || item.has_aria_name() || item.stated("title").is_some();
    match item.tag() {
        "input" => input(item),
        "textarea" => "textbox",
        _ if item.is(Flag::Editable) => "textbox",
        "a" | "area" if item.has("href") || item.has("xlink:href") => "link",
        "select" if item.has("multiple") || item.attribute("size").and_then(|size| size.parse().ok()) > Some(1) => {
            "listbox"
        }
        "select" => "combobox",
        "img" if item.attribute("alt") == Some("") && !named() => NONE,
        "svg" if named() || item.extra().is_some_and(|extra| extra.title.is_some()) => "img",
        "section" if named() => "region",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "ul" | "ol" | "menu" | "dl" => "list",
        "li" => "listitem",
        "thead" | "tbody" | "tfoot" => "rowgroup",
        "tr" => "row",
        "td" => "cell",
        "address" | "details" | "fieldset" | "hgroup" | "optgroup" => "group",
        "aside" => "complementary",
        "caption" | "figcaption" => "caption",
        "dd" => "definition",
        "dfn" | "dt" => "term",
        "del" | "s" | "strike" => "deletion",
        "ins" => "insertion",
        "em" => "emphasis",
        "sub" => "subscript",
        "sup" => "superscript",
        "hr" => "separator",
        "nav" => "navigation",
        "output" => "status",
        "p" => "paragraph",
        "progress" => "progressbar",
        "frame" => "iframe",
        tag @ ("article" | "blockquote" | "button" | "code" | "dialog" | "figure" | "form" | "iframe" | "img"
        | "main" | "mark" | "math" | "meter" | "option" | "search" | "strong" | "table" | "time") => {
            role::known(tag).unwrap_or(GENERIC)
        }
        _ => GENERIC,
    }
}

fn input(item: &Item) -> &'static str {
    match item.kind() {
        "button" | "submit" | "reset" | "image" | "file" => "button",
        "checkbox" if item.has("switch") => "switch",
        "checkbox" => "checkbox",
        "radio" => "radio",
        "range" => "slider",
        "number" => "spinbutton",
        "hidden" => GENERIC,
        "text" | "search" | "email" | "tel" | "url" if item.has("list") => "combobox",
        "search" => "searchbox",
        _ => "textbox",
    }
}

/// Whether elements of this role are named by their content.
pub(super) fn is_named_by_content(role: &str) -> bool {
    role::is_checkable(role)
        || is_cell(role)
        || matches!(
            role,
            "button" | "heading" | "link" | "menuitem" | "option" | "row" | "tab" | "tooltip" | "treeitem"
        )
}

pub(super) fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}
