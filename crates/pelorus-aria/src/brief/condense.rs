//! Sums up what a reader needs least, until the rest is short enough to read.

use std::ops::Range;

use super::{
    entry::{Entry, Form},
    line::text_of_label,
};
use crate::{Content, Layout, Line, Mark, Node, Role};

/// Up to about this many tokens, nothing is summed up.
const ROOM: usize = 420;
/// How many siblings of one kind make a series.
const SHORTEST_SERIES: usize = 6;
/// How many links or buttons side by side are worth a line of their names alone.
const FEWEST_NAMES: usize = 4;
/// How many rows of a series are always shown. A table's header is one of them.
const FEWEST_ROWS: usize = 4;

/// The entries as they are if they fit, and otherwise with bars, long menus and long lists summed up.
/// Returns whether they did not fit.
pub(crate) fn condense(entries: &mut Vec<Entry>, layout: &Layout<'_>) -> bool {
    let total = |entries: &[Entry]| entries.iter().map(|entry| cost(entry, layout)).sum::<usize>();
    if total(entries) <= ROOM {
        return false;
    }
    leave_out_covered(entries, layout);
    *entries = fold_chrome(std::mem::take(entries), layout);
    if total(entries) <= ROOM {
        return true;
    }
    // `snapshot` has the refs of the boxes that scroll, and the forms and groups with no name.
    entries.retain(|entry| {
        let is_box =
            |node: &Node| node.states.scrollable && node.name.is_empty() && !node.clickable && !node.role.is_dialog();
        let is_wrapper = |node: &Node| {
            let is_plain = matches!(node.role, Role::Form | Role::Group | Role::Search | Role::Toolbar);
            is_plain && node.name.is_empty() && node.label.is_none() && !layout.is_item(entry.at)
        };
        !(matches!(entry.form, Form::Single)
            && (is_box(&layout.nodes[entry.at]) || is_wrapper(&layout.nodes[entry.at])))
    });
    *entries = fold_copies(std::mem::take(entries), layout);
    *entries = fold_names(std::mem::take(entries), layout);
    let series = series(entries, layout);
    for rows in &series {
        // The first row may be a header, and the first with controls shows what each row offers.
        let has_controls =
            |at: &usize| layout.nodes[layout.descendants(entries[*at].at)].iter().any(Node::is_interactive);
        let model = rows.clone().find(has_controls).unwrap_or(rows.start);
        let position = entries[model].at;
        for entry in &mut entries[model + 1..rows.end] {
            entry.form = Form::LikeRow(position);
        }
    }
    let optional = |rows: &Range<usize>| rows.start + FEWEST_ROWS..rows.end;
    let fixed = total(entries) - series.iter().map(|rows| total(&entries[optional(rows)])).sum::<usize>();
    let share = ROOM.saturating_sub(fixed) / series.len().max(1);
    for rows in series.iter().rev().map(optional) {
        let mut spent = 0;
        let cut = rows.clone().find(|at| {
            spent += cost(&entries[*at], layout);
            spent > share
        });
        // To leave out a few rows would cost a call, and save little.
        if let Some(cut) = cut.filter(|cut| rows.end - cut > FEWEST_ROWS) {
            let more = Form::Ready(Content::MoreRows(rows.end - cut));
            let remark = Entry::new(layout, entries[cut].at, Mark::Remark, more);
            entries.splice(cut..rows.end, [remark]);
        }
    }
    true
}

/// About how many tokens an entry takes.
fn cost(entry: &Entry, layout: &Layout<'_>) -> usize {
    let text = |node: &Node| (node.name.len() + node.value.as_ref().map_or(0, String::len)) / 4 + 1;
    let whole = |node: &Node| text(node) + if node.reference.is_some() { 7 } else { 0 };
    let subtree = || layout.outside_selects(layout.subtree(entry.at)).map(|at| &layout.nodes[at]);
    2 + match &entry.form {
        Form::Single => whole(&layout.nodes[entry.at]),
        Form::Whole => subtree().map(whole).sum(),
        Form::LikeRow(_) => 7 + subtree().map(|node| text(node).min(12)).sum::<usize>(),
        Form::Names(names) => names.len().min(30) * 3,
        Form::Ready(_) => 12,
    }
}

