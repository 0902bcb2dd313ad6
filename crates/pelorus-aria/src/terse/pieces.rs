//! The nodes of one line in the terse form.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::{
    Layout, Line, Node, Ref, Role, Toggle,
    text::{key, needs_escape, scalar},
};

/// The characters at which a cell of a row, and any other text, is cut.
const LONGEST_CELL: usize = 40;
const LONGEST_TEXT: usize = 160;
/// A text of at most this many bytes may be the caption of the field after it.
pub(super) const LONGEST_CAPTION: usize = 40;
/// A native drop-down with more options shows only its value.
const MOST_OPTIONS: usize = 6;

/// Writes the nodes of one page.
pub(crate) struct Writer {
    /// The controls that their names don't tell apart.
    unnamed: FxHashSet<Ref>,
    rows: FxHashSet<Ref>,
    drop_downs: FxHashSet<Ref>,
    longest_value: usize,
    longest_cell: usize,
}

/// A line that is being written.
#[derive(Default)]
pub(super) struct Pieces {
    pub text: String,
    /// Where the last piece starts, if it is a text that could be a caption.
    caption: Option<usize>,
    ends_with_control: bool,
}

impl Writer {
    pub fn new(layout: &Layout<'_>) -> Self {
        let refs = |wanted: &dyn Fn(usize) -> bool| {
            let controls = (0..layout.nodes.len()).filter(|at| layout.nodes[*at].is_interactive());
            controls.filter(|at| wanted(*at)).filter_map(|at| layout.nodes[at].reference).collect()
        };
        let is_unnamed = |at: usize| {
            let rivals = layout.look_alikes(at).iter().filter(|other| !layout.nodes[**other].is_covered);
            layout.title(at).is_empty() || rivals.take(2).count() > 1
        };
        Self {
            unnamed: refs(&is_unnamed),
            rows: refs(&|at| layout.is_item(at) || layout.ancestors(at).any(|above| layout.is_item(above))),
            drop_downs: refs(&|at| layout.looks_like_drop_down(at) || layout.role(at) == Role::Combobox),
            longest_value: LONGEST_TEXT / 2,
            longest_cell: LONGEST_CELL,
        }
    }

    /// For a reader who has asked for these very lines, and needs more of their texts.
    pub fn at_length(self) -> Self {
        Self { longest_value: usize::MAX, longest_cell: 3 * LONGEST_CELL / 2, ..self }
    }

    /// Whether the line is one of a list, and no part of a form.
    pub(super) fn is_row(&self, line: &Line) -> bool {
        let is_item = |head: &Node| {
            matches!(head.role, Role::Row | Role::ListItem | Role::Article | Role::Group)
                || head.reference.is_some_and(|it| self.rows.contains(&it))
        };
        // A caption with its value and its button is a setting, and no row.
        let is_marked = line.head.as_ref().is_some_and(|head| head.role != Role::Group);
        let parts: usize = line.cells.iter().map(|cell| cell.name.split(" | ").count()).sum();
        line.head.as_deref().is_some_and(is_item)
            && parts > if is_marked { 2 } else { 3 }
            && !line.cells.iter().any(|cell| cell.role.is_field())
    }

    /// The line by itself. A row leaves out the controls that the row `above` has too.
    pub fn line(&self, line: &Line, above: Option<&Line>, wanted: &str) -> String {
        let mut pieces = Pieces::default();
        if !self.is_row(line) {
            self.add_line(&mut pieces, line);
            return pieces.text;
        }
        let head = line.head.as_deref();
        let mut has_ref = false;
        if let Some(head) = head {
            has_ref = head.reference.is_some();
            let own = head.reference.map(|it| it.to_string()).unwrap_or_default() + &states(head);
            pieces.text = if own.is_empty() { own } else { own + ": " };
        }
        let start = pieces.text.len();
        let mut cells = Pieces::default();
        let above = above.filter(|above| self.is_row(above)).map_or(&[][..], |above| &above.cells);
        for cell in &line.cells {
            let is_alike = |other: &Node| {
                (other.role, &other.name, &other.label, &other.states, &other.guess)
                    == (cell.role, &cell.name, &cell.label, &cell.states, &cell.guess)
            };
            let is_data = cell.role == Role::Link || cell.role.is_cell() || cell.role == Role::Generic;
            if cell.is_text() {
                cells.add_text(&short_cells(cell.name.split(" | "), wanted, self.longest_cell).join(" | "));
            } else if cell.role == Role::Generic && cell.name.is_empty() && cell.label.is_none() && has_ref {
                continue;
            } else if (is_data && !cell.name.is_empty())
                || cell.states.checked == Some(Toggle::On)
                || !above.iter().any(is_alike)
            {
                self.add_node(&mut cells, cell, !std::mem::replace(&mut has_ref, true));
            }
        }
        pieces.text.insert_str(start, &cells.text);
        pieces.text
    }

