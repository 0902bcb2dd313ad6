//! Lays out the described elements of a document among its text, and drops the wrappers that add nothing.

use std::{hash::BuildHasher, mem, ops::Range};

use rustc_hash::FxBuildHasher;

use super::{
    card::Cards,
    dom::Dom,
    element::{Described, Document},
    facts::Flag,
    generated::Generated,
    look_alike, words,
};
use crate::{Node, Role};

/// Text of a cell that is longer than this keeps a line of its own.
const LONGEST_JOINED: usize = 100;

/// A box with this many texts under its heading is a section, and not the header of one.
const FEWEST_IN_SECTION: usize = 6;
/// In lines.
const LARGEST_BOX: usize = 100;

/// A node that has no ref yet.
pub(super) struct Line {
    /// Its item in the document; for text, the block that holds it.
    pub at: usize,
    /// The items that it is made of.
    pub items: Range<usize>,
    /// Boxed, since a line is moved several times.
    pub element: Box<Described>,
    /// The words by which it differs from its look-alikes.
    pub context: String,
    /// See [`Cards::fingerprint`].
    pub fingerprint: u64,
}

/// The lines of a document, the root first.
pub(super) fn outline(document: &mut Document<'_>) -> Vec<Line> {
    let mut described: Vec<_> = (0..document.dom.end(0)).map(|at| document.describe(at)).collect();
    let mut contexts = vec![String::new(); described.len()];
    let mut rows = look_alike::Contexts::default();
    for look_alike::ControlRow { control, row, has_look_alikes } in look_alike::places(&document.dom, &described) {
        let Some(node) = described[control].as_ref().map(|element| &element.node) else { continue };
        contexts[control] = rows.of(&document.dom, row, &node.name);
        let is_mark = !node.name.contains(char::is_alphabetic) || node.name.len() < 3;
        // Links that read alike are mostly words in prose, unless each has an item or a card to itself.
        let stands_apart = node.role != Role::Link
            || (!is_mark && document.dom[row].is(Flag::Block) && document.roles[row] != Role::Paragraph);
        if has_look_alikes && stands_apart && !contexts[control].is_empty() {
            group(document, &mut described, row);
        }
    }
    if document.options.group_fields {
        group_fields(document, &mut described);
    }
    if let Some(root) = described.first_mut() {
        *root = Some(Box::new(Described::plain(document.bare_node(0))));
    }
    let mut builder =
        Builder { document, lines: Vec::with_capacity(described.len() / 2), open: Vec::new(), run: Run::default() };
    builder.lay_out(&mut described);
    let mut lines = builder.finish();
    bound_sections(&document.dom, &mut lines);
    let is_leaf = |at: usize| document.is_target(at) && !document.holds_targets_below(at);
    let cards = Cards::new(&document.dom, &document.roles, is_leaf);
    for line in lines.iter_mut().filter(|line| line.element.wants_ref) {
        line.fingerprint = cards.fingerprint(line.at);
        line.context = mem::take(&mut contexts[line.at]);
    }
    lines
}

/// Ends the section of each minor heading with its box, whose wrapper has no line to show that.
fn bound_sections(dom: &Dom, lines: &mut [Line]) {
    for heading in 0..lines.len() {
        let (Line { at, element, .. }, after) = (&lines[heading], &lines[heading + 1..]);
        if element.node.role != Role::Heading || element.node.states.level.is_none_or(|level| level < 3) {
            continue;
        }
        let within = |above: usize| &after[..after.partition_point(|line| line.items.start < dom.end(above))];
        let is_body = |lines: &&[Line]| {
            lines.iter().filter(|line| line.element.node.is_text()).nth(FEWEST_IN_SECTION - 1).is_some()
        };
        // A frame's lines are yet to come.
        let is_known = |lines: &&[Line]| {
            lines.len() <= LARGEST_BOX && lines.iter().all(|line| line.element.node.role != Role::Iframe)
        };
        let length = dom.ancestors(*at).take(3).map(within).take_while(is_known).find(is_body).map(<[Line]>::len);
        lines[heading].element.node.section_length = length.and_then(|length| length.try_into().ok());
    }
}

/// Gives a wrapper a line, so that what belongs together stays together.
fn group(document: &Document<'_>, described: &mut [Option<Box<Described>>], at: usize) {
    if described[at].is_none() && !document.dom[at].is(Flag::Outside) && !document.roles[at].is_cell() {
        let role = if document.roles[at] == Role::ListItem { Role::ListItem } else { Role::Group };
        described[at] = Some(Box::new(Described::plain(Node { role, ..document.bare_node(at) })));
    }
}

