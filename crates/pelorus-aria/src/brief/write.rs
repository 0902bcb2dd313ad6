//! Turns planned lines into changes, up to a limit of tokens.

use super::{
    entry::{Entry, Form},
    line::{Change, Content, Line, Mark, text_of_label},
};
use crate::{Layout, Node, Role, Toggle, estimate_tokens, text::key};

/// Past this many tokens, prose and links are left out.
const ROOM_FOR_PROSE: usize = 800;
/// Past this many, everything is. A reader who needs more needs a snapshot.
const ROOM: usize = 1800;
/// The characters at which a text is cut on a page that does not fit: on its own line, and in a row like the first.
const LONGEST_TEXT: usize = 400;
const LONGEST_CELL: usize = 48;
const FEW_LINES: usize = 10;
/// The bytes of names on one line.
const NAMES: usize = 320;
/// Texts of at most this many bytes share a line on a page that does not fit.
const SHORT_TEXT: usize = 60;
/// How many options of a native drop-down are listed.
const OPTIONS: usize = 12;

/// The changes that `entries` stand for. `is_tight` says that they are more than fits.
pub(crate) fn write(entries: Vec<Entry>, layout: &Layout<'_>, is_tight: bool) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    // A few long texts are the very result of an action, such as a reply.
    let longest = if is_tight && entries.len() > FEW_LINES { LONGEST_TEXT } else { 5 * LONGEST_TEXT };
    let (mut spent, mut left_out, mut unnamed, mut headings) = (0, 0, 0, Vec::new());
    for Entry { at, parent, mark, form, is_redrawn } in entries {
        let is_heading = matches!(form, Form::Single | Form::Whole) && layout.role(at) == Role::Heading;
        let is_prose =
            matches!(form, Form::Single | Form::Whole) && is_prose(layout, at) && !(is_heading && left_out == 0);
        let is_summary = matches!(form, Form::Names(_)) && layout.role(at).is_page_chrome();
        if spent > ROOM || (spent > ROOM_FOR_PROSE && (is_prose || left_out > ROOM / 30) && !is_summary) {
            left_out += 1;
            if is_heading {
                headings.push(layout.title(at));
            }
            continue;
        }
        while open.pop_if(|above| !parent.is_some_and(|parent| layout.subtree(*above).contains(&parent))).is_some() {}
        let depth = open.len();
        let holds_lines = match form {
            Form::Single => {
                layout.role(at) != Role::Root && !layout.nodes[at].states.scrollable || layout.role(at).is_dialog()
            }
            Form::Names(_) => is_summary,
            _ => mark == Mark::Context,
        };
        open.extend(holds_lines.then_some(at));
        let is_list = matches!(form, Form::Names(_)) && !is_summary;
        let mut change = Change { mark, depth, content: content(layout, at, form, longest), is_redrawn };
        if let (true, Content::Line(line)) = (is_list, &mut change.content) {
            unnamed += std::mem::take(&mut line.more);
        }
        spent += estimate_tokens(&change.to_string());
        if !(is_tight && changes.last_mut().is_some_and(|last| join_texts(last, &change))) {
            changes.push(change);
        }
    }
    if left_out + unnamed > 0 {
        let content = Content::MoreLines { count: left_out + unnamed, headings: Line::of_texts(headings, NAMES) };
        changes.push(Change { mark: Mark::Remark, depth: 0, content, is_redrawn: false });
    }
    changes
}

fn is_prose(layout: &Layout<'_>, position: usize) -> bool {
    let is_control = |at: usize| layout.nodes[at].is_interactive() && layout.role(at) != Role::Link;
    let is_caption = layout.nodes[position].name.len() <= SHORT_TEXT
        && position + 1 < layout.nodes.len()
        && layout.nodes[position].is_text()
        && is_control(position + 1);
    !is_caption && !layout.subtree(position).take(50).any(is_control) && layout.role(position) != Role::Alert
}

