//! A row, or any other line of the brief form, in the terse form.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{
    node::{NodeWriter, states},
    pieces::{LONGEST_CELL, LONGEST_TEXT, Pieces, plain},
};
use crate::{Layout, Line, Node, Ref, Role, Toggle, text::key};

/// A native drop-down with more options shows only its value.
const MOST_OPTIONS: usize = 6;
/// How many texts tell a row from its neighbours.
const SHORT_ROW: usize = 3;

/// Writes the nodes of one page.
pub(crate) struct Writer<'a> {
    layout: &'a Layout<'a>,
    /// The position of each control. A line has only copies of the nodes.
    controls: FxHashMap<Ref, usize>,
    longest_value: usize,
    longest_cell: usize,
}

impl<'a> Writer<'a> {
    pub fn new(layout: &'a Layout<'a>) -> Self {
        let controls = layout.nodes.iter().enumerate().filter(|(_, node)| node.is_interactive());
        let controls = controls.filter_map(|(at, node)| Some((node.reference?, at))).collect();
        Self { layout, controls, longest_value: LONGEST_TEXT / 2, longest_cell: LONGEST_CELL }
    }

    fn position(&self, control: &Node) -> Option<usize> {
        self.controls.get(&control.reference?).copied()
    }

    /// Whether the node is a control that its name does not tell apart.
    fn needs_ref(&self, node: &Node) -> bool {
        let layout = self.layout;
        self.position(node).is_some_and(|at| {
            let mut rivals = layout.look_alikes(at).iter().filter(|other| !layout.nodes[**other].is_covered);
            layout.nodes[at].is_covered || layout.title(at).is_empty() || rivals.nth(1).is_some()
        })
    }

    /// Whether the node is the button inside a custom element that has said the same.
    fn repeats_wrapper(&self, node: &Node) -> bool {
        let wrapper = self.position(node).and_then(|at| self.layout.parent(at)).map(|at| &self.layout.nodes[at]);
        matches!(node.role, Role::Button | Role::Generic)
            && !node.name.is_empty()
            && wrapper.is_some_and(|it| it.is_interactive() && it.role != Role::Root && it.name == node.name)
    }

    /// For a reader who has asked for these very lines, and needs more of their texts.
    pub fn at_length(self) -> Self {
        Self { longest_value: usize::MAX, longest_cell: 3 * LONGEST_CELL / 2, ..self }
    }

    /// Whether the line is one of a list, and no part of a form.
    pub fn is_row(&self, line: &Line) -> bool {
        let is_item = |head: &Node| {
            matches!(head.role, Role::Row | Role::ListItem | Role::Article | Role::Group)
                || self
                    .position(head)
                    .is_some_and(|at| self.layout.ancestors(at).chain([at]).any(|it| self.layout.is_item(it)))
        };
        // A caption with its value and its button is a setting, and no row.
        let is_marked = line.head.as_ref().is_some_and(|head| head.role != Role::Group);
        let fields = line.cells.iter().filter(|cell| cell.role.is_field()).count();
        let parts: usize = line.cells.iter().map(|cell| cell.name.split(" | ").count()).sum();
        line.head.as_deref().is_some_and(is_item)
            && parts > if is_marked { 2 } else { 3 }
            && fields <= usize::from(line.head.as_ref().is_some_and(|head| head.role == Role::Row))
    }

    /// The line by itself. A row leaves out the controls that the row `above` has too, and keeps the text `wanted` whole.
    pub fn line(&self, line: &Line, above: Option<&Line>, wanted: &str) -> String {
        let mut pieces = Pieces::default();
        let Some(head) = line.head.as_deref().filter(|_| self.is_row(line)) else {
            self.add_line(&mut pieces, line);
            return pieces.text;
        };
        let above = above.filter(|above| self.is_row(above)).map_or(&[][..], |above| &above.cells);
        // One ref is enough to say which row is meant.
        let mut has_ref = head.reference.is_some();
        for (index, cell) in line.cells.iter().enumerate() {
            let is_blank = cell.name.is_empty() && cell.label.is_none();
            if is_blank && !cell.is_interactive() && head.role == Role::Row && index + 1 < line.cells.len() {
                // Else the next cell would move a column.
                pieces.add_control("\"\"", "");
            } else if cell.is_text() {
                pieces.add_text(&short_cells(cell.name.split(" | "), wanted, self.longest_cell).join(" | "));
            } else if !(is_blank && cell.role == Role::Generic && has_ref || repeats(cell, above)) {
                self.add_node(&mut pieces, cell, !has_ref);
                has_ref |= cell.reference.is_some();
            }
        }
        with_head(head.reference, head, &pieces.text)
    }