/// Groups under the nearest wrapper that two fields in a row share.
fn group_fields(document: &Document<'_>, described: &mut [Option<Box<Described>>]) {
    let (dom, roles) = (&document.dom, &document.roles);
    let is_field = |at: &usize| described[*at].is_some() && (roles[*at].is_field() || roles[*at].is_checkable());
    let fields: Vec<_> = (0..described.len()).filter(is_field).collect();
    for [first, second] in fields.array_windows() {
        let shared = dom.ancestors(*second).find(|above| dom.contains(*above, *first));
        if let Some(wrapper) = shared.filter(|wrapper| dom[*wrapper].tag() != "body") {
            group(document, described, wrapper);
        }
    }
}

/// An element whose content is being laid out.
#[derive(Clone, Copy)]
struct Open {
    at: usize,
    /// The nearest block, which text takes its identity from.
    block: usize,
    /// The nearest line, which is that of this element if it has one.
    line: usize,
    preformatted: bool,
}

/// Text that is being gathered into one line.
#[derive(Default)]
struct Run {
    text: String,
    /// The items that its words came from.
    items: Option<Range<usize>>,
    /// Whether a link or other inline element with a line comes just before.
    after_inline: bool,
    /// The cells that began since the last line.
    cells: usize,
}

struct Pending {
    line: Line,
    parent: usize,
    children: usize,
    dropped: bool,
}

struct Builder<'a> {
    document: &'a Document<'a>,
    lines: Vec<Pending>,
    open: Vec<Open>,
    run: Run,
}

