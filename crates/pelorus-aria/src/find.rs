//! The places on a page that hold a text.

use std::{fmt, ops::Range};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{
    BlockKind, Layout, Line, Node, Ref, Role, Snapshot, Wording,
    brief::takes_one_line,
    estimate_tokens,
    terse::{Writer, short_row},
};

/// Past about this many tokens, further places are only counted.
const ROOM: usize = 600;
/// How many bytes of a paragraph are shown on either side of the text.
const AROUND: usize = 160;
/// A text of at most this many bytes may be the caption of what follows it.
const LONGEST_CAPTION: usize = 40;
/// How many lines after a caption may be shown with it.
const MOST_CAPTIONED: usize = 7;
const MOST_ALTERNATIVES: usize = 12;

/// What a search found. It displays as one line for each place, under the section that holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    /// The places, with those in an open dialog first.
    pub places: Vec<FoundPlace>,
    /// How many more there are.
    pub more: usize,
}

/// A row, a control or a paragraph that holds the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FoundPlace {
    /// The nearest heading or named container, and the header of its table.
    pub section: String,
    /// The place in the brief form.
    pub line: String,
    /// The refs on that line.
    pub refs: Vec<Ref>,
}

impl Snapshot {
    /// The places that hold `text`, in any case. If none does, the rows that hold all its words, or else the places
    /// that hold any part of "Paid|Void".
    ///
    /// A sentence that links cut into pieces is found only in a snapshot that was taken
    /// [for reading](crate::SnapshotOptions::for_reading).
    pub fn find(&self, text: &str, wording: Wording) -> Found {
        let mut found = self.find_whole(text, wording);
        let parts = alternatives(text).filter(|_| found.places.is_empty()).unwrap_or_default();
        for Found { places, more } in parts.into_iter().map(|part| self.find_whole(part, wording)) {
            let is_new = |place: &FoundPlace| {
                !found.places.iter().any(|old| old == place || (!old.refs.is_empty() && old.refs == place.refs))
            };
            let places: Vec<_> = places.into_iter().filter(is_new).collect();
            found.places.extend(places);
            found.more += more;
        }
        found
    }

    fn find_whole(&self, text: &str, wording: Wording) -> Found {
        let wanted = fold(text);
        if wanted.is_empty() {
            return Found::default();
        }
        let search = Search { snapshot: self, layout: Layout::new(self), wanted: &wanted };
        let terse = (wording == Wording::Terse).then(|| Writer::new(&search.layout).at_length());
        let units = search.units();
        let texts: Vec<String> = units.iter().map(|unit| search.text_of(unit)).collect();
        let mut hits: Vec<usize> = (0..units.len()).filter(|at| texts[*at].contains(&wanted)).collect();
        if hits.is_empty() {
            let has_all = |at: &usize| wanted.split(' ').all(|word| texts[*at].contains(word));
            hits.extend((0..units.len()).filter(|at| search.layout.is_item(units[*at].start)).filter(has_all));
        }
        let is_in_dialog = |at: usize| search.layout.ancestors(at).any(|above| search.layout.role(above).is_dialog());
        hits.sort_by_key(|hit| (!is_in_dialog(units[*hit].start), !has_whole_words(&texts[*hit], &wanted)));

        let mut found = Found::default();
        let (mut spent, mut first_row, mut told) = (0, None, FxHashSet::default());
        for hit in hits {
            // It stands on the line of its caption.
            if told.contains(&hit) {
                continue;
            }
            // Who asks which rows have a text needs them all, and a few words tell each from the others.
            let is_short = terse.is_some() && spent > ROOM / 3;
            if spent > ROOM || (terse.is_some() && spent > ROOM / 2 && !search.layout.is_item(units[hit].start)) {
                found.more += 1;
                continue;
            }
            let captioned = search.captioned(&units[hit], &units[hit + 1..]);
            told.extend(hit + 1..=hit + captioned.len());
            let line = search.place(&units[hit], captioned);
            let place = FoundPlace {
                section: search.section(units[hit].start),
                line: match &terse {
                    Some(writer) if is_short && writer.is_row(&line) => short_row(&line, Some(&wanted)),
                    Some(writer) => writer.line(&line, first_row.as_ref(), &wanted),
                    None => line.to_string(),
                },
                refs: line.nodes().filter_map(|node| node.reference).collect(),
            };
            first_row = first_row.or(search.layout.is_item(units[hit].start).then_some(line));
            spent += estimate_tokens(&place.line);
            found.places.push(place);
        }
        found
    }
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    layout: Layout<'a>,
    wanted: &'a str,
}

