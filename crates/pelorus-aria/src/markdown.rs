//! A page, or a part of it, as Markdown.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    Layout, Node, Role, Snapshot, Wording, brief::takes_one_line, estimate_tokens, needs_escape, pieces,
    terse::short_cells,
};

/// The most bytes on one line, so that a long text can be read part by part.
const LONGEST_LINE: usize = 4000;
/// How many nodes a plain text may head, where no element says how far it reaches.
const MOST_HEADED: usize = 40;

/// A run of text that a page draws as one piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// What sort of piece it is.
    pub kind: BlockKind,
    /// Its text. The cells of a row are set apart by tabs.
    pub text: String,
}

/// The sorts of [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// Any text of no other sort.
    Paragraph,
    /// A heading of this level.
    Heading(u8),
    /// An item of a list that is inside this many others.
    Item(u8),
    /// A quotation.
    Quote,
    /// Text whose line breaks and spaces count.
    Code,
    /// A row of a table or grid.
    Row,
}

/// Which lines of a long text to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Paging {
    /// How many lines to skip.
    pub offset: usize,
    /// Stop before about this many tokens, and say what is left.
    pub max_tokens: usize,
}

impl Default for Paging {
    fn default() -> Self {
        Self { offset: 0, max_tokens: 4000 }
    }
}

impl Snapshot {
    /// The node at `part` as Markdown, with the section that it opens if it is a heading. With no `part`, it is the
    /// open modal dialog, or else the page's main content.
    ///
    /// The snapshot must have been taken [for reading](crate::SnapshotOptions::for_reading).
    pub fn markdown(&self, part: Option<usize>, paging: Paging, wording: Wording) -> String {
        let layout = Layout::new(self);
        let part = part.filter(|part| *part < self.nodes.len()).map(|part| disclosed_by(&layout, part).unwrap_or(part));
        // A text that no selector has matched was named by its words, so its reader knows those already.
        let is_caption = |part: usize| self.nodes[part].is_text() && !self.nodes[part].is_included;
        if let Some(text) = part.filter(|part| !is_caption(*part)).and_then(|part| self.piece_of_block(&layout, part)) {
            return page(&lines(&[Block { kind: BlockKind::Paragraph, text }]), paging);
        }
        let ranges = match part {
            Some(heading) if layout.role(heading) == Role::Heading => vec![layout.section(heading)],
            Some(text) if is_caption(text) => vec![headed_by(&layout, text)],
            Some(part) => vec![layout.subtree(part)],
            None => main_content(&layout),
        };
        let mut blocks: Vec<Block> = ranges.into_iter().flat_map(|range| self.blocks_of(&layout, range)).collect();
        // The options of a list that is open in a cell are what its reader came for.
        let is_open_in_row = |at: usize| self.nodes[at].is_popup && layout.ancestors(at).any(|it| layout.is_item(it));
        if wording == Wording::Terse && !(0..self.nodes.len()).any(is_open_in_row) {
            shorten_rows(&mut blocks, part.is_some());
        }
        page(&lines(&blocks), paging)
    }