fn is_shown(entry: &Entry) -> bool {
    matches!(entry.mark, Mark::Listed | Mark::Added) && matches!(entry.form, Form::Single | Form::Whole)
}

/// In a diff, sums up the page that came with a modal dialog over it. Only the dialog can be acted on.
fn leave_out_covered(entries: &mut Vec<Entry>, layout: &Layout<'_>) {
    let is_message = |at: usize| matches!(layout.role(at), Role::Alert | Role::Status);
    let is_covered = |entry: &Entry| {
        let is_new = entry.mark == Mark::Added && layout.nodes.get(entry.at).is_some_and(|node| node.is_covered);
        is_new && !layout.ancestors(entry.at).chain([entry.at]).any(is_message)
    };
    let count = entries.iter().filter(|entry| is_covered(entry)).count();
    if count >= SHORTEST_SERIES {
        entries.retain(|entry| !is_covered(entry));
        let more = Content::MoreLines { count, headings: Line::default() };
        entries.push(Entry::new(layout, 0, Mark::Remark, Form::Ready(more)));
    }
}

/// Makes one line of each bar, sidebar or footer that is new, but for its fields and dialogs.
fn fold_chrome(entries: Vec<Entry>, layout: &Layout<'_>) -> Vec<Entry> {
    let mut folded: Vec<Entry> = Vec::with_capacity(entries.len());
    let mut bar: Option<usize> = None;
    for entry in entries {
        let node = layout.nodes.get(entry.at).filter(|_| is_shown(&entry));
        bar = bar.filter(|bar| layout.subtree(folded[*bar].at).contains(&entry.at));
        match (node, bar) {
            // A sidebar with a form in it is content.
            (Some(node), None) if node.role.is_page_chrome() && fields_in(layout, entry.at) <= 2 => {
                bar = Some(folded.len());
                folded.push(Entry { form: Form::Names(Vec::new()), ..entry });
            }
            (Some(_), Some(bar)) if !is_or_holds_field(&entry, layout) => {
                let end = if matches!(entry.form, Form::Whole) { layout.subtree(entry.at).end } else { entry.at + 1 };
                folded[bar].is_redrawn &= entry.is_redrawn;
                if let Form::Names(names) = &mut folded[bar].form {
                    names.extend(named(layout, entry.at..end));
                }
            }
            _ => folded.push(entry),
        }
    }
    folded
}

fn fields_in(layout: &Layout<'_>, position: usize) -> usize {
    layout.subtree(position).filter(|at| layout.role(*at).is_field() || layout.role(*at).is_checkable()).count()
}

fn is_or_holds_field(entry: &Entry, layout: &Layout<'_>) -> bool {
    matches!(entry.form, Form::Whole) && fields_in(layout, entry.at) > 0
}

/// The nodes in `range` that say something, with a label in place of its texts.
fn named(layout: &Layout<'_>, range: Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(|at| {
        let is_in_label = layout.parent(*at).is_some_and(|parent| text_of_label(layout, parent).is_some());
        let node = &layout.nodes[*at];
        !is_in_label && (!node.name.is_empty() || node.label.is_some() || text_of_label(layout, *at).is_some())
    })
}

/// Keeps the first of many controls in a row that nothing tells apart, such as the days of a heat map.
fn fold_copies(entries: Vec<Entry>, layout: &Layout<'_>) -> Vec<Entry> {
    let kind = |entry: &Entry| {
        let is_leaf = is_shown(entry) && layout.descendants(entry.at).is_empty() && !layout.role(entry.at).is_field();
        is_leaf.then(|| layout.look_alikes(entry.at).first().copied()).flatten()
    };
    let runs = entries.chunk_by(|one, next| kind(one).is_some() && kind(one) == kind(next));
    let lengths: Vec<usize> = runs.map(<[Entry]>::len).collect();
    let (mut folded, mut entries) = (Vec::new(), entries.into_iter());
    for length in lengths {
        let mut run: Vec<Entry> = entries.by_ref().take(length).collect();
        if length > 2 * SHORTEST_SERIES {
            run[1] = Entry::new(layout, run[1].at, Mark::Remark, Form::Ready(Content::MoreRows(length - 1)));
            run.truncate(2);
        }
        folded.append(&mut run);
    }
    folded
}

