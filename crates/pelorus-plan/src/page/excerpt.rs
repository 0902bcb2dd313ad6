//! What a model sees of a page: all of it if that fits, else what ranks highest and an outline.

use std::{fmt::Write, ops::Range};

use pelorus_aria::{Node, Ref, Role, Snapshot, SnapshotOptions, estimate_tokens, pieces};

use super::{Interest, Layout, context, rank};
use crate::text::clip;

/// Longer text is ranked and paged in pieces of about this many bytes.
const LONGEST_PIECE: usize = 400;

/// The outline may take this fraction of the room.
const OUTLINE_SHARE: usize = 8;

/// Which share of a large page to show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Share {
    /// What ranks highest for the goal.
    #[default]
    Best,
    /// What ranks highest for these words.
    Search(String),
    /// Everything in one part, counted from 1.
    Part(usize),
}

pub(crate) struct Excerpt {
    /// Snapshot lines.
    pub text: String,
    /// The page's parts, if `text` is not the whole page.
    pub outline: Option<String>,
    /// The refs in `text` that can be acted on.
    pub refs: Vec<Ref>,
}

/// How to write an excerpt.
pub(crate) struct ExcerptOptions<'a> {
    pub interest: Interest<'a>,
    pub share: &'a Share,
    pub options: &'a SnapshotOptions,
    /// The tokens for text and outline together.
    pub room: usize,
    /// The size of a part. It must not change from call to call, or the parts' numbers would.
    pub part: usize,
}

impl Excerpt {
    /// The whole page, if it fits in `room` tokens.
    pub fn whole(snapshot: &Snapshot, options: &SnapshotOptions, room: usize) -> Option<Self> {
        let text = Some(snapshot).filter(|snapshot| snapshot.nodes.len() <= room)?.render(options);
        let refs = refs_of(snapshot.nodes.iter());
        (estimate_tokens(&text) <= room).then_some(Self { text, outline: None, refs })
    }

    /// A share of a page that does not fit.
    pub fn of_large(snapshot: &Snapshot, asked: &ExcerptOptions<'_>) -> Self {
        let snapshot = &in_pieces(snapshot);
        let layout = Layout::new(snapshot);
        let costs: Vec<usize> = snapshot.nodes.iter().map(|node| cost(node, asked.options)).collect();
        let parts = parts(&costs, asked.part);
        let outline = outline(&layout, &parts, asked.room / OUTLINE_SHARE);
        let mut room = asked.room.saturating_sub(estimate_tokens(&outline));
        let wanted = match asked.share {
            Share::Best => {
                let open = context::open_part(&layout, asked.interest.last);
                [within(open, &layout, &costs, room * 4 / 5), rank(&layout, asked.interest)].concat()
            }
            Share::Search(text) => rank(&layout, Interest { text, last: None }),
            Share::Part(number) => {
                // A part is shown whole, even over the budget, or some lines could never be read.
                room = usize::MAX;
                parts[number.saturating_sub(1).min(parts.len() - 1)].clone().collect()
            }
        };
        let mut chosen = fill(&layout, &costs, wanted, room);
        loop {
            // The outline tells where a part lies.
            let text = match asked.share {
                Share::Part(_) => snapshot.render_nodes(chosen.iter().copied(), asked.options),
                _ => with_gaps_marked(snapshot, &chosen).render(asked.options),
            };
            if estimate_tokens(&text) <= room || chosen.is_empty() {
                chosen.sort_unstable();
                return Self {
                    text,
                    outline: Some(outline),
                    refs: refs_of(chosen.iter().map(|at| &snapshot.nodes[*at])),
                };
            }
            chosen.truncate(chosen.len() * 19 / 20);
        }
    }
}