impl Search<'_> {
    /// The page cut into what takes a line each: a row, a paragraph with its links, or a single node.
    fn units(&self) -> Vec<Range<usize>> {
        let layout = &self.layout;
        let mut units: Vec<Range<usize>> = Vec::new();
        let mut at = usize::from(layout.nodes.first().is_some_and(|root| root.role == Role::Root));
        while at < layout.nodes.len() {
            let end = if takes_one_line(layout, at) { layout.subtree(at).end } else { at + 1 };
            match units.last_mut() {
                Some(last) if self.paragraph(at).is_some() && self.paragraph(at) == self.paragraph(last.start) => {
                    last.end = end;
                }
                _ => units.push(at..end),
            }
            at = end;
        }
        units
    }

    /// The block that a text or a link is a part of.
    fn paragraph(&self, position: usize) -> Option<usize> {
        let node = &self.layout.nodes[position];
        let block = self.snapshot.blocks.get(node.blocks.start).filter(|_| node.blocks.len() == 1)?;
        (matches!(node.role, Role::Text | Role::Link) && block.kind != BlockKind::Row).then_some(node.blocks.start)
    }

    /// The text of a unit that is a paragraph of several nodes.
    fn prose(&self, unit: &Range<usize>) -> Option<&str> {
        let is_prose =
            self.layout.subtree(unit.start).end < unit.end && self.layout.nodes[unit.clone()].iter().any(Node::is_text);
        self.paragraph(unit.start).filter(|_| is_prose).map(|block| self.snapshot.blocks[block].text.as_str())
    }

    fn text_of(&self, unit: &Range<usize>) -> String {
        let nodes = self.layout.nodes[unit.clone()].iter();
        let parts = nodes
            .flat_map(|node| [Some(&node.name), node.value.as_ref(), node.label.as_ref(), node.placeholder.as_ref()]);
        let parts = self.prose(unit).into_iter().chain(parts.flatten().map(String::as_str));
        fold(&parts.flat_map(|part| part.split(" | ")).collect::<Vec<_>>().join(" "))
    }

    fn place(&self, unit: &Range<usize>, captioned: &[Range<usize>]) -> Line {
        let mut line = self.line(unit);
        for next in captioned {
            let following = self.line(next);
            let nodes = [line, following]
                .into_iter()
                .flat_map(|line| line.head.map(|head| *head).into_iter().chain(line.cells));
            line = Line { cells: nodes.collect(), ..Line::default() };
        }
        line.nodes_mut().for_each(|node| node.states.focused = false);
        line
    }

    /// What a caption is of: the unit after it, or else the field below its note, with all the choices of a radio group.
    fn captioned<'u>(&self, caption: &Range<usize>, units: &'u [Range<usize>]) -> &'u [Range<usize>] {
        let layout = &self.layout;
        let first = &layout.nodes[caption.start];
        if !(first.role == Role::Heading
            || (caption.len() == 1 && first.is_text() && first.name.len() <= LONGEST_CAPTION))
        {
            return &[];
        }
        let role = |unit: &Range<usize>| layout.role(unit.start);
        let is_plain = |unit: &&Range<usize>| {
            role(unit) != Role::Heading && !layout.is_item(unit.start) && takes_one_line(layout, unit.start)
        };
        let near = &units[..units.iter().take(MOST_CAPTIONED).take_while(is_plain).count()];
        let is_note = |unit: &Range<usize>| role(unit) == Role::Text && layout.nodes[unit.start].name.contains(' ');
        let is_field = |unit: &Range<usize>| role(unit).is_field() || role(unit).is_checkable();
        let notes = usize::from(matches!(near, [note, field, ..] if is_note(note) && is_field(field)));
        let radios = near[notes..].iter().take_while(|unit| role(unit).is_radio()).count();
        &near[..near.len().min(notes + radios.max(1))]
    }

    fn line(&self, unit: &Range<usize>) -> Line {
        let layout = &self.layout;
        let is_wanted = |node: &&Node| fold(&node.name).contains(self.wanted);
        let mut line = if let Some(prose) = self.prose(unit) {
            let links = layout.nodes[unit.clone()].iter().filter(|node| node.role == Role::Link);
            let links = links.filter(|link| is_wanted(link) || unit.len() <= 3);
            Line {
                cells: [Node::text(prose, 0)].into_iter().chain(links.take(3).cloned()).collect(),
                ..Line::default()
            }
        } else if layout.subtree(unit.start).end < unit.end {
            Line { cells: layout.nodes[unit.clone()].iter().filter(is_wanted).cloned().collect(), ..Line::default() }
        } else if takes_one_line(layout, unit.start) {
            Line::whole(layout, unit.start)
        } else {
            Line::single(layout, unit.start)
        };
        if layout.nodes[unit.start].is_native_select() && line.cells.len() > 12 {
            let count = line.cells.len();
            line.cells = line.cells.iter().filter(is_wanted).take(12).cloned().collect();
            line.more = count - line.cells.len();
        }
        let is_row = layout.is_item(unit.start);
        for node in line.nodes_mut() {
            if node.is_text() {
                let around = if is_row && node.cells.is_empty() { AROUND / 4 } else { AROUND };
                node.name = window(&node.name, self.wanted, around);
            }
            node.value = node.value.as_deref().map(|value| window(value, self.wanted, AROUND));
        }
        line
    }

    fn section(&self, position: usize) -> String {
        let layout = &self.layout;
        let is_named = |at: &usize| !layout.nodes[*at].is_interactive() || !layout.nodes[*at].name.is_empty();
        let section = layout.sections(position).into_iter().find(is_named).map(|at| layout.title(at));
        let bar = || {
            layout
                .ancestors(position)
                .map(|above| layout.role(above))
                .find(|role| role.is_page_chrome() || role.is_dialog())
        };
        let mut line = Line::of_texts(section.or_else(|| bar().map(Role::as_str)), 80);
        let table = layout.parent(position).filter(|_| layout.role(position) == Role::Row);
        let is_header =
            |row: &usize| *row != position && layout.descendants(*row).any(|at| layout.role(at) == Role::ColumnHeader);
        if let Some(header) = table.map(|table| table + 1).filter(is_header) {
            // A header with a link in it has no name of its own, and the link that sorts by it comes last.
            let name = |at: usize| layout.subtree(at).map(|part| &*layout.nodes[part].name).rfind(|it| !it.is_empty());
            let names = layout.descendants(header).filter(|at| layout.role(*at) == Role::ColumnHeader).filter_map(name);
            let columns = Line::of_texts(names, 160).to_string();
            line = Line::of_texts([format!("{line} (columns: {columns})").trim_start()], 300);
        }
        line.to_string()
    }
}