    /// Adds a line that is no row.
    pub(super) fn add_line(&self, pieces: &mut Pieces, line: &Line) {
        let select = line.head.as_deref().filter(|head| head.is_native_select());
        let is_bar = line.head.as_ref().is_some_and(|head| head.role.is_page_chrome());
        for node in line.head.as_deref().into_iter().chain(line.cells.iter().filter(|_| select.is_none())) {
            let needs_ref = node.reference.is_some_and(|it| self.unnamed.contains(&it));
            let is_holder = !line.cells.is_empty() && node.name.is_empty() && node.label.is_none();
            match node.reference {
                Some(reference) if is_holder && node.clickable && !node.role.is_control() => {
                    pieces.add_control(&format!("{reference}:"), "");
                }
                // Of a bar, only the words of its controls count.
                None if is_bar && node.is_text() => {
                    let name = node.name.trim_start_matches(|letter: char| !letter.is_alphanumeric());
                    if node.clickable && !name.is_empty() {
                        self.add_node(pieces, &Node { name: name.to_owned(), ..node.clone() }, false);
                    }
                }
                _ if is_holder && !node.role.is_control() && !node.role.is_page_chrome() => {}
                _ => self.add_node(pieces, node, needs_ref),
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
        let label = node.icon_name().or(node.label.as_deref()).unwrap_or_default();
        let name = match &node.name {
            name if name.is_empty() => plain(label, LONGEST_CELL),
            // The symbol of a toggle is its state.
            name if !name.contains(char::is_alphanumeric) => plain(&words([name, label]), LONGEST_CELL),
            name => plain(name, if node.role.is_control() { LONGEST_TEXT / 2 } else { LONGEST_TEXT }),
        };
        let is_drop_down = node.reference.is_some_and(|it| self.drop_downs.contains(&it));
        let value = node.value.as_deref().map(|value| plain(value, self.longest_value));
        if node.is_text() {
            pieces.add_text(&node.name);
            pieces.text += &states(node);
            pieces.caption.take_if(|_| node.clickable || !node.name.contains(char::is_lowercase));
        } else if node.bounds.is_some() && node.role != Role::Iframe {
            pieces.add_control("", &key::write(node, &node.name, LONGEST_CELL, true));
        } else if let Some(toggle) = node.states.checked.filter(|_| node.role.is_checkable()) {
            let mark = match toggle {
                Toggle::On => "x",
                Toggle::Off => " ",
                Toggle::Mixed => "-",
            };
            pieces.take_caption(|caption| caption == name);
            let is_said = !name.is_empty() && pieces.text.split(" | ").any(|cell| cell == name);
            let name = if is_said { String::new() } else { name };
            pieces.add_control("", &(words([&format!("[{mark}]"), &name, &reference]) + &states(node)));
            pieces.ends_with_control = name.is_empty();
        } else if node.role.is_field() {
            let is_unnamed = node.is_named_by_placeholder || name.is_empty();
            let caption = pieces.take_caption(|caption| is_unnamed || caption == name);
            let hint = node.placeholder.as_deref().or(node.is_named_by_placeholder.then_some(&node.name));
            // A placeholder may give the format.
            let hint = hint.filter(|_| value.is_none() && (caption.is_some() || !is_unnamed));
            // An example of what to write is no help.
            let hint = hint.filter(|hint| !hint.contains(char::is_lowercase));
            let hint = hint.map(|hint| format!("({})", plain(hint, LONGEST_CELL))).unwrap_or_default();
            let arrow = if is_drop_down { "▾" } else { "" };
            let value = words([value.as_deref().unwrap_or_default(), arrow]);
            let reference = if is_unnamed && caption.is_some() { "" } else { &reference };
            let name = words([caption.as_deref().unwrap_or(&name), &hint, reference]);
            pieces.add_control(&name, &format!("=[{value}]{}", states(node)));
        } else if is_drop_down {
            let caption = pieces.take_caption(|_| true).or_else(|| Some(plain(node.label.as_deref()?, LONGEST_CELL)));
            let caption = caption.filter(|caption| *caption != name).map(|caption| caption + "=").unwrap_or_default();
            let reference = if caption.is_empty() || node.label.is_some() { &reference } else { "" };
            pieces.add_control(&caption, &format!("[{}]{}", words([&name, reference]), states(node)));
        } else if node.is_interactive() && (node.role.is_control() || node.clickable || !name.is_empty()) {
            let text = words([&name, value.as_deref().unwrap_or_default(), &reference]);
            pieces.add_control("", &format!("[{text}]{}", states(node)));
        } else if node.role.is_dialog() || node.role.is_page_chrome() || node.role == Role::Alert {
            pieces.add_control(&words([&format!("{}:", node.role_name()), &name]), "");
        } else if node.role != Role::Img {
            pieces.add_text(&words([&node.name, node.value.as_deref().unwrap_or_default()]));
            pieces.caption.take_if(|_| node.role == Role::Heading);
        }
    }
}

impl Pieces {
    /// Whether it has no more than the word that opens a dialog or a bar.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() || self.text.strip_suffix(':').is_some_and(|word| Role::of_element(word).is_some())
    }

    fn add_text(&mut self, text: &str) {
        if !text.contains(|letter: char| !matches!(letter, ' ' | '|')) {
            return;
        }
        self.set_apart(false);
        self.caption = (text.len() <= LONGEST_CAPTION).then_some(self.text.len());
        self.text += &plain(text, if text.contains(" | ") { 2 * LONGEST_TEXT } else { LONGEST_TEXT });
    }

    fn add_control(&mut self, name: &str, control: &str) {
        self.set_apart(name.is_empty());
        self.text.extend([name, control]);
        (self.caption, self.ends_with_control) = (None, true);
    }

    fn set_apart(&mut self, is_bracket: bool) {
        if !self.text.is_empty() {
            self.text += if is_bracket || self.ends_with_control { " " } else { " | " };
        }
        self.ends_with_control = false;
    }

    /// Takes back the last piece, if it is a short text that `fits`.
    fn take_caption(&mut self, fits: impl Fn(&str) -> bool) -> Option<String> {
        let start = self.caption.take().filter(|start| fits(&self.text[*start..]))?;
        let caption = self.text.split_off(start);
        self.text.truncate(self.text.trim_end_matches([' ', '|']).len());
        self.ends_with_control = self.text.ends_with([']', ')', ':']);
        Some(caption)
    }
}

/// The cells of a row, each cut short unless that would hide `wanted`.
pub(crate) fn short_cells<'a>(cells: impl Iterator<Item = &'a str>, wanted: &str, longest: usize) -> Vec<String> {
    let short = |cell: &str| match key::cut(cell, longest) {
        cut if cut.to_lowercase().contains(wanted) || !cell.to_lowercase().contains(wanted) => cut.into_owned(),
        _ => cell.to_owned(),
    };
    cells.map(short).collect()
}

/// Page text must not pass for a control, or steer a terminal.
fn plain(text: &str, longest: usize) -> String {
    let text = key::cut(text, longest);
    if !(text.contains(['[', ']']) || text.contains(needs_escape) || text.starts_with('"')) {
        return text.into_owned();
    }
    let mut quoted = String::new();
    scalar::write_quoted(&mut quoted, &text);
    quoted
}

fn words<const N: usize>(parts: [&str; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Such as `(selected, disabled)`.
fn states(node: &Node) -> String {
    let is_told = |word: &&str| !matches!(*word, "active" | "scrollable" | "draggable" | "droppable");
    let mut words: Vec<&str> = key::set_flags(&node.states).into_iter().filter(is_told).collect();
    words.extend((node.states.pressed == Some(Toggle::On)).then_some("pressed"));
    words.extend((node.states.expanded == Some(true)).then_some("expanded"));
    words.extend(node.holds_password().then_some("filled"));
    words.extend(node.guess.as_deref());
    if words.is_empty() { String::new() } else { format!("({})", words.join(", ")) }
}
