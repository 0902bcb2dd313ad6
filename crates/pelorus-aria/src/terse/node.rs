//! One node in the terse form.

use super::pieces::{LONGEST_CELL, LONGEST_TEXT, Pieces, plain};
use crate::{Node, Role, Toggle, text::key};

pub(super) struct NodeWriter<'a> {
    pub node: &'a Node,
    /// Empty if it is not to show.
    pub reference: &'a str,
    pub value: &'a str,
    pub is_drop_down: bool,
}

impl NodeWriter<'_> {
    pub fn add_to(&self, pieces: &mut Pieces) {
        let (node, name) = (self.node, self.name());
        if node.is_text() {
            pieces.add_text(&node.name);
            pieces.text += &states(node);
            // Neither a link, nor a toast, nor the initials of an avatar are a caption.
            pieces.caption.take_if(|_| node.clickable || node.is_popup || !node.name.contains(char::is_lowercase));
        } else if node.bounds.is_some() && node.role != Role::Iframe {
            pieces.add_control("", &key::write(node, &node.name, LONGEST_CELL, true));
        } else if let Some(toggle) = node.states.checked.filter(|_| node.role.is_checkable()) {
            self.add_box(pieces, &name, toggle);
        } else if node.role.is_field() {
            self.add_field(pieces, &name);
        } else if self.is_drop_down {
            self.add_drop_down(pieces, &name);
        } else if node.is_interactive()
            && !node.role.is_dialog()
            && (node.role.is_control() || node.clickable || !name.is_empty())
        {
            pieces.add_control("", &format!("[{}]{}", words([&name, self.value, self.reference]), states(node)));
        } else if node.role.is_dialog() || node.role.is_page_chrome() || node.role == Role::Alert {
            pieces.add_control(&words([&format!("{}:", node.role_name()), &name]), "");
        } else {
            pieces.add_text(&words([&node.name, node.value.as_deref().unwrap_or_default()]));
            pieces.caption.take_if(|_| node.role == Role::Heading);
        }
    }

    fn name(&self) -> String {
        let node = self.node;
        let label = node.icon_name().or(node.label.as_deref()).or(node.kind_as_name()).unwrap_or_default();
        // One letter tells less of a field than its placeholder does.
        if let Some(placeholder) = node.placeholder.as_deref().filter(|_| node.name.chars().count() == 1) {
            return plain(placeholder, LONGEST_CELL);
        }
        if node.name.contains(char::is_alphanumeric) {
            return plain(&node.name, if node.role.is_control() { LONGEST_TEXT / 2 } else { LONGEST_TEXT });
        }
        // The symbol of a toggle is its state.
        plain(&words([&node.name, label]), LONGEST_CELL)
    }

    fn add_box(&self, pieces: &mut Pieces, name: &str, toggle: Toggle) {
        let mark = match toggle {
            Toggle::On => "[x]",
            Toggle::Off => "[ ]",
            Toggle::Mixed => "[-]",
        };
        pieces.take_caption(|caption| caption == name);
        let name = if pieces.text.split(" | ").any(|cell| cell == name) { "" } else { name };
        pieces.add_control("", &(words([mark, name, self.reference]) + &states(self.node)));
        pieces.ends_with_control = name.is_empty();
    }

    fn add_field(&self, pieces: &mut Pieces, name: &str) {
        let node = self.node;
        let is_unnamed = node.is_named_by_placeholder || name.is_empty();
        let caption = pieces.take_caption(|caption| is_unnamed || caption == name);
        let placeholder = node.placeholder.as_deref().or(node.is_named_by_placeholder.then_some(&node.name));
        // A format such as YYYY-MM-DD helps, and an example does not.
        let format = placeholder.filter(|text| {
            self.value.is_empty() && (caption.is_some() || !is_unnamed) && !text.contains(char::is_lowercase)
        });
        let format = format.map(|text| format!("({})", plain(text, LONGEST_CELL))).unwrap_or_default();
        let value = words([self.value, if self.is_drop_down { "▾" } else { "" }]);
        let reference = if is_unnamed && caption.is_some() { "" } else { self.reference };
        let name = words([caption.as_deref().unwrap_or(name), &format, reference]);
        pieces.add_control(&name, &format!("=[{value}]{}", states(node)));
    }

    /// One that the page draws has its value for a name.
    fn add_drop_down(&self, pieces: &mut Pieces, name: &str) {
        let label = self.node.label.as_deref();
        let caption = pieces.take_caption(|_| true).or_else(|| Some(plain(label?, LONGEST_CELL)));
        let caption = caption.filter(|caption| caption != name).map(|caption| caption + "=").unwrap_or_default();
        let reference = if caption.is_empty() || label.is_some() { self.reference } else { "" };
        pieces.add_control(&caption, &format!("[{}]{}", words([name, reference]), states(self.node)));
    }
}

fn words<const N: usize>(parts: [&str; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Such as `(selected, disabled)`.
pub(super) fn states(node: &Node) -> String {
    let is_told = |word: &&str| !matches!(*word, "active" | "scrollable" | "draggable" | "droppable");
    let mut words: Vec<&str> = key::set_flags(&node.states).into_iter().filter(is_told).collect();
    words.extend((node.states.pressed == Some(Toggle::On)).then_some("pressed"));
    words.extend((node.states.expanded == Some(true)).then_some("expanded"));
    words.extend(node.holds_password().then_some("filled"));
    words.extend(node.guess.as_deref());
    if words.is_empty() { String::new() } else { format!("({})", words.join(", ")) }
}
