//! A diff in the terse form: what stands side by side shares a line, and a long list ends early.

use super::{
    line::{Writer, short_row},
    pieces::{LONGEST_CAPTION, Pieces},
};
use crate::{Change, Content, Diff, Layout, Line, Mark, Node, Role, Snapshot, estimate_tokens};

/// Past this many tokens, all but the bars is left out.
const ROOM: usize = 450;
/// More names than this take a line of their own, which then stays the same from view to view.
const LONG_MENU: usize = 8;
/// If a list has at most this many rows more than fit, they are given in short, which saves a `read`.
const FEW_ROWS: usize = 6;

/// Why a reader is shown a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To see what changed in a view.
    Change,
    /// To see another view.
    Arrival,
    /// To learn the names of the controls.
    Names,
    /// To learn where the page leads, having read its content.
    Navigation,
}

impl Purpose {
    /// The tokens for all loose texts, and for the rows of each list.
    fn room(self) -> usize {
        if self == Self::Names { 30 } else { 110 }
    }

    /// How many rows of a list are always shown, besides a header.
    fn fewest_rows(self) -> usize {
        if self == Self::Names { 1 } else { 2 }
    }
}

impl Diff {
    /// The diff in the terse form. `page` is the snapshot that it leads to.
    pub fn terse(&self, page: &Snapshot, purpose: Purpose) -> String {
        let has_moved = purpose != Purpose::Change;
        let layout = Layout::new(page);
        let writer = Writer::new(&layout);
        let has_new_dialog = self.changes().iter().any(|change| {
            matches!(change.mark, Mark::Added | Mark::Listed) && head(change).is_some_and(|head| head.modal)
        });
        let is_told = |change: &&Change| match &change.content {
            _ if has_new_dialog && (change.mark == Mark::Removed || head(change).is_some_and(|it| it.is_covered)) => {
                false
            }
            // Who has gone to another view knows which one they left.
            Content::Changed { .. } => !has_moved,
            Content::Unchanged(_) => has_moved,
            Content::Line(_) if change.mark == Mark::Removed => {
                !has_moved && (self.changes().len() == 1 || head(change).is_none_or(|head| !head.role.is_dialog()))
            }
            Content::Line(line) if purpose == Purpose::Arrival && is_small_print(line) => false,
            Content::Line(_) => {
                head(change).is_none_or(|head| head.role != Role::Root && !(head.modal && change.mark == Mark::Context))
            }
            Content::MoreLines { .. } => !has_new_dialog,
            Content::MoreRows(_) | Content::Recorded(_) => true,
        };
        let (lines, open, list, spent, spent_on_texts, left_out) = Default::default();
        let mut text = Text { writer: &writer, purpose, lines, open, list, spent, spent_on_texts, left_out };
        let is_plain = has_moved || has_new_dialog || self.is_whole_page();
        // Under a new caption, a control that reads as before is another one.
        let mut follows_new_text = false;
        let is_news = |change: &&Change| {
            let is_text = matches!(&change.content, Content::Line(line) if line.nodes().all(Node::is_text));
            let is_captioned =
                std::mem::replace(&mut follows_new_text, is_text && change.mark == Mark::Added && !change.is_redrawn);
            is_plain || !change.is_redrawn || is_captioned
        };
        let mut menu_depth = None;
        let is_asked_for = |change: &&Change| {
            let is_menu = head(change).is_some_and(|head| matches!(head.role, Role::Navigation | Role::Complementary));
            menu_depth = menu_depth.filter(|depth| change.depth > *depth).or(is_menu.then_some(change.depth));
            purpose != Purpose::Navigation || menu_depth.is_some()
        };
        let mut changes = self.changes().iter().filter(is_asked_for).filter(is_news).filter(is_told).peekable();
        while let Some(change) = changes.next() {
            let is_before_control = changes.peek().and_then(|next| head(next)).is_some_and(Node::is_interactive);
            text.add(change, if is_plain { Mark::Listed } else { change.mark }, is_before_control);
        }
        text.finish()
    }
}

/// The first node of a change.
fn head(change: &Change) -> Option<&Node> {
    match &change.content {
        Content::Line(line) | Content::Changed { now: line, .. } => line.nodes().next(),
        _ => None,
    }
}

/// Whether the line is a footer that has nothing to press or to fill in.
fn is_small_print(line: &Line) -> bool {
    line.nodes().any(|node| node.role == Role::ContentInfo)
        && !line.nodes().any(|node| node.role == Role::Button || node.role.is_field())
}

struct Text<'a> {
    writer: &'a Writer<'a>,
    purpose: Purpose,
    lines: Vec<String>,
    /// The line that more may join.
    open: Option<(Mark, Pieces)>,
    list: Option<List<'a>>,
    spent: usize,
    spent_on_texts: usize,
    left_out: usize,
}

/// The rows that are being written.
struct List<'a> {
    /// The first with controls, which those after it need not repeat.
    model: Option<&'a Line>,
    shown: usize,
    spent: usize,
    left_out: usize,
    /// The first few that were left out, in short.
    rest: Vec<String>,
}