impl Builder<'_> {
    fn lay_out(&mut self, described: &mut [Option<Box<Described>>]) {
        let Document { dom, roles, repeated, options, .. } = self.document;
        let mut at = 0;
        while at < described.len() {
            self.close_before(at);
            let item = &dom[at];
            if at > 0
                && (item.is(Flag::Excluded) || options.exclude_roles.iter().any(|role| role == roles[at].as_str()))
            {
                at = dom.end(at);
                continue;
            }
            if !item.is_text() {
                // A name may have claimed an image that comes before its control.
                self.enter(at, described[at].take().filter(|element| element.wants_ref || !repeated[at] || at == 0));
            } else if repeated[at] || !dom.is_shown(at) {
                self.run.text.push(' ');
            } else if item.is(Flag::Generated) {
                let gap = if item.is(Flag::Block) { " " } else { "" };
                self.run.text.extend([gap, &Generated::read(&item.data).shown, gap]);
            } else {
                let line = self.open.last().map(|open| &self.lines[open.line].line.element.node);
                let is_marked = line.is_some_and(|line| line.role == Role::Deletion);
                words::push_as_drawn(&mut self.run.text, item, &item.data, !is_marked);
            }
            if item.is_text() && !repeated[at] && !item.data.trim_ascii().is_empty() {
                self.run.items.get_or_insert(at..at).end = at + 1;
            }
            at += 1;
        }
        self.close_before(at);
    }

    fn enter(&mut self, at: usize, element: Option<Box<Described>>) {
        let item = &self.document.dom[at];
        let is_block = item.is(Flag::Block);
        if is_block || element.is_some() {
            self.flush(!is_block);
        }
        self.run.cells += usize::from(self.document.roles[at].is_cell());
        let around = self.open.last().copied().unwrap_or(Open { at, block: at, line: 0, preformatted: false });
        // Empty cells keep their places before a link too, so that columns line up.
        let is_in_row = self.lines.get(around.line).is_some_and(|row| row.line.element.node.role == Role::Row);
        if element.is_some() && is_in_row && self.run.cells > 1 {
            self.keep_empty_cells(around);
        }
        let line = element.map_or(around.line, |element| self.push(at, at..self.document.dom.end(at), element));
        let preformatted = around.preformatted || item.tag() == "pre";
        self.open.push(Open { at, block: if is_block { at } else { around.block }, line, preformatted });
    }

    fn close_before(&mut self, next: usize) {
        let dom = &self.document.dom;
        while let Some(&Open { at, line, .. }) = self.open.last().filter(|open| dom.end(open.at) <= next) {
            let has_line = self.lines[line].line.at == at;
            if has_line || dom[at].is(Flag::Block) {
                self.flush(false);
                self.run.after_inline = !dom[at].is(Flag::Block);
            }
            self.open.pop();
            if has_line && line > 0 {
                self.settle(line);
            }
        }
    }

    fn push(&mut self, at: usize, items: Range<usize>, element: Box<Described>) -> usize {
        let parent = self.open.last().map_or(0, |open| open.line);
        if let Some(above) = self.lines.get_mut(parent) {
            above.children += 1;
        }
        self.run.cells = 0;
        let line = Line { at, items, element, context: String::new(), fingerprint: 0 };
        self.lines.push(Pending { line, parent, children: 0, dropped: false });
        self.lines.len() - 1
    }

    /// Drops a line that turned out to hold too little to be worth it.
    fn settle(&mut self, line: usize) {
        let Pending { line: Line { element, .. }, parent, children, .. } = &self.lines[line];
        let Described { node, wants_ref, .. } = &**element;
        let fewest = match node.role {
            _ if *wants_ref || !node.name.is_empty() || node.value.is_some() || node.states.busy => 0,
            Role::Iframe | Role::ProgressBar | Role::Dialog | Role::AlertDialog => 0,
            _ if *children == 0 && self.document.options.include_empty => 0,
            Role::ListItem | Role::Group | Role::Figure | Role::Article | Role::Table if !node.states.current => 2,
            _ => 1,
        };
        let (parent, children) = (*parent, *children);
        if children < fewest {
            self.lines[line].dropped = true;
            self.lines[parent].children = self.lines[parent].children + children - 1;
        }
    }

    /// Ends the run of text. `before_inline` says that a link or the like follows on the same line.
    fn flush(&mut self, before_inline: bool) {
        let after_inline = mem::take(&mut self.run.after_inline);
        let items = self.run.items.take().unwrap_or_default();
        let Some(open) = self.open.last().copied().filter(|_| !self.run.text.is_empty()) else { return };
        let mut text = if open.preformatted { self.run.text.trim().to_owned() } else { words::tidy(&self.run.text) };
        self.run.text.clear();
        // Lines of their own already set links apart.
        let is_separator = text.chars().all(|c| " ,.;:|/·•›()[]–—-，。、".contains(c));
        if text.is_empty() || (is_separator && (after_inline || before_inline)) {
            return;
        }
        if after_inline && [". ", ", ", "; "].iter().any(|stop| text.starts_with(stop)) {
            text.drain(..2);
        }
        let parent = &mut self.lines[open.line].line.element.node;
        if parent.role.is_control() && parent.name.contains(&text) {
            parent.name_is_text = true;
            return;
        }
        let in_row = parent.role == Role::Row;
        let mut node = Node { role: Role::Text, ..self.document.bare_node(open.block) };
        node.cells.extend(in_row.then(|| (node.id, FxBuildHasher.hash_one(&text))));
        if in_row && self.join_cells(open.line, &text, &node) {
            return;
        }
        // Empty cells keep their places, so that columns line up.
        node.name = "| ".repeat(self.run.cells.saturating_sub(1)) + &text;
        self.push(open.block, items, Box::new(Described::plain(node)));
    }

    /// Gives the empty cells before the current one a bar each: after the row's text so far, or on a line of their own.
    fn keep_empty_cells(&mut self, row: Open) {
        let empty = mem::replace(&mut self.run.cells, 1) - 1;
        let last = self.lines.last_mut().filter(|last| last.parent == row.line).map(|last| &mut last.line.element.node);
        if let Some(text) = last.filter(|last| last.is_text()) {
            text.name.push_str(&" |".repeat(empty));
        } else {
            let at = self.lines[row.line].line.at;
            let node = Node { role: Role::Text, name: vec!["|"; empty].join(" "), ..self.document.bare_node(at) };
            self.push(at, row.at..row.at, Box::new(Described::plain(node)));
        }
    }

    /// Adds the text of a cell to that of the cells before it.
    fn join_cells(&mut self, row: usize, text: &str, cell: &Node) -> bool {
        let last = self.lines.last_mut().filter(|last| last.parent == row).map(|last| &mut last.line.element.node);
        let Some(last) = last.filter(|last| last.is_text() && (self.run.cells > 0 || text.len() <= LONGEST_JOINED))
        else {
            return false;
        };
        last.name.extend([&" |".repeat(mem::take(&mut self.run.cells)), " ", text]);
        last.cells.extend(&cell.cells);
        true
    }

    fn finish(self) -> Vec<Line> {
        // The depth that each line's children have.
        let mut inner = Vec::with_capacity(self.lines.len());
        let place = |Pending { mut line, parent, dropped, .. }| {
            let depth = inner.get(parent).copied().unwrap_or(0);
            inner.push(depth + u32::from(!dropped));
            line.element.node.depth = depth;
            (!dropped).then_some(line)
        };
        self.lines.into_iter().filter_map(place).collect()
    }
}
