//! The text that a person sees in a document, with the punctuation and the layout that its nodes leave out.

use std::{borrow::Cow, ops::Range};

use rustc_hash::FxHashSet;

use super::{dom::Dom, facts::Flag, generated::Generated, words};
use crate::{Block, BlockKind, InputKind, Role, shown_text::SEAM};

/// A row of more items than this lays out a page, and holds no data.
const LARGEST_ROW: usize = 600;

/// What an item itself shows, if anything.
fn shown(dom: &Dom, at: usize) -> Option<Cow<'_, str>> {
    let item = &dom[at];
    if !dom.is_shown(at) || dom.styled(at).is(Flag::Outside) {
        return None;
    }
    match (item.tag(), item.kind()) {
        ("", _) if item.is(Flag::Generated) => Some(Generated::read(&item.data).shown.into()),
        ("", _) => Some(item.data.as_str().into()),
        ("img", _) | (_, Some(InputKind::Image)) => item.stated("alt").map(Cow::from),
        ("input", Some(InputKind::Button | InputKind::Submit | InputKind::Reset)) => {
            item.stated("value").map(Cow::from)
        }
        ("input" | "textarea" | "select", _) => {
            item.value().filter(|value| !value.is_empty()).or(item.stated("placeholder")).map(Cow::from)
        }
        _ => None,
    }
}

/// The position of the next item to read. The options of a closed drop-down show nothing.
fn next(dom: &Dom, roles: &[Role], at: usize) -> usize {
    let is_closed = dom[at].tag() == "select" && roles[at] == Role::Combobox;
    if is_closed || dom[at].is(Flag::Excluded) { dom.end(at) } else { at + 1 }
}

/// All that the document shows, with a line break at each edge of a block.
pub(super) fn visible_text(dom: &Dom, roles: &[Role], unseen: &FxHashSet<u32>) -> String {
    let mut text = String::new();
    let mut block_ends: Vec<usize> = Vec::new();
    let mut at = 0;
    while at < dom.end(0) {
        let mut is_edge = dom[at].is(Flag::Block);
        while block_ends.pop_if(|end| *end <= at).is_some() {
            is_edge = true;
        }
        block_ends.extend(dom[at].is(Flag::Block).then(|| dom.end(at)));
        if is_edge && !text.ends_with('\n') {
            text.push('\n');
        }
        if let Some(own) = shown(dom, at)
            && !unseen.contains(&dom.styled(at).id)
        {
            let touching = text.chars().next_back().zip(own.chars().next());
            if touching.is_some_and(|(last, first)| is_seam(last, first))
                || dom[at].is(Flag::Raised)
                || dom[at].is(Flag::Apart)
            {
                text.push(SEAM);
            }
            let readable = own.chars().filter(|c| !words::is_unreadable(*c));
            if own.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
                text.push_str(&own);
            } else {
                text.extend(readable.map(|c| if c.is_whitespace() || c == SEAM { ' ' } else { c }));
            }
        }
        at = next(dom, roles, at);
    }
    text + "\n"
}

/// Whether two texts that touch are two words all the same. Styles set a count or a second word apart.
fn is_seam(last: char, first: char) -> bool {
    last.is_alphanumeric()
        && first.is_alphanumeric()
        && (last.is_numeric() != first.is_numeric() || (last.is_lowercase() && first.is_uppercase()))
}

/// The paragraphs, headings, list items and table rows of a document.
pub(super) struct Blocks {
    pub list: Vec<Block>,
    /// For each item, the first block that it may be in, and how many blocks have begun once it is read.
    spans: Vec<Range<usize>>,
    /// Whether the last block takes more text.
    is_open: bool,
}

/// An element whose content is being read.
#[derive(Clone, Copy)]
struct Open {
    end: usize,
    is_block: bool,
    kind: BlockKind,
    lists: u8,
}