    /// What a node says, if it is only a piece of its block, as a cell is of its row or a price of its sentence.
    fn piece_of_block(&self, layout: &Layout<'_>, part: usize) -> Option<String> {
        let (node, subtree) = (&self.nodes[part], layout.subtree(part));
        let shares = |other: &Node| other.depth == node.depth && other.blocks == node.blocks;
        let neighbours = [part.checked_sub(1), Some(subtree.end)].into_iter().flatten();
        let is_piece = node.blocks.len() == 1
            && (node.role.is_cell()
                || layout.parent(part).is_some_and(|parent| layout.role(parent) == Role::Row)
                || neighbours.filter_map(|at| self.nodes.get(at)).any(shares));
        if !is_piece || matches!(node.role, Role::Row | Role::Heading) {
            return None;
        }
        let texts = self.nodes[layout.subtree(part)].iter().map(|node| node.value.as_deref().unwrap_or(&node.name));
        let texts = texts.take(if node.is_native_select() { 1 } else { usize::MAX });
        Some(texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" "))
    }

    /// The blocks of these nodes and those between them, such as labels. A card is one block.
    fn blocks_of(&self, layout: &Layout<'_>, nodes: Range<usize>) -> Vec<Block> {
        let mut blocks = Vec::new();
        // How far each document has been read.
        let mut cursors: FxHashMap<u32, usize> = FxHashMap::default();
        let slice = |range: Range<usize>| self.blocks.get(range).unwrap_or_default();
        let mut at = nodes.start;
        while at < nodes.end {
            let node = &self.nodes[at];
            let own = slice(node.blocks.clone());
            let is_plain = |block: &Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Item(_));
            let is_card = own.len() > 1 && (layout.is_item(at) || node.is_interactive()) && own.iter().all(is_plain);
            let is_whole = layout.descendants(at).is_empty() || (is_card && takes_one_line(layout, at));
            let cursor = cursors.entry(node.id.document).or_insert(node.blocks.start);
            let start = node.blocks.start.max(*cursor);
            blocks.extend_from_slice(slice(*cursor..start));
            *cursor = if is_whole { node.blocks.end.max(start) } else { start };
            if is_whole && is_card {
                let texts = slice(start..*cursor).iter().map(|block| block.text.clone());
                let text =
                    texts.chain(node.guess.iter().map(|guess| format!("[{guess}]"))).collect::<Vec<_>>().join(" | ");
                blocks.push(Block { kind: BlockKind::Item(0), text });
            } else {
                blocks.extend_from_slice(slice(start..*cursor));
                // Of a row of buttons, only the look tells which is chosen.
                let own = blocks.last_mut().filter(|last| is_whole && start < *cursor && last.text == node.name);
                if let Some((own, guess)) = own.zip(node.guess.as_deref()) {
                    own.text.extend([" [", guess, "]"]);
                }
            }
            at = if is_whole { layout.subtree(at).end } else { at + 1 };
        }
        if let Some(first) = self.nodes.get(nodes.start).filter(|_| layout.subtree(nodes.start).end == nodes.end) {
            blocks.extend_from_slice(slice(
                cursors.get(&first.id.document).copied().unwrap_or(usize::MAX)..first.blocks.end,
            ));
        }
        blocks
    }
}

/// Cuts the cells of each list short, and leaves out the icons that all its cards have. Who names a part wants more of it.
fn shorten_rows(blocks: &mut [Block], is_named: bool) {
    let joint = |block: &Block| if block.kind == BlockKind::Row { "\t" } else { " | " };
    let is_row =
        |block: &Block| matches!(block.kind, BlockKind::Row | BlockKind::Item(_)) && block.text.contains(joint(block));
    for rows in blocks.chunk_by_mut(|one, next| is_row(one) && is_row(next)).filter(|rows| rows.len() > 1) {
        let is_common = |cell: &&str| {
            !cell.contains(char::is_alphanumeric)
                && rows.iter().all(|row| row.kind != BlockKind::Row && row.text.split(" | ").any(|it| it == *cell))
        };
        let common: Vec<String> = rows[0].text.split(" | ").filter(is_common).map(str::to_owned).collect();
        let longest = match rows.len() {
            13.. => 30,
            _ if is_named => 160,
            _ => 48,
        };
        for row in rows {
            let cells = row.text.split(joint(row)).filter(|cell| !common.iter().any(|it| it == cell));
            row.text = short_cells(cells, "", longest).join(joint(row));
        }
    }
}

/// A plain text and the siblings after it, up to the next heading.
fn headed_by(layout: &Layout<'_>, text: usize) -> Range<usize> {
    let after = layout.siblings(text).filter(|at| *at >= text);
    let near = after.take_while(|at| *at < text + MOST_HEADED && layout.role(*at) != Role::Heading);
    text..layout.subtree(near.last().unwrap_or(text)).end
}