    /// Adds a line that is no row.
    pub(super) fn add_line(&self, pieces: &mut Pieces, line: &Line) {
        let select = line.head.as_deref().filter(|head| head.is_native_select());
        let is_bar = line.head.as_ref().is_some_and(|head| head.role.is_page_chrome());
        for node in line.head.as_deref().into_iter().chain(line.cells.iter().filter(|_| select.is_none())) {
            let is_holder = !line.cells.is_empty() && node.name.is_empty() && node.label.is_none();
            let is_frame = node.role.is_dialog() || node.role == Role::Form;
            match node.reference {
                Some(reference) if is_holder && node.clickable && !node.role.is_control() && !is_frame => {
                    pieces.add_control(&format!("{reference}:"), "");
                }
                // Of a bar, only the words of its controls count.
                None if is_bar && node.is_text() => {
                    let name = node.name.trim_start_matches(|letter: char| !letter.is_alphanumeric());
                    if node.clickable && !name.is_empty() {
                        self.add_node(pieces, &Node { name: name.to_owned(), ..node.clone() }, false);
                    }
                }
                _ if self.repeats_wrapper(node) => {}
                _ if is_holder && !(node.role.is_control() || node.role.is_page_chrome() || node.modal) => {}
                _ => self.add_node(pieces, node, self.needs_ref(node)),
            }
        }
        if select.is_some() && line.more == 0 && line.cells.len() <= MOST_OPTIONS {
            let options: Vec<_> = line.cells.iter().map(|option| plain(&option.name, LONGEST_CELL)).collect();
            _ = write!(pieces.text, "({})", options.join(", "));
        } else if select.is_none() && line.more > 0 {
            pieces.add_text(&format!("{} more", line.more));
        }
    }

    fn add_node(&self, pieces: &mut Pieces, node: &Node, with_ref: bool) {
        let reference = node.reference.filter(|_| with_ref).map(|it| it.to_string()).unwrap_or_default();
        let is_drop_down = self
            .position(node)
            .is_some_and(|at| self.layout.looks_like_drop_down(at) || self.layout.role(at) == Role::Combobox);
        let value = node.value.as_deref().map(|value| plain(value, self.longest_value)).unwrap_or_default();
        NodeWriter { node, reference: &reference, value: &value, is_drop_down }.add_to(pieces);
    }
}

/// A row by its first texts and those that have `wanted`, with no controls.
pub(crate) fn short_row(row: &Line, wanted: Option<&str>) -> String {
    let cells = row.cells.iter().filter(|cell| !cell.role.is_control() || cell.role == Role::Link);
    let texts = cells.flat_map(|cell| cell.name.split(" | ")).filter(|text| text.contains(char::is_alphanumeric));
    let told = texts
        .enumerate()
        .filter(|(at, text)| *at < SHORT_ROW || wanted.is_some_and(|it| text.to_lowercase().contains(it)));
    let text = plain(
        &short_cells(told.map(|(_, text)| text), wanted.unwrap_or_default(), LONGEST_CELL).join(" | "),
        LONGEST_TEXT,
    ) + " | …";
    let reference = row.nodes().find_map(|node| node.reference);
    row.head.as_deref().map(|head| with_head(reference, head, &text)).unwrap_or(text)
}

/// The text of a row after the ref that stands for it, and its states.
fn with_head(reference: Option<Ref>, head: &Node, text: &str) -> String {
    let own = reference.map(|it| it.to_string()).unwrap_or_default() + &states(head);
    if own.is_empty() { text.to_owned() } else { format!("{own}: {text}") }
}

/// Whether the cell is a control that says nothing of its own row, and that the row `above` has too.
fn repeats(cell: &Node, above: &[Node]) -> bool {
    let is_data =
        cell.value.is_some() || ((cell.role == Role::Link || !cell.role.is_control()) && !cell.name.is_empty());
    let is_alike = |other: &Node| {
        (other.role, &other.name, &other.label, &other.states, &other.guess)
            == (cell.role, &cell.name, &cell.label, &cell.states, &cell.guess)
    };
    !is_data && cell.states.checked != Some(Toggle::On) && above.iter().any(is_alike)
}

/// The cells of a row, each cut short unless that would hide `wanted`.
pub(crate) fn short_cells<'a>(cells: impl Iterator<Item = &'a str>, wanted: &str, longest: usize) -> Vec<String> {
    let short = |cell: &str| match key::cut(cell, longest) {
        cut if cut.to_lowercase().contains(wanted) || !cell.to_lowercase().contains(wanted) => cut.into_owned(),
        _ => cell.to_owned(),
    };
    cells.map(short).collect()
}
