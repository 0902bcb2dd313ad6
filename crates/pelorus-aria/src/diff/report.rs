//! Plans the lines that tell a reader what is new.

use std::collections::HashSet;

use rustc_hash::FxHashSet;

use super::{
    removed::{self, Gone},
    status::{self, Status},
};
use crate::{
    Change, Content, Layout, Line, Mark, Node, NodeId, Role, Snapshot,
    brief::{self, Entry, Form, is_silent, repeats_label, takes_one_line, text_of_label},
    matching::Pairing,
};

/// Outside a bar or footer, this many controls that read as before are folded into a line.
const FEWEST_FOLDED: usize = 8;
/// A change of look alone is told only beside at most this many other changes. Beside more it is noise.
const MOST_BESIDE_LOOKS: usize = 2;
/// How many changes of look are told.
const MOST_LOOKS: usize = 4;
/// When more than this many things go as the address changes, they were the last view.
const MOST_GONE: usize = 5;
/// The bytes of text on a line that places a change, or that stands for a folded part.
const SUMMARY: usize = 40;

pub(super) struct Report<'a> {
    layout: Layout<'a>,
    statuses: Vec<Status>,
    /// The earlier page and how its nodes pair up, unless this is another page.
    earlier: Option<(Layout<'a>, &'a Pairing<'a>)>,
    /// The mark of what is new.
    mark: Mark,
    entries: Vec<Entry>,
    /// The nodes whose line shows all that they hold now, so that what they lost needs no line.
    told_whole: FxHashSet<usize>,
}

impl<'a> Report<'a> {
    /// The lines, whether anything changed, and whether they show another page.
    pub fn between(before: &Snapshot, after: &Snapshot, background: &HashSet<NodeId>) -> (Vec<Change>, bool, bool) {
        let pairing = Pairing::new(before, after);
        if is_another_page(before, after, &pairing) {
            return (Self::of_page(after, before, Mark::Added), true, true);
        }
        let mut statuses = status::of_changes(&pairing, background);
        if before.url != after.url {
            status::renew_texts(&mut statuses, &pairing);
        }
        let mut gone = removed::gone(&pairing.old, &Snapshot::ends(&pairing.new.parents), background);
        let is_restyled = |status: &Status| matches!(status, Status::Restyled(_));
        let others = gone.len() + statuses.iter().filter(|it| !it.reads_as_before() && !is_restyled(it)).count();
        let told = if others > MOST_BESIDE_LOOKS { 0 } else { MOST_LOOKS };
        for (at, status) in statuses.iter_mut().enumerate().filter(|(_, status)| is_restyled(status)).skip(told) {
            let was = pairing.new.partners[at].and_then(|was| before.nodes[was].reference);
            *status = if was == after.nodes[at].reference { Status::Same } else { Status::Renewed };
        }
        if gone.is_empty() && statuses.iter().all(|status| *status == Status::Same) {
            return (Vec::new(), false, false);
        }
        let has_changed = others > 0 || statuses.iter().any(is_restyled);
        let mark = if has_changed { Mark::Added } else { Mark::Context };
        let mut report = Report::new(after, statuses, Some((Layout::new(before), &pairing)), mark);
        for gone in &gone {
            report.renew_rows_left(gone);
        }
        report.plan(&gone.iter().map(|gone| gone.parent).collect());
        gone.retain(|gone| !report.is_told_whole(gone.parent));
        // Who has gone to another view knows that the last one went.
        if before.url != after.url
            && gone.iter().map(Gone::count).sum::<usize>() > MOST_GONE
            && !report.entries.is_empty()
        {
            gone.clear();
        }
        report.entries.extend(removed::entries(gone, before, &report.layout));
        if has_changed {
            report.place_changes();
        }
        (report.finish(None), has_changed, false)
    }

    /// The lines of a page that is shown by itself.
    pub fn of_page(page: &Snapshot, seen: &Snapshot, mark: Mark) -> Vec<Change> {
        let mut report = Report::new(page, status::of_page(page, seen), None, mark);
        report.plan(&FxHashSet::default());
        report.finish(page.anchor)
    }

