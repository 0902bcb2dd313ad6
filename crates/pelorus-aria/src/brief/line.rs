//! The lines of the brief form, and their text.

use std::fmt::{self, Write};

use crate::{
    Layout, Node, Role, Toggle,
    text::{key, needs_escape, scalar},
};

/// The most nodes, controls and bytes of text that share a line. A table's row may have more text.
const MOST_NODES: usize = 48;
const MOST_CONTROLS: usize = 10;
const MOST_BYTES: usize = 500;
/// A control with no name is called by its text if that has at most this many bytes and parts.
const LONGEST_LABEL: usize = 60;
const LABEL_PARTS: usize = 3;
/// The characters at which a name is cut.
const LONGEST_NAME: usize = 200;

/// What happened to the subject of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It is on a page that is shown as it stands.
    Listed,
    /// It did not change, and says where a change is.
    Context,
    /// It came, or is now like this.
    Added,
    /// It went.
    Removed,
    /// It is in another place.
    Moved,
    /// The line is a remark of pelorus.
    Remark,
}

/// One line of a diff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// What happened.
    pub mark: Mark,
    /// How many of the lines above hold it.
    pub depth: usize,
    /// What it happened to.
    pub content: Content,
    /// Whether it reads as before, and is there only for its new refs.
    pub is_redrawn: bool,
}

/// The subject of a [`Change`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Content {
    /// A node, with what shares its line.
    Line(Line),
    /// A node that has another name, value, state or look than it had.
    Changed { was: Box<Node>, now: Line },
    /// A part of the page that reads as before.
    Unchanged(Line),
    /// This many more rows of the kind above are not shown.
    MoreRows(usize),
    /// This many more lines are not shown, among them these headings.
    MoreLines { count: usize, headings: Line },
    /// A line of a diff that was read from a file.
    Recorded(String),
}

/// A node and the nodes that share its line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The node that holds the cells, unless they only stand side by side.
    pub head: Option<Box<Node>>,
    /// Texts and controls, in page order.
    pub cells: Vec<Node>,
    /// How many more cells are not shown.
    pub more: usize,
}

/// Whether a node and all below it read well on one line.
pub(crate) fn takes_one_line(layout: &Layout<'_>, position: usize) -> bool {
    let (node, below) = (&layout.nodes[position], layout.descendants(position));
    if node.is_native_select() || below.is_empty() {
        return true;
    }
    if node.role == Role::Root || node.role.is_dialog() || node.role == Role::Iframe {
        return false;
    }
    let is_piece = node.role.is_control() && node.role != Role::Listbox
        || node.role.is_cell()
        || matches!(
            node.role,
            Role::Generic
                | Role::Group
                | Role::Row
                | Role::ListItem
                | Role::Article
                | Role::Heading
                | Role::Alert
                | Role::Status
        );
    let mut parts = Vec::new();
    for at in layout.outside_selects(below) {
        let role = layout.role(at);
        let is_structure =
            role.is_dialog() || matches!(role, Role::Row | Role::ListItem | Role::TreeItem | Role::Iframe);
        if is_structure || parts.len() == MOST_NODES || (layout.is_item(at) && !layout.is_item(position)) {
            return false;
        }
        parts.push(&layout.nodes[at]);
    }
    let controls = parts.iter().filter(|part| part.is_interactive()).count();
    let fields = parts.iter().filter(|part| part.role.is_field()).count();
    let bytes: usize = parts.iter().map(|part| part.name.len()).sum();
    match parts[..] {
        [only] if only.is_text() => true,
        _ if node.role == Role::Row => true,
        _ => is_piece && controls <= MOST_CONTROLS && bytes <= MOST_BYTES && (fields <= 1 || layout.is_item(position)),
    }
}

/// Whether a container tells a reader nothing that the lines in it don't.
pub(crate) fn is_silent(node: &Node) -> bool {
    let is_plain = matches!(node.role, Role::Main | Role::Table | Role::Generic | Role::RowGroup | Role::List);
    is_plain && node.name.is_empty() && !node.is_interactive() && !node.states.busy
}

/// Whether the node is a text that the label of the next one says again.
pub(crate) fn repeats_label(layout: &Layout<'_>, position: usize) -> bool {
    let node = &layout.nodes[position];
    let next = layout.nodes.get(position + 1).filter(|next| next.depth == node.depth);
    node.is_text() && next.is_some_and(|next| next.label.as_ref() == Some(&node.name))
}