fn content(layout: &Layout<'_>, at: usize, form: Form, longest: usize) -> Content {
    let mut line = match form {
        Form::Ready(Content::Changed { was, mut now }) => {
            now.nodes_mut().for_each(|node| shorten(node, LONGEST_TEXT));
            return Content::Changed { was, now };
        }
        Form::Ready(content) => return content,
        Form::Single => Line::single(layout, at),
        Form::Whole => Line::whole(layout, at),
        Form::LikeRow(model) => {
            let (mut line, model) = (Line::whole(layout, at), Line::whole(layout, model));
            let is_alike = |one: &Node, other: &Node| {
                (one.role, &one.name, &one.states, &one.guess) == (other.role, &other.name, &other.states, &other.guess)
            };
            line.cells.retain(|cell| !cell.is_interactive() || !model.cells.iter().any(|other| is_alike(cell, other)));
            for cell in line.cells.iter_mut().filter(|cell| cell.is_text()) {
                cell.name =
                    cell.name.split(" | ").map(|text| key::cut(text, LONGEST_CELL)).collect::<Vec<_>>().join(" | ");
            }
            line
        }
        Form::Names(names) => {
            let node = &layout.nodes[at];
            let room = if node.role.is_page_chrome() { NAMES } else { 2 * NAMES };
            let names: Vec<Node> =
                names.into_iter().map(|at| name_with_state(layout, at)).filter(|it| !it.name.is_empty()).collect();
            let mut line = Line::of_texts(names.iter().map(|it| &it.name), room);
            for (cell, name) in line.cells.iter_mut().zip(names) {
                *cell = Node { name: std::mem::take(&mut cell.name), ..name };
            }
            if node.role.is_page_chrome() {
                line.head = Some(Box::new(Node {
                    role: node.role,
                    name: node.name.clone(),
                    is_covered: node.is_covered,
                    ..Node::default()
                }));
            } else if node.role.is_checkable() {
                line.head = Some(Box::new(Node { role: node.role, ..Node::default() }));
            }
            line
        }
    };
    if layout.nodes[at].is_native_select() && line.cells.len() > OPTIONS {
        line.more = line.cells.drain(OPTIONS..).count();
    }
    line.nodes_mut().for_each(|node| shorten(node, longest));
    Content::Line(line)
}

fn shorten(node: &mut Node, longest: usize) {
    // The reader has just chosen where the focus is.
    node.states.focused = false;
    node.states.level.take_if(|_| node.role == Role::Heading);
    let text = if node.is_text() { Some(&mut node.name) } else { node.value.as_mut() };
    if let Some(text) = text {
        *text = key::cut(text, longest).into_owned();
    }
}

/// The text to call a control by, with a note if it is the current one of its set or takes no input.
fn name_with_state(layout: &Layout<'_>, position: usize) -> Node {
    let node = &layout.nodes[position];
    let title = text_of_label(layout, position).unwrap_or_else(|| node.name.clone());
    let name = match &node.label {
        Some(label) if !title.contains(char::is_alphanumeric) => label.clone(),
        _ => title,
    };
    let states = [
        (node.states.checked == Some(Toggle::On), "checked"),
        (node.states.checked == Some(Toggle::Mixed), "checked=mixed"),
        (node.states.current, "current"),
        (node.states.selected, "selected"),
        (node.states.disabled, "disabled"),
    ];
    let state = states.into_iter().find(|(is_set, _)| *is_set).map(|(_, word)| word).or(node.guess.as_deref());
    Node {
        guess: state.map(str::to_owned),
        clickable: node.is_interactive(),
        is_covered: node.is_covered,
        ..Node::text(name, 0)
    }
}

/// Adds a short text to the line of short texts before it. Returns whether it did.
fn join_texts(last: &mut Change, next: &Change) -> bool {
    let is_short = |node: &Node| node.is_text() && node.name.len() <= SHORT_TEXT && node.id.document != 0;
    let (Content::Line(line), Content::Line(Line { head: Some(text), .. })) = (&mut last.content, &next.content) else {
        return false;
    };
    let fits = (last.mark, last.depth) == (next.mark, next.depth) && line.cells.len() < 8;
    if !(fits && is_short(text) && line.nodes_mut().all(|node| is_short(node))) {
        return false;
    }
    line.cells.splice(..0, line.head.take().map(|head| *head));
    line.cells.push((**text).clone());
    true
}