    fn new(
        page: &'a Snapshot,
        statuses: Vec<Status>,
        earlier: Option<(Layout<'a>, &'a Pairing<'a>)>,
        mark: Mark,
    ) -> Self {
        Self {
            layout: Layout::new(page),
            statuses,
            earlier,
            mark,
            entries: Vec::new(),
            told_whole: FxHashSet::default(),
        }
    }

    fn finish(mut self, anchor: Option<usize>) -> Vec<Change> {
        brief::sort_by_importance(&mut self.entries, &self.layout, anchor);
        let is_tight = brief::condense(&mut self.entries, &self.layout);
        brief::write(self.entries, &self.layout, is_tight)
    }

    fn is_known(&self, position: usize) -> bool {
        self.earlier.is_some() && self.statuses[position] == Status::Same
    }

    fn is_told_whole(&self, position: usize) -> bool {
        position < self.layout.nodes.len()
            && self.layout.ancestors(position).chain([position]).any(|at| self.told_whole.contains(&at))
    }

    /// Plans a line for each node that needs one. `lost_children` are the parents of what went.
    fn plan(&mut self, lost_children: &FxHashSet<usize>) {
        let (mut at, mut unfoldable) = (0, 0);
        while at < self.layout.nodes.len() {
            if at >= unfoldable {
                match self.fold(at) {
                    Ok(end) => {
                        at = end;
                        continue;
                    }
                    Err(end) => unfoldable = end,
                }
            }
            at = self.plan_node(at, lost_children.contains(&at));
        }
    }

    /// Plans the node's line, if it needs one, and returns the position of the next node that may need one.
    fn plan_node(&mut self, at: usize, lost_child: bool) -> usize {
        let layout = &self.layout;
        let (node, end) = (&layout.nodes[at], layout.subtree(at).end);
        let status = if self.earlier.is_some() { self.statuses[at] } else { Status::Added };
        let is_line = || takes_one_line(layout, at);
        let below = || self.statuses[at + 1..end].iter().zip(&layout.nodes[at + 1..end]);
        let is_relabelled = || {
            text_of_label(layout, at).is_some() && (lost_child || below().any(|(status, _)| !status.reads_as_before()))
        };
        let new_controls = || {
            below().filter(|(it, node)| matches!(it, Status::Added | Status::Renewed) && node.is_interactive()).count()
        };
        let (form, mark) = match status {
            Status::Added | Status::Renewed | Status::Moved => {
                let mark = if status == Status::Moved { Mark::Moved } else { self.mark };
                match () {
                    () if repeats_label(layout, at) && !self.is_known(at + 1) => return at + 1,
                    () if is_line() => (Form::Whole, mark),
                    () if is_silent(node) && status != Status::Moved => return at + 1,
                    () => (Form::Single, mark),
                }
            }
            Status::Changed(was) if node.is_text() && node.cells.is_empty() => {
                let old = self.earlier.as_ref().map(|(old, _)| Line::of_texts([&old.nodes[was].name], 3 * SUMMARY));
                let removed = old.map(|old| Entry::new(layout, at, Mark::Removed, Form::Ready(Content::Line(old))));
                self.entries.extend(removed);
                (Form::Whole, Mark::Added)
            }
            Status::Same if !is_relabelled() => {
                if !(layout.is_item(at) && is_line() && new_controls() > 1) {
                    return at + 1;
                }
                (Form::Whole, self.mark)
            }
            Status::Same | Status::Changed(_) | Status::Restyled(_) => {
                let Some((old, was)) = self.earlier.as_ref().and_then(|(old, it)| Some((old, it.new.partners[at]?)))
                else {
                    return at + 1;
                };
                let Some(was) = Line::single(old, was).head else { return at + 1 };
                let now = self.summary(at);
                // The options of a native drop-down change with its value, and say no more than that.
                let is_same_select =
                    node.is_native_select() && !lost_child && below().all(|(it, _)| *it != Status::Added);
                let is_whole = is_same_select || text_of_label(layout, at).is_some();
                if node.is_native_select() && !is_same_select {
                    (Form::Whole, Mark::Added)
                } else {
                    self.entries.push(Entry::new(layout, at, Mark::Added, Form::Ready(Content::Changed { was, now })));
                    self.told_whole.extend(is_whole.then_some(at));
                    return if is_whole { end } else { at + 1 };
                }
            }
        };
        let is_whole = matches!(form, Form::Whole);
        let is_redrawn = self.statuses[at..if is_whole { end } else { at + 1 }].iter().all(|it| it.reads_as_before());
        self.entries.push(Entry { is_redrawn, ..Entry::new(layout, at, mark, form) });
        self.told_whole.extend(is_whole.then_some(at));
        if is_whole { end } else { at + 1 }
    }

    /// Makes one line of a bar, or of a long run of controls, that reads as before and has other refs.
    /// Returns where it ends, or else the first position at which another may start.
    fn fold(&mut self, start: usize) -> Result<usize, usize> {
        let layout = &self.layout;
        let is_known = |at: &usize| self.statuses[*at].reads_as_before();
        let is_bar = layout.role(start).is_page_chrome();
        let end = if is_bar {
            layout.subtree(start).end
        } else {
            // On another page, the same fields and rows are about something else.
            let is_content = |at: usize| {
                let role = layout.role(at);
                self.earlier.is_none() && (role == Role::Main || role == Role::Row || role == Role::Form)
            };
            let stays = |at: &usize| is_known(at) && !layout.role(*at).is_page_chrome() && !is_content(*at);
            if layout.ancestors(start).any(is_content) || start == 0 {
                return Err(start + 1);
            }
            (start..layout.nodes.len()).find(|at| !stays(at)).unwrap_or(layout.nodes.len())
        };
        let renewed: Vec<usize> = (start..end).filter(|at| self.statuses[*at] == Status::Renewed).collect();
        let news: Vec<usize> = (start + 1..end).filter(|at| !is_known(at)).collect();
        let is_mostly_known = news.len() * 5 <= end - start;
        if is_bar && !(is_mostly_known && renewed.len() > 1) {
            return Err(start + 1);
        }
        if !is_bar && renewed.len() < FEWEST_FOLDED {
            return Err(end.max(start + 1));
        }
        let names = renewed.iter().filter(|at| !layout.role(**at).is_page_chrome()).map(|at| layout.title(*at));
        let mut line = Line::of_texts(names, SUMMARY);
        line.head = is_bar.then(|| Box::new(Node { role: layout.role(start), ..Node::default() }));
        self.entries.push(Entry::new(layout, start, Mark::Remark, Form::Ready(Content::Unchanged(line))));
        let mut next = 0;
        for at in news {
            if at >= next {
                next = self.plan_node(at, false);
            }
        }
        Ok(end)
    }

    /// Counts as new all that is left of a list that has lost most of its rows, as after a filter. Else the rows that
    /// are new would pass for all of them.
    fn renew_rows_left(&mut self, gone: &Gone) {
        let layout = &self.layout;
        if gone.count() <= MOST_GONE || gone.parent + 1 >= layout.nodes.len() {
            return;
        }
        let is_row = |at: &usize| layout.parent(*at) == Some(gone.parent) && layout.is_item(*at);
        let left: Vec<usize> = layout.siblings(gone.parent + 1).filter(is_row).collect();
        if left.len() < gone.count() {
            for row in left {
                self.statuses[layout.subtree(row)].fill(Status::Added);
            }
        }
    }

    /// The node, with the first words of a row or card that has no name.
    fn summary(&self, position: usize) -> Line {
        let layout = &self.layout;
        let mut line = Line::single(layout, position);
        if line.head.as_ref().is_some_and(|head| head.name.is_empty()) && !layout.role(position).is_field() {
            line = Line { head: line.head, ..Line::of_texts(layout.texts_in(position), SUMMARY) };
        }
        line
    }

    /// Adds, above each change, the nearest row, named container or dialog that holds it.
    fn place_changes(&mut self) {
        let layout = &self.layout;
        let is_own_line = |entry: &&Entry| !matches!(entry.mark, Mark::Removed | Mark::Remark);
        let told: FxHashSet<usize> = self.entries.iter().filter(is_own_line).map(|entry| entry.at).collect();
        let places = |at: &usize| {
            let node = &layout.nodes[*at];
            node.role != Role::Root && (layout.is_item(*at) || node.role.is_dialog() || !node.name.is_empty())
        };
        let mut holders = FxHashSet::default();
        for parent in self.entries.iter().filter(|entry| entry.mark != Mark::Remark).filter_map(|entry| entry.parent) {
            let mut around = std::iter::once(parent).chain(layout.ancestors(parent));
            holders.extend(around.find(|at| told.contains(at) || places(at)).filter(|at| !told.contains(at)));
        }
        for at in holders {
            let form = Form::Ready(Content::Line(self.summary(at)));
            self.entries.push(Entry::new(&self.layout, at, Mark::Context, form));
        }
    }
}

/// Whether the reader is better served by the new page than by its differences from the old.
fn is_another_page(before: &Snapshot, after: &Snapshot, pairing: &Pairing<'_>) -> bool {
    let document = |snapshot: &Snapshot| snapshot.nodes.first().map(|root| root.id.document);
    let kept = pairing.new.partners.iter().flatten().count();
    let is_alike = (before.title == after.title || before.url == after.url)
        && kept * 2 > after.nodes.len().max(before.nodes.len());
    document(before) != document(after) && !is_alike
}