/// The text of a control that has no name and holds only a few words, such as an icon, a word and a count.
pub(crate) fn text_of_label(layout: &Layout<'_>, position: usize) -> Option<String> {
    let (node, below) = (&layout.nodes[position], &layout.nodes[layout.descendants(position)]);
    let is_label = node.role == Role::Generic
        && node.name.is_empty()
        && node.clickable
        && (1..=LABEL_PARTS).contains(&below.len())
        && below.iter().all(Node::is_text)
        && below.iter().map(|text| text.name.len()).sum::<usize>() <= LONGEST_LABEL;
    is_label.then(|| below.iter().map(|text| &*text.name).collect::<Vec<_>>().join(" "))
}

impl Line {
    /// The node alone.
    pub(crate) fn single(layout: &Layout<'_>, position: usize) -> Self {
        Self { head: Some(Box::new(labelled(layout, position))), ..Self::default() }
    }

    /// The node with all below it.
    pub(crate) fn whole(layout: &Layout<'_>, position: usize) -> Self {
        let mut line = Self::single(layout, position);
        if layout.nodes[position].is_native_select() {
            line.cells.extend(layout.descendants(position).map(|at| Node::text(&layout.nodes[at].name, 0)));
        } else if text_of_label(layout, position).is_none() {
            let mut next = 0;
            for at in layout.outside_selects(layout.descendants(position)) {
                let node = &layout.nodes[at];
                let is_wrapper =
                    node.name.is_empty() && node.value.is_none() && !node.is_interactive() && !node.states.busy;
                // A heading that is all one link would say the same twice.
                let is_echo =
                    !node.is_interactive() && layout.descendants(at).any(|child| layout.nodes[child].name == node.name);
                let is_icon = node.is_text()
                    && !node.name.contains(char::is_alphanumeric)
                    && layout
                        .parent(at)
                        .is_some_and(|it| layout.role(it).is_control() && !layout.nodes[it].name.is_empty());
                let follows_its_box =
                    node.is_text() && line.cells.last().is_some_and(|last| last.label.as_ref() == Some(&node.name));
                if at < next
                    || follows_its_box
                    || is_echo
                    || is_icon
                    || repeats_label(layout, at)
                    || (is_wrapper && (node.role != Role::ColumnHeader || !layout.descendants(at).is_empty()))
                {
                    continue;
                }
                if text_of_label(layout, at).is_some() {
                    next = layout.subtree(at).end;
                }
                let is_text = node.role.is_cell() && !node.is_interactive();
                line.cells.push(if is_text { Node::text(&node.name, 0) } else { labelled(layout, at) });
            }
        }
        line
    }

    /// Texts side by side, as many as fit in about `room` bytes.
    pub(crate) fn of_texts<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, mut room: usize) -> Self {
        let mut line = Self::default();
        for text in texts {
            let text = text.as_ref();
            if room == 0 || (text.len() > room + LONGEST_LABEL / 3 && !line.cells.is_empty()) {
                (room, line.more) = (0, line.more + 1);
            } else if !text.is_empty() {
                line.cells.push(Node::text(key::cut(text, room.max(LONGEST_LABEL / 2)), 0));
                room = room.saturating_sub(text.len() + 3);
            }
        }
        line
    }

    /// The head, and then the cells.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.head.as_deref().into_iter().chain(&self.cells)
    }

    pub(crate) fn nodes_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.head.iter_mut().map(|head| &mut **head).chain(&mut self.cells)
    }
}

/// The node, named by its text if it is a label.
fn labelled(layout: &Layout<'_>, position: usize) -> Node {
    let node = layout.nodes[position].clone();
    Node { name: text_of_label(layout, position).unwrap_or(node.name), ..node }
}

fn write_text(out: &mut String, text: &str) {
    // Page text must not pass for a node, or steer a terminal.
    if text.contains("ref=") || text.contains(needs_escape) || text.starts_with('"') || key::looks_like_one(text) {
        scalar::write_quoted(out, text);
    } else {
        out.push_str(text);
    }
}