/// Makes one line of each long run of links, buttons or boxes whose names are enough to act on them by.
fn fold_names(entries: Vec<Entry>, layout: &Layout<'_>) -> Vec<Entry> {
    let is_name = |entry: &Entry| {
        let Some(at) = is_shown(entry).then(|| subject(entry, layout)) else { return false };
        let node = &layout.nodes[at];
        let is_pressed =
            matches!(node.role, Role::Link | Role::Button | Role::Generic | Role::Option | Role::MenuItem | Role::Tab);
        let is_plain = layout.descendants(at).is_empty() || text_of_label(layout, at).is_some();
        (is_pressed || (node.role.is_checkable() && (!node.name.is_empty() || at != entry.at)))
            && !layout.looks_like_drop_down(at)
            && is_plain
            && node.is_interactive()
            && layout.look_alikes(at).len() == 1
            && layout.title(at).contains(char::is_alphabetic)
    };
    let mut folded: Vec<Entry> = Vec::with_capacity(entries.len());
    let mut run: Vec<Entry> = Vec::new();
    let end_run = |run: &mut Vec<Entry>, folded: &mut Vec<Entry>| {
        let are_boxes = run.first().is_some_and(|first| layout.role(subject(first, layout)).is_checkable());
        if run.len() >= if are_boxes { 2 } else { FEWEST_NAMES } {
            let form = Form::Names(run.iter().map(|entry| subject(entry, layout)).collect());
            let is_redrawn = run.iter().all(|entry| entry.is_redrawn);
            folded.push(Entry { form, at: subject(&run[0], layout), is_redrawn, ..run[0] });
            run.clear();
        }
        folded.append(run);
    };
    for entry in entries {
        let is_name = is_name(&entry);
        let kind = |entry: &Entry| {
            (entry.parent, Some(layout.role(subject(entry, layout))).filter(|role| role.is_checkable()))
        };
        if !is_name || run.last().is_some_and(|last| kind(last) != kind(&entry)) {
            end_run(&mut run, &mut folded);
        }
        if is_name { run.push(entry) } else { folded.push(entry) }
    }
    end_run(&mut run, &mut folded);
    folded
}

/// The entry's node, or the box in it if it holds only that box and its label.
fn subject(entry: &Entry, layout: &Layout<'_>) -> usize {
    match &layout.nodes[layout.descendants(entry.at)] {
        [tick, text] if tick.role.is_checkable() && text.is_text() && layout.title(entry.at + 1) == text.name => {
            entry.at + 1
        }
        _ => entry.at,
    }
}

/// The runs of entries that are rows of one list. Rows with a field are a form, which is shown whole.
fn series(entries: &[Entry], layout: &Layout<'_>) -> Vec<Range<usize>> {
    let kind = |entry: &Entry| {
        let is_row = matches!(entry.form, Form::Whole)
            && entry.mark != Mark::Context
            && layout.is_item(entry.at)
            && !layout.subtree(entry.at).any(|at| layout.role(at).is_field())
            && (layout.role(entry.at) != Role::Group || layout.subtree(entry.at).len() > 4);
        is_row.then(|| (entry.parent, layout.role(entry.at)))
    };
    let mut start = 0;
    let runs = entries.chunk_by(|one, next| kind(one).is_some() && kind(one) == kind(next)).map(|run| {
        start += run.len();
        start - run.len()..start
    });
    runs.filter(|run| run.len() >= SHORTEST_SERIES).collect()
}