/// All of a form or dialog if it fits in `room` tokens, and else its controls, which then bring their labels.
fn within(part: Range<usize>, layout: &Layout<'_>, costs: &[usize], room: usize) -> Vec<usize> {
    let fits = costs[part.clone()].iter().sum::<usize>() <= room;
    let mut spent = 0;
    let is_control = |at: &usize| layout.nodes[*at].is_interactive() && layout.select_of(*at).is_none();
    let has_room = |at: &usize| {
        spent += costs[*at];
        fits || spent <= room / 2
    };
    part.filter(|at| fits || is_control(at)).take_while(has_room).collect()
}

/// The chosen nodes, which include their ancestors, with a line for each run of nodes that is left out.
fn with_gaps_marked(snapshot: &Snapshot, chosen: &[usize]) -> Snapshot {
    let mut chosen = chosen.to_vec();
    chosen.sort_unstable();
    let (mut nodes, mut next) = (Vec::new(), 0);
    for at in chosen.into_iter().chain([snapshot.nodes.len()]) {
        let node = snapshot.nodes.get(at);
        if at > next {
            nodes.push(Node::text(format!("… {} more", at - next), node.map_or(1, |node| node.depth)));
        }
        nodes.extend(node.cloned());
        next = at + 1;
    }
    Snapshot { nodes, ..Snapshot::default() }
}

fn refs_of<'a>(nodes: impl Iterator<Item = &'a Node>) -> Vec<Ref> {
    nodes.filter(|node| node.is_interactive()).filter_map(|node| node.reference).collect()
}

fn cost(node: &Node, options: &SnapshotOptions) -> usize {
    const INDENT_AND_BREAK: usize = 2;
    let url = node.url.as_deref().filter(|_| options.urls).map_or(0, |url| estimate_tokens(url) + 5);
    estimate_tokens(&node.line(options)) + url + INDENT_AND_BREAK
}

/// The snapshot with long text cut into pieces, and without Playwright's bare wrappers.
fn in_pieces(snapshot: &Snapshot) -> Snapshot {
    let mut nodes = Vec::with_capacity(snapshot.nodes.len());
    let mut dropped: Vec<u32> = Vec::new();
    for node in &snapshot.nodes {
        while dropped.pop_if(|depth| *depth >= node.depth).is_some() {}
        let depth = node.depth - u32::try_from(dropped.len()).unwrap_or_default();
        let is_wrapper =
            matches!(node.role, Role::Generic | Role::Paragraph | Role::List | Role::RowGroup | Role::Cell);
        if is_wrapper && node.name.is_empty() && !node.is_interactive() {
            dropped.push(node.depth);
        } else if node.is_text() {
            nodes.extend(pieces(&node.name, LONGEST_PIECE).map(|piece| Node::text(piece, depth)));
        } else {
            let value = node.value.as_deref().map(|value| clip(value, LONGEST_PIECE).into_owned());
            nodes.push(Node { depth, value, ..node.clone() });
        }
    }
    Snapshot { nodes, ..Snapshot::default() }
}

/// The first of `wanted` that fit in `room`, each with its ancestors and the text that identifies it.
fn fill(layout: &Layout<'_>, costs: &[usize], wanted: Vec<usize>, mut room: usize) -> Vec<usize> {
    const UNNAMED_CONTENT: usize = 4;
    const LONGEST_CUE: usize = 50;
    let mut is_chosen = vec![false; costs.len()];
    let mut chosen = Vec::new();
    for position in wanted {
        let node = &layout.nodes[position];
        let content = if node.name.is_empty() && node.is_interactive() { UNNAMED_CONTENT } else { 1 };
        let mut new: Vec<usize> = layout.subtree(position).take(content).collect();
        // Alone, one "Delete" of many would seem to belong to whatever line is shown above it.
        if layout.look_alikes(position).len() > 1 && costs[position] <= room {
            new.extend(
                layout
                    .row(position)
                    .into_iter()
                    .filter(|at| costs[*at] <= LONGEST_CUE)
                    .take(2)
                    .chain(layout.headings(position).next()),
            );
        }
        if !is_chosen[position] && costs[position] <= room {
            new.extend(context::needed_for(layout, position).filter(|at| costs[*at] <= 2 * LONGEST_CUE));
        }
        let mut new: Vec<usize> =
            new.iter().flat_map(|at| layout.ancestors(*at).chain([*at])).filter(|at| !is_chosen[*at]).collect();
        new.sort_unstable();
        new.dedup();
        if let Some(left) = room.checked_sub(new.iter().map(|at| costs[*at]).sum()) {
            room = left;
            for at in new {
                is_chosen[at] = true;
                chosen.push(at);
            }
        }
    }
    chosen
}