/// The group that an open disclosure button heads. Who names that button wants to read what it shows.
fn disclosed_by(layout: &Layout<'_>, position: usize) -> Option<usize> {
    let is_open = layout.role(position) == Role::Button && layout.nodes[position].states.expanded == Some(true);
    layout.parent(position).filter(|group| is_open && group + 1 == position && layout.role(*group) == Role::Group)
}

/// The modal dialog if one is open. Otherwise any other dialogs, and `main` or else all but the bars and footers.
fn main_content(layout: &Layout<'_>) -> Vec<Range<usize>> {
    let all = || 0..layout.nodes.len();
    if let Some(modal) = all().rfind(|at| layout.nodes[*at].modal) {
        return vec![layout.subtree(modal)];
    }
    let main = all().find(|at| layout.role(*at) == Role::Main && layout.descendants(*at).len() > 1);
    let mut ranges = Vec::new();
    let (mut start, mut at) = (0, 0);
    while at < layout.nodes.len() {
        let (role, subtree) = (layout.role(at), layout.subtree(at));
        if main.is_some() && (Some(at) == main || role.is_dialog() || role == Role::Alert) {
            ranges.push(subtree.clone());
        } else if main.is_none() && role.is_page_chrome() {
            ranges.push(start..at);
            start = subtree.end;
        } else {
            at += 1;
            continue;
        }
        at = subtree.end;
    }
    ranges.extend(main.is_none().then_some(start..at));
    // A page that is all bars is still worth reading.
    if ranges.iter().all(|range| range.end <= 1 || range.is_empty()) { vec![all()] } else { ranges }
}

fn lines(blocks: &[Block]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut previous = None;
    for Block { kind, text } in blocks.iter().filter(|block| !block.text.trim().is_empty()) {
        let text = text.replace(|c: char| needs_escape(c) && c != '\n' && c != '\t', " ");
        let is_new_table = *kind == BlockKind::Row && previous != Some(BlockKind::Row);
        if previous.is_some() && (is_new_table || (previous == Some(BlockKind::Row) && *kind != BlockKind::Row)) {
            lines.push(String::new());
        }
        let start = lines.len();
        match kind {
            BlockKind::Paragraph => lines.push(text),
            BlockKind::Heading(level) => lines.push(format!("{} {text}", "#".repeat(usize::from(*level).clamp(1, 6)))),
            BlockKind::Item(depth) => lines.push(format!("{}- {text}", "  ".repeat(usize::from(*depth)))),
            BlockKind::Quote => lines.push(format!("> {text}")),
            BlockKind::Code => {
                let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
                let fence = "`".repeat(longest_run.max(2) + 1);
                lines.extend(
                    [&*fence].into_iter().chain(text.trim_matches('\n').lines()).chain([&*fence]).map(str::to_owned),
                );
            }
            BlockKind::Row => {
                let cells: Vec<String> = text.split('\t').map(|cell| cell.replace('|', "\\|")).collect();
                lines.push(format!("| {} |", cells.join(" | ")));
                lines.extend(is_new_table.then(|| format!("|{}", " --- |".repeat(cells.len()))));
            }
        }
        if lines[start..].iter().any(|line| line.len() > LONGEST_LINE) {
            let long = lines.split_off(start);
            lines.extend(long.iter().flat_map(|line| pieces(line, LONGEST_LINE)).map(str::to_owned));
        }
        previous = Some(*kind);
    }
    lines
}

/// The lines that `paging` asks for. The first always fits, so reading part by part gets to the end.
fn page(lines: &[String], paging: Paging) -> String {
    let rest = lines.get(paging.offset..).unwrap_or_default();
    let mut spent = 0;
    let fits = |line: &&String| {
        spent += estimate_tokens(line) + 1;
        spent <= paging.max_tokens
    };
    let count = rest.iter().take_while(fits).count().max(1).min(rest.len());
    let mut text = rest[..count].join("\n");
    if count < rest.len() {
        let (more, offset) = (rest.len() - count, paging.offset + count);
        text.extend([format!(
            "\n[{more} more lines: go on from the offset {offset}, read one heading, or use `find`]"
        )]);
    }
    text
}