impl<'a> Text<'a> {
    fn add(&mut self, change: &'a Change, mark: Mark, is_before_control: bool) {
        match &change.content {
            Content::Line(line) | Content::Changed { now: line, .. } if self.writer.is_row(line) => {
                self.add_row(line, mark);
            }
            Content::Line(line) if line.nodes().all(|node| node.is_text() && !node.clickable) => {
                self.add_texts(line, mark, is_before_control);
            }
            Content::Line(line) => self.add_line(line, mark, &[]),
            Content::Changed { now, .. } => {
                let mut notes = change.content.differences();
                // The new name says enough.
                notes.retain(|note| !note.starts_with("was "));
                self.add_line(now, mark, &notes);
            }
            Content::MoreRows(count) => *self.list.as_mut().map_or(&mut self.left_out, |it| &mut it.left_out) += count,
            Content::MoreLines { count, .. } => self.left_out += count,
            Content::Unchanged(line) if line.head.is_none() => {
                self.end_line();
                self.end_list();
                self.lines.push(format!("# as before: {}", self.writer.line(line, None, "")));
            }
            Content::Unchanged(_) | Content::Recorded(_) => {}
        }
    }

    fn add_row(&mut self, row: &'a Line, mark: Mark) {
        self.end_line();
        let list = self.list.get_or_insert(List { model: None, shown: 0, spent: 0, left_out: 0, rest: Vec::new() });
        let is_full = list.spent > self.purpose.room() || self.spent > ROOM / 2;
        if self.spent > ROOM || (list.shown >= self.purpose.fewest_rows() && is_full) {
            list.left_out += 1;
            let most = if self.purpose == Purpose::Names || self.spent > ROOM { 1 } else { FEW_ROWS };
            list.rest.extend((list.rest.len() < most).then(|| format!("{}{}", prefix(mark), short_row(row, None))));
            return;
        }
        let text = self.writer.line(row, list.model, "");
        let cost = estimate_tokens(&text);
        list.model = list.model.or(row.cells.iter().any(Node::is_interactive).then_some(row));
        let is_header =
            list.spent == 0 && row.head.as_ref().is_some_and(|head| head.role == Role::Row && !head.is_interactive());
        (list.shown, list.spent, self.spent) =
            (list.shown + usize::from(!is_header), list.spent + cost, self.spent + cost);
        self.lines.push(format!("{}{text}", prefix(mark)));
    }

    /// When the room for texts is used up, only what may be the caption of a control is added.
    fn add_texts(&mut self, line: &Line, mark: Mark, is_before_control: bool) {
        let spent = self.spent;
        let caption = line.nodes().last().filter(|last| is_before_control && last.name.len() <= LONGEST_CAPTION);
        if self.spent_on_texts <= self.purpose.room() || line.nodes().any(|node| node.is_popup) {
            self.add_line(line, mark, &[]);
        } else {
            self.left_out += line.nodes().count() - usize::from(caption.is_some());
            if let Some(caption) = caption {
                self.add_line(&Line { cells: vec![caption.clone()], ..Line::default() }, mark, &[]);
            }
        }
        self.spent_on_texts += self.spent.saturating_sub(spent);
    }

    fn add_line(&mut self, line: &Line, mark: Mark, notes: &[String]) {
        let role = line.head.as_ref().map(|head| head.role);
        let is_bar = role.is_some_and(Role::is_page_chrome);
        if is_bar {
            // The bars come last, and lead to all else.
            self.spent = self.spent.min(ROOM / 2);
        } else if self.spent > ROOM {
            self.left_out += 1;
            return;
        }
        self.end_list();
        let follows_opening = self.open.as_ref().is_some_and(|(_, pieces)| pieces.is_empty());
        let is_row_of_form =
            line.cells.iter().filter(|cell| cell.role.is_field()).count() > 1 || role == Some(Role::Row);
        let is_long_menu =
            line.cells.len() > LONG_MENU && line.cells.iter().all(|cell| cell.is_text() && cell.clickable);
        let opens = is_bar
            || is_long_menu
            || is_row_of_form
            || role.is_some_and(|role| role.is_dialog() || (role == Role::Heading && !follows_opening));
        if opens || self.open.as_ref().is_some_and(|(open, _)| *open != mark) {
            self.end_line();
        }
        let (_, pieces) = self.open.get_or_insert_with(|| (mark, Pieces::default()));
        let before = estimate_tokens(&pieces.text);
        self.writer.add_line(pieces, line);
        if !notes.is_empty() {
            pieces.text.extend(["(", &notes.join(", "), ")"]);
        }
        self.spent += estimate_tokens(&pieces.text).saturating_sub(before);
        if is_long_menu && !is_bar {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        let open = self.open.take().filter(|(_, pieces)| !pieces.is_empty());
        self.lines.extend(open.map(|(mark, pieces)| format!("{}{}", prefix(mark), pieces.text)));
    }

    fn end_list(&mut self) {
        match self.list.take() {
            Some(List { left_out, rest, .. }) if rest.len() == left_out => self.lines.extend(rest),
            Some(List { left_out, .. }) => self.lines.push(format!("# {left_out} more rows")),
            None => {}
        }
    }

    fn finish(mut self) -> String {
        self.end_line();
        self.end_list();
        self.lines.extend((self.left_out > 0).then(|| format!("# {} more lines", self.left_out)));
        self.lines.join("\n")
    }
}

fn prefix(mark: Mark) -> &'static str {
    match mark {
        Mark::Added => "+ ",
        Mark::Removed => "- ",
        Mark::Moved => "~ ",
        Mark::Context => "  ",
        Mark::Listed | Mark::Remark => "",
    }
}