/// The page as consecutive runs of about `size` tokens; at least one.
fn parts(costs: &[usize], size: usize) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let (mut start, mut spent) = (0, 0);
    for (position, cost) in costs.iter().enumerate() {
        if spent + cost > size && position > start {
            parts.push(start..position);
            (start, spent) = (position, 0);
        }
        spent += cost;
    }
    parts.push(start..costs.len());
    parts
}

/// A line for each part, or for each run of parts if there are many, with its chief headings.
fn outline(layout: &Layout<'_>, parts: &[Range<usize>], room: usize) -> String {
    const TOKENS_A_TITLE: usize = 14;
    let titles = (room / TOKENS_A_TITLE).max(1);
    let run = parts.len().div_ceil(titles);
    let mut outline = String::new();
    for (index, run_of_parts) in parts.chunks(run).enumerate() {
        let positions = run_of_parts.iter().flat_map(Range::clone);
        let mut named: Vec<usize> = positions.filter(|at| layout.title(*at).contains(char::is_alphanumeric)).collect();
        named.sort_by_key(|at| {
            layout.nodes[*at].states.level.filter(|_| layout.role(*at) == Role::Heading).unwrap_or(u8::MAX)
        });
        let headings = named.iter().take_while(|at| layout.role(**at) == Role::Heading).count();
        named.truncate(headings.min(titles / parts.len()).max(1));
        named.sort_unstable();
        let quoted: Vec<String> = named.iter().map(|at| format!("{:?}", clip(layout.title(*at), 30))).collect();
        let (first, last) = (index * run + 1, index * run + run_of_parts.len());
        let numbers = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let _ = writeln!(outline, "{numbers}: {}", quoted.join(", "));
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is shown of a page that has `lines` amid 800 links.
    fn excerpt(lines: &str, goal: &str, last: Option<&str>) -> String {
        let filler = |from: usize| {
            (from..from + 400).fold(String::new(), |all, n| all + &format!("  - link \"Item {n}\" [ref=e{n}]\n"))
        };
        let page = Snapshot::parse(&format!("- WebArea [ref=e1]:\n{}{lines}{}", filler(100), filler(500))).unwrap();
        let interest = Interest { text: goal, last: last.map(|last| last.parse().unwrap()) };
        let asked = ExcerptOptions {
            interest,
            share: &Share::Best,
            options: &SnapshotOptions::default(),
            room: 700,
            part: 500,
        };
        Excerpt::of_large(&page, &asked).text
    }

    #[test]
    fn a_cut_keeps_what_belongs_together_and_marks_its_gaps() {
        let rows = (0..60).fold(String::new(), |all, n| all + &format!("    - row \"Bolt{n} | {n}\"\n"));
        let table = format!("  - table:\n    - row \"Part | Count\"\n{rows}");
        let hints = (0..20).fold(String::new(), |all, n| all + &format!("    - text: Hint {n}\n"));
        let form = format!("  - form:\n    - textbox \"Name\" [ref=e2]\n{hints}    - text: Last hint\n");
        let cases = [
            ("  - text: Balance\n  - text: 417 kr\n", "What is the balance?", None, "417 kr"),
            (&table, "How many Bolt50?", None, "Part | Count"),
            (&form, "Open item 300", Some("e2"), "Last hint"),
            (&form.replace("form", "dialog"), "Open item 300", None, "Last hint"),
        ];
        for (lines, goal, last, kept) in cases {
            let text = excerpt(lines, goal, last);
            assert!(text.contains(kept) && text.contains(" more"), "{text}");
        }
    }
}
