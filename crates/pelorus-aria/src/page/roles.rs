//! The role of each element, by WAI-ARIA and the accessibility mappings of HTML and SVG.

use super::{
    dom::Dom,
    facts::{Flag, Item},
};
use crate::{InputKind, Role};

/// The role of each item.
pub(super) fn roles(dom: &Dom) -> Vec<Role> {
    let sectioned = dom.any_around(|at| {
        matches!(dom[at].tag(), "article" | "aside" | "main" | "nav" | "section")
            || matches!(
                explicit(&dom[at]),
                Some(Role::Article | Role::Complementary | Role::Main | Role::Navigation | Role::Region)
            )
    });
    let mut roles = Vec::with_capacity(dom.len());
    for at in 0..dom.len() {
        let item = &dom[at];
        let role = if item.is_text() {
            Role::Text
        } else {
            explicit(item).or_else(|| by_place(dom, at, &roles, sectioned[at])).unwrap_or_else(|| by_tag(item))
        };
        roles.push(role);
    }
    roles
}

/// The first word of the `role` attribute that is a role and may apply.
fn explicit(item: &Item) -> Option<Role> {
    let mut words = item.attribute("role")?.split_ascii_whitespace().map(str::to_ascii_lowercase);
    let role = words.find_map(|word| match &*word {
        "image" => Some(Role::Img),
        "directory" => Some(Role::List),
        "presentation" => Some(Role::None),
        "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => Some(Role::Link),
        "iframe" => None,
        word => Role::of_element(word),
    })?;
    // What takes the focus or has a name can't be mere presentation.
    let matters = item.has("tabindex") || item.has_aria_name() || by_tag(item).is_control();
    (role != Role::None || !matters).then_some(role)
}

/// The roles that depend on where an element stands.
fn by_place(dom: &Dom, at: usize, roles: &[Role], sectioned: bool) -> Option<Role> {
    let item = &dom[at];
    let nearest = |tags: &[&str]| dom.ancestors(at).take(3).find(|above| tags.contains(&dom[*above].tag()));
    let table = || nearest(&["table"]).map(|table| roles[table]);
    Some(match item.tag() {
        "header" if !sectioned => Role::Banner,
        "footer" if !sectioned => Role::ContentInfo,
        "li" if nearest(&["ul", "ol", "menu"]).is_some_and(|list| roles[list] == Role::None) => Role::None,
        "thead" | "tbody" | "tfoot" | "tr" | "th" | "td" if table() == Some(Role::None) => Role::None,
        "td" if matches!(table(), Some(Role::Grid | Role::TreeGrid)) => Role::GridCell,
        "th" => match item.attribute("scope") {
            Some("row" | "rowgroup") => Role::RowHeader,
            Some("col" | "colgroup") => Role::ColumnHeader,
            _ if nearest(&["thead"]).is_some() => Role::ColumnHeader,
            _ if dom.children(dom.parent(at)?).take(8).any(|cell| dom[cell].tag() == "td") => Role::RowHeader,
            _ => Role::ColumnHeader,
        },
        "summary" if dom[dom.parent(at)?].tag() == "details" => Role::Button,
        _ => return None,
    })
}

fn by_tag(item: &Item) -> Role {
    let named = || item.has_aria_name() || item.stated("title").is_some();
    match item.tag() {
        "input" => input(item),
        "textarea" => Role::Textbox,
        _ if item.is(Flag::Editable) => Role::Textbox,
        "a" | "area" if item.has("href") || item.has("xlink:href") => Role::Link,
        "select" if item.has("multiple") || item.attribute("size").and_then(|size| size.parse().ok()) > Some(1) => {
            Role::Listbox
        }
        "select" => Role::Combobox,
        "img" if item.attribute("alt") == Some("") && !named() => Role::None,
        "svg" if named() || item.extra().is_some_and(|extra| extra.title.is_some()) => Role::Img,
        "section" if named() => Role::Region,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
        "ul" | "ol" | "menu" | "dl" => Role::List,
        "li" => Role::ListItem,
        "thead" | "tbody" | "tfoot" => Role::RowGroup,
        "tr" => Role::Row,
        "td" => Role::Cell,
        "address" | "details" | "fieldset" | "hgroup" | "optgroup" => Role::Group,
        "aside" => Role::Complementary,
        "caption" | "figcaption" => Role::Caption,
        "dd" => Role::Definition,
        "dfn" | "dt" => Role::Term,
        "del" | "s" | "strike" => Role::Deletion,
        "ins" => Role::Insertion,
        "em" => Role::Emphasis,
        "sub" => Role::Subscript,
        "sup" => Role::Superscript,
        "hr" => Role::Separator,
        "nav" => Role::Navigation,
        "output" => Role::Status,
        "p" => Role::Paragraph,
        "progress" => Role::ProgressBar,
        "frame" => Role::Iframe,
        tag @ ("article" | "blockquote" | "button" | "code" | "dialog" | "figure" | "form" | "iframe" | "img"
        | "main" | "mark" | "math" | "meter" | "option" | "search" | "strong" | "table" | "time") => {
            Role::of_element(tag).unwrap_or(Role::Generic)
        }
        _ => Role::Generic,
    }
}

fn input(item: &Item) -> Role {
    match item.kind() {
        Some(InputKind::Button | InputKind::Submit | InputKind::Reset | InputKind::Image | InputKind::File) => {
            Role::Button
        }
        Some(InputKind::Checkbox) if item.has("switch") => Role::Switch,
        Some(InputKind::Checkbox) => Role::Checkbox,
        Some(InputKind::Radio) => Role::Radio,
        Some(InputKind::Range) => Role::Slider,
        Some(InputKind::Number) => Role::SpinButton,
        Some(InputKind::Hidden) => Role::Generic,
        Some(InputKind::Text | InputKind::Search | InputKind::Email | InputKind::Tel | InputKind::Url)
            if item.has("list") =>
        {
            Role::Combobox
        }
        Some(InputKind::Search) => Role::Searchbox,
        _ => Role::Textbox,
    }
}