fn write_node(out: &mut String, node: &Node) {
    if node.is_text() {
        write_text(out, &node.name);
        return out.extend(node.guess.iter().flat_map(|state| [" [", state, "]"]));
    }
    let key = key::write(node, &node.name, LONGEST_NAME, true);
    // That an element has no role is not worth a word.
    out.push_str(key.strip_prefix("generic ").unwrap_or(&key));
    if let Some(value) = &node.value {
        out.push_str(": ");
        write_text(out, value);
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        let is_wrapper = |head: &Node| {
            matches!(head.role, Role::Group | Role::ListItem | Role::Generic | Role::Row)
                && key::write(head, &head.name, LONGEST_NAME, true) == head.role.as_str()
        };
        let head = self.head.as_deref().filter(|head| self.cells.is_empty() || !is_wrapper(head));
        if let Some(head) = head {
            write_node(&mut out, head);
            if !self.cells.is_empty() {
                out.push_str(if head.is_native_select() { " | options: " } else { ": " });
            }
        }
        for (index, cell) in self.cells.iter().enumerate() {
            out.push_str(if index > 0 { " | " } else { "" });
            write_node(&mut out, cell);
        }
        if self.more > 0 {
            write!(out, " | {} more", self.more)?;
        }
        f.write_str(&out)
    }
}

impl Content {
    /// What is no longer true of a node that has changed.
    pub(crate) fn differences(&self) -> Vec<String> {
        match self {
            Self::Changed { was, now: Line { head: Some(now), .. } } => differences(was, now),
            _ => Vec::new(),
        }
    }
}

/// What is no longer true of a node, where its new line does not show that.
fn differences(was: &Node, now: &Node) -> Vec<String> {
    let quoted = |text: &str| {
        let mut out = String::new();
        scalar::write_quoted(&mut out, &key::cut(text, LONGEST_LABEL));
        out
    };
    let mut notes = Vec::new();
    if was.name != now.name {
        let cells: Vec<&str> = now.name.split(" | ").collect();
        let gone: Vec<&str> = was.name.split(" | ").filter(|cell| !cells.contains(cell)).collect();
        notes.extend((!gone.concat().is_empty()).then(|| format!("was {}", quoted(&gone.join(" | ")))));
    }
    if (was.value.is_some() && now.value.is_none()) || (was.holds_password() && !now.holds_password()) {
        notes.push("now empty".to_owned());
    }
    let states = |node: &Node| {
        let toggles = [("checked", node.states.checked), ("pressed", node.states.pressed)];
        let on =
            toggles.into_iter().filter(|(_, toggle)| toggle.is_some_and(|it| it != Toggle::Off)).map(|(word, _)| word);
        let flags = key::set_flags(&node.states).into_iter().filter(|word| !matches!(*word, "active" | "scrollable"));
        let guessed = node.guess.iter().flat_map(|guess| guess.split(','));
        on.chain(flags).chain(guessed).map(str::to_owned).collect::<Vec<_>>()
    };
    let (before, after) = (states(was), states(now));
    notes.extend(before.iter().filter(|word| !after.contains(word)).map(|word| format!("no longer {word}")));
    if notes.is_empty() && before == after && was.value == now.value && was.states.expanded == now.states.expanded {
        notes.extend(
            now.look.difference(&was.look).map(|text| key::cut(&text, 2 * LONGEST_LABEL).replace(needs_escape, " ")),
        );
    }
    notes
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match self.mark {
            Mark::Context => ' ',
            Mark::Added => '+',
            Mark::Listed | Mark::Removed => '-',
            Mark::Moved => '~',
            Mark::Remark => '#',
        };
        let indent = "  ".repeat(self.depth);
        match (&self.content, self.mark) {
            (Content::Recorded(text), _) => return f.write_str(text),
            (_, Mark::Listed) => write!(f, "{indent}{mark} ")?,
            _ => write!(f, "{mark} {indent}")?,
        }
        match &self.content {
            Content::Line(line) => write!(f, "{line}"),
            Content::Changed { now, .. } => {
                let notes = self.content.differences();
                if notes.is_empty() { write!(f, "{now}") } else { write!(f, "{now} ({})", notes.join(", ")) }
            }
            Content::Unchanged(line) => write!(f, "as before: {line}"),
            Content::MoreRows(count) => write!(f, "{count} more rows: use `find` or `read`"),
            Content::MoreLines { count, headings } => {
                write!(f, "{count} more lines: use `find`, `read` or `snapshot`")?;
                if headings.cells.is_empty() { Ok(()) } else { write!(f, ". Headings: {headings}") }
            }
            Content::Recorded(_) => Ok(()),
        }
    }
}