/// The names in "Save|Update", if it is such a list. A bar with spaces around it parts the cells of a row.
pub fn alternatives(text: &str) -> Option<Vec<&str>> {
    let names: Vec<&str> = text.split('|').collect();
    let are_names = names.iter().all(|name| !name.is_empty() && name.trim() == *name);
    (are_names && (2..=MOST_ALTERNATIVES).contains(&names.len())).then_some(names)
}

/// In lower case, with single spaces and plain quotation marks.
fn fold(text: &str) -> String {
    text.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
        .replace(['’', '‘'], "'")
        .replace(['“', '”'], "\"")
}

fn has_whole_words(text: &str, wanted: &str) -> bool {
    text.match_indices(wanted).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + wanted.len()..].starts_with(char::is_alphanumeric)
    })
}

/// The part of `text` around `wanted`, or else its start, in whole words.
fn window(text: &str, wanted: &str, around: usize) -> String {
    // Folding may shift the place by a few bytes, which the margins make up for.
    let found = text.to_lowercase().find(wanted).map(|at| at.min(text.len()));
    let (start, end) = found.map_or((0, 2 * around), |at| (at.saturating_sub(around), at + wanted.len() + around));
    let (start, end) = (text.floor_char_boundary(start), text.floor_char_boundary(end));
    let mut part = &text[start..end];
    if start > 0 {
        part = part.split_once(' ').filter(|(first, _)| first.len() < around / 2).map_or(part, |(_, rest)| rest);
    }
    if end < text.len() {
        part = part.rsplit_once(' ').filter(|(_, last)| last.len() < around / 2).map_or(part, |(rest, _)| rest);
    }
    [if start > 0 { "…" } else { "" }, part, if end < text.len() { "…" } else { "" }].concat()
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        let mut section = "";
        for place in &self.places {
            if place.section != section {
                section = &place.section;
                lines.push(if section.is_empty() { "# elsewhere".to_owned() } else { format!("# in {section}") });
            }
            lines.push(format!("- {}", place.line));
        }
        lines.extend(
            (self.more > 0).then(|| format!("# {} more places: give more of the text, or use `read`", self.more)),
        );
        f.write_str(&lines.join("\n"))
    }
}
