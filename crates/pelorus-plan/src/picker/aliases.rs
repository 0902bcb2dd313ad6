//! The names that a control goes by.

use pelorus_aria::{Layout, Role};

use super::vocabulary::{LONGEST_LABEL, words_of};

/// How a control comes by a name, from the surest way to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// Its own name or tooltip.
    Own,
    /// That without the count in "Cart (2)" or "Inbox 19".
    Uncounted,
    /// The caption or the placeholder of a field or a drop-down.
    Caption,
    /// One of the texts of a row that can be clicked.
    Cell,
}

pub(super) struct Name<'a> {
    pub text: &'a str,
    pub words: Vec<String>,
    pub source: Source,
}

impl<'a> Name<'a> {
    pub fn new(text: &'a str, source: Source) -> Self {
        Self { text, words: spelling(text), source }
    }
}

/// The words of a name, or the name itself if it is a symbol such as "+".
pub(super) fn spelling(text: &str) -> Vec<String> {
    let words = words_of(text);
    if words.is_empty() && !text.trim().is_empty() { vec![text.trim().to_owned()] } else { words }
}

pub(super) fn names_of<'a>(layout: &'a Layout<'a>, position: usize) -> Vec<Name<'a>> {
    let (node, title) = (&layout.nodes[position], layout.title(position));
    let is_label = |text: &&str| text.split(' ').count() <= LONGEST_LABEL && !text.ends_with('…');
    let mut names = Vec::new();
    if node.name.is_empty() && node.role.is_field() {
        // A sentence that happens to stand before a field is no name for it.
        names.push((Some(title).filter(is_label).unwrap_or_default(), Source::Own));
    } else if let Some(icon) = node.icon_name() {
        // The text beside an icon does not name it.
        names.extend([(icon, Source::Own), (title, Source::Caption)]);
    } else {
        names.push((title, Source::Own));
        names.extend(node.label.as_deref().filter(|label| *label != title).map(|tooltip| (tooltip, Source::Own)));
    }
    names.extend(node.kind_as_name().map(|kind| (kind, Source::Caption)));
    names.extend(name_of_symbol(layout, position).map(|word| (word, Source::Caption)));
    let uncounted: Vec<_> =
        names.iter().filter_map(|(name, _)| Some((without_count(name)?, Source::Uncounted))).collect();
    names.extend(uncounted);
    if node.role == Role::Combobox && node.name.is_empty() && node.field.is_none() {
        // A drop-down that a page draws reads as the text in it.
        names.extend(node.value.as_deref().map(|value| (value, Source::Own)));
    }
    if node.is_native_select() && node.name.is_empty() {
        names.extend(node.value.as_deref().map(|value| (value, Source::Caption)));
    }
    names.extend(node.placeholder.as_deref().filter(is_label).map(|text| (text, Source::Caption)));
    // A field with no label is named by its placeholder, and known by the caption before it all the same.
    // A saved snapshot does not tell that, but shows the two as a group.
    let is_pair = layout.parent(position).is_some_and(|group| {
        layout.role(group) == Role::Group && group + 2 == position && layout.subtree(group).len() == 3
    });
    let is_format = node.name.to_uppercase().contains("YYYY");
    let is_unlabelled = node.role.is_field() && (node.is_named_by_placeholder || is_pair || is_format);
    if node.name.is_empty() && (node.role == Role::Combobox || node.placeholder.is_some()) {
        names.extend(layout.text_above_field(position).map(|text| (text, Source::Caption)));
    }
    if node.name.is_empty() && node.label.is_none() && (node.role.is_field() || node.role.is_checkable()) {
        names.extend(layout.column_header(position).map(|header| (header, Source::Caption)));
    }
    if is_unlabelled || (!node.role.is_field() && layout.looks_like_drop_down(position)) {
        names.extend(layout.caption(position).map(|text| (text, Source::Caption)));
    }
    // A name on an element with no role is its tooltip, and people go by its text.
    if node.clickable && (node.name.is_empty() || node.role == Role::Generic) {
        let own = |at: &usize| layout.nodes[*at].is_text() || layout.role(*at) == Role::Heading;
        let cells = layout.cells(layout.descendants(position).take(40).filter(own));
        // Cells are words, but a lone text may be a symbol.
        let lone = (layout.descendants(position).len() == 1).then(|| layout.title(position + 1));
        names.extend(cells.into_iter().chain(lone).filter(|cell| *cell != title).map(|cell| (cell, Source::Cell)));
    }
    names.into_iter().map(|(text, source)| Name::new(text, source)).collect()
}

/// What people call a control that shows only a symbol, where that means one thing.
fn name_of_symbol(layout: &Layout<'_>, position: usize) -> Option<&'static str> {
    if layout.nodes[position].label.is_some() {
        return None;
    }
    // In a row or on a chip, a cross removes.
    let is_of_dialog = || layout.ancestors(position).take(2).any(|above| layout.role(above).is_dialog());
    let is_alone =
        || layout.look_alikes(position).iter().all(|at| *at == position || layout.nodes[*at].label.is_some());
    Some(match layout.title(position) {
        "×" | "✕" | "✖" | "x" | "X" if is_of_dialog() && is_alone() => "close",
        "☆" => "star",
        "★" => "unstar",
        "✎" | "✏" | "✏️" => "edit",
        "🗑" | "🗑️" => "delete",
        "⋮" | "⋯" | "…" | "..." => "more",
        "›" => "next",
        "‹" => "previous",
        "⚙" | "⚙️" => "settings",
        _ => return None,
    })
}

pub(super) fn without_count(name: &str) -> Option<&str> {
    let aside = name.rsplit_once(" (").filter(|_| name.ends_with(')'));
    let count = || name.rsplit_once(' ').filter(|(_, count)| count.trim_end_matches('+').parse::<u32>().is_ok());
    aside.or_else(count).map(|(short, _)| short).filter(|short| short.contains(char::is_alphabetic))
}