impl Blocks {
    pub fn read(dom: &Dom, roles: &[Role]) -> Self {
        let mut all = Self { list: Vec::new(), spans: Vec::with_capacity(dom.end(0)), is_open: false };
        let holds_row = dom.any_within(|at| roles[at] == Role::Row);
        let mut open = vec![Open { end: usize::MAX, is_block: true, kind: BlockKind::Paragraph, lists: 0 }];
        let (mut at, mut cells) = (0, 0);
        while at < dom.end(0) {
            while let Some(closed) = open.pop_if(|open| open.end <= at) {
                if closed.is_block {
                    all.end_block(open.last().map(|around| around.kind));
                }
            }
            let Some(&around) = open.last() else { break };
            let (item, role) = (&dom[at], roles[at]);
            let is_data_row =
                role == Role::Row && dom.end(at) - at <= LARGEST_ROW && !dom.children(at).any(|cell| holds_row[cell]);
            let is_block = item.is(Flag::Block) || is_data_row;
            if is_block {
                all.end_block(Some(around.kind));
            }
            let start = all.list.len() - usize::from(all.is_open);
            let kind = match (around.kind, role) {
                (BlockKind::Row | BlockKind::Code, _) => around.kind,
                _ if is_data_row => BlockKind::Row,
                _ if item.tag() == "pre" => BlockKind::Code,
                (_, Role::Heading) => BlockKind::Heading(super::states::level(item, role).unwrap_or(2)),
                (_, Role::ListItem) => BlockKind::Item(around.lists.saturating_sub(1)),
                (_, Role::Blockquote) => BlockKind::Quote,
                (kind, _) => kind,
            };
            if is_data_row {
                cells = 0;
            } else if kind == BlockKind::Row && role.is_cell() {
                all.add(if cells > 0 { "\t" } else { "" }, kind, true);
                cells += 1;
            }
            match piece(dom, at, role) {
                Some(text) if kind == BlockKind::Code => all.add(&text, kind, false),
                Some(text) => {
                    let mut drawn = String::new();
                    words::push_as_drawn(&mut drawn, item, &text.replace(char::is_whitespace, " "), true);
                    all.add(&drawn, kind, false);
                }
                None if item.tag() == "br" && kind == BlockKind::Code => all.add("\n", kind, false),
                None => {}
            }
            let following = next(dom, roles, at);
            all.spans.resize(following, start..all.list.len());
            if !item.is_text() {
                let lists = around.lists.saturating_add(u8::from(role == Role::List));
                open.push(Open { end: dom.end(at), is_block, kind, lists });
            }
            at = following;
        }
        for block in all.list.iter_mut().filter(|block| block.kind != BlockKind::Code) {
            block.text = block.text.split('\t').map(words::tidy).collect::<Vec<_>>().join("\t");
        }
        all
    }

    /// The blocks that these items are in.
    pub fn of(&self, items: Range<usize>) -> Range<usize> {
        let (first, last) = (self.spans.get(items.start), self.spans.get(items.end.saturating_sub(1)));
        first.zip(last).map_or(0..0, |(first, last)| first.start..last.end)
    }

    /// Inside a row or a listing, the edge of an element ends no block.
    fn end_block(&mut self, around: Option<BlockKind>) {
        match (around, self.list.last_mut()) {
            (Some(BlockKind::Row), Some(row)) if self.is_open => row.text.push(' '),
            (Some(BlockKind::Code), Some(code)) if self.is_open => {
                code.text.extend((!code.text.ends_with('\n')).then_some('\n'));
            }
            _ => self.is_open = false,
        }
    }

    fn add(&mut self, text: &str, kind: BlockKind, even_if_blank: bool) {
        if !self.is_open && (even_if_blank || !words::tidy(text).is_empty()) {
            self.list.push(Block { kind, text: String::new() });
            self.is_open = true;
        }
        if let Some(block) = self.list.last_mut().filter(|_| self.is_open) {
            if block
                .text
                .chars()
                .next_back()
                .zip(text.chars().next())
                .is_some_and(|(last, first)| kind != BlockKind::Code && last.is_lowercase() && is_seam(last, first))
            {
                block.text.push(' ');
            }
            match (block.text.strip_suffix(words::STRIKE), text.strip_prefix(words::STRIKE)) {
                (Some(before), Some(after)) if kind != BlockKind::Code => block.text = [before, after].concat(),
                _ => block.text.push_str(text),
            }
        }
    }
}

/// What an item adds to the text. A field's value is in brackets, and an icon is read by its name.
fn piece(dom: &Dom, at: usize, role: Role) -> Option<Cow<'_, str>> {
    let item = &dom[at];
    if item.is_text() || item.is(Flag::Outside) || !dom.is_shown(at) {
        shown(dom, at)
    } else if role.is_checkable() {
        Some(if item.is(Flag::Checked) || item.affirms("aria-checked") { " [x] " } else { " [ ] " }.into())
    } else if item.kind().is_some() && (role.is_field() || role == Role::Listbox) {
        Some(format!(" [{}] ", item.value().unwrap_or_default()).into())
    } else if role == Role::Img {
        let name = ["alt", "aria-label", "title"].into_iter().find_map(|name| item.stated(name));
        name.or_else(|| item.extra()?.title.as_deref()).map(|name| format!(" {name} ").into())
    } else {
        shown(dom, at)
    }
}
