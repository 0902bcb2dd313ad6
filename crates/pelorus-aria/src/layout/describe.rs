//! Names a node for a reader who does not see its line.

use super::Layout;
use crate::{Line, Ref, Role, Snapshot, Target, node::BESIDE, text::key};

/// The bytes of text by which an element, and then its row, are named.
const NAME: usize = 60;
const ROW: usize = 48;
/// How many elements a list names.
const MOST_LISTED: usize = 10;

impl Snapshot {
    /// As [`target`](Self::target), for a step's line: the element is named by its text if it has no name, and by
    /// its row if it has look-alikes.
    pub fn described_target(&self, reference: Ref) -> Option<Target> {
        let mut target = self.target(reference)?;
        let node = target.node();
        let mut alike =
            self.nodes.iter().filter(|it| it.role == node.role && it.name == node.name && it.is_interactive());
        let is_area = !(node.role.is_control() || node.clickable || node.states.draggable);
        if !is_area
            && (node.name.is_empty() || alike.nth(1).is_some())
            && let Some(position) = self.position(reference)
        {
            let layout = Layout::new(self);
            target.title = layout.short_title(position);
            if layout.look_alikes(position).len() > 1 || target.title.is_empty() {
                target.row = layout.whereabouts(position);
            }
        }
        Some(target)
    }
}

impl Layout<'_> {
    /// What to call the node: its name, or else its first words or the text beside it.
    pub fn short_title(&self, position: usize) -> String {
        let node = &self.nodes[position];
        if !node.name.is_empty() {
            return node.name.clone();
        }
        let texts =
            if node.role.is_field() || node.role == Role::Listbox { Vec::new() } else { self.texts_in(position) };
        match self.caption(position) {
            _ if texts.is_empty() => key::cut(self.title(position), NAME).into_owned(),
            Some(caption) if self.looks_like_drop_down(position) => key::cut(caption, NAME).into_owned(),
            _ => first_words(texts, NAME),
        }
    }

    /// What tells the node from its look-alikes: the first words of its row, or else its section.
    pub fn whereabouts(&self, position: usize) -> Option<String> {
        let around = || self.ancestors(position).map(|above| self.role(above));
        let is_in_bar = || around().any(Role::is_page_chrome) && !self.ancestors(position).any(|it| self.is_item(it));
        let row = if self.is_item(position) || is_in_bar() { Vec::new() } else { self.cells(self.row(position)) };
        if !row.is_empty() {
            return Some(first_words(row, ROW));
        }
        let is_part = |role: &Role| {
            role.is_page_chrome() || role.is_dialog() || matches!(role, Role::Menu | Role::Listbox | Role::Main)
        };
        // The heading that happens to come before a dialog is not of that dialog.
        let dialog = self.ancestors(position).find(|above| self.role(*above).is_dialog());
        let section = self.named_sections(position).next().filter(|at| dialog <= Some(*at)).map(|at| self.title(at));
        section.or_else(|| around().find(is_part).map(Role::as_str)).map(|text| key::cut(text, ROW).into_owned())
    }

    /// The nodes with their refs and rows, as in `button "Edit" (e4) in "Ada"; (e7) in "Bob"`.
    pub fn list(&self, positions: &[usize]) -> String {
        self.list_with(positions, |at| self.whereabouts(at))
    }

    /// The same without the rows, for a reader who knows where they are.
    pub fn list_names(&self, positions: &[usize]) -> String {
        self.list_with(positions, |_| None)
    }

    fn list_with(&self, positions: &[usize], place_of: impl Fn(usize) -> Option<String>) -> String {
        let mut previous = String::new();
        let describe = |at: &usize| {
            let node = &self.nodes[*at];
            let reference = node.reference.map(|reference| format!(" ({reference})")).unwrap_or_default();
            let place = place_of(*at).map(|place| format!(" in {place:?}")).unwrap_or_default();
            let role = if node.role == Role::Generic { String::new() } else { format!("{} ", node.role_name()) };
            let name = format!("{role}{:?}", key::cut(&self.short_title(*at), NAME));
            let is_repeated = std::mem::replace(&mut previous, name.clone()) == name && !reference.is_empty();
            format!("{}{reference}{place}", if is_repeated { "" } else { &name }).trim_start().to_owned()
        };
        let more =
            positions.len().checked_sub(MOST_LISTED).filter(|more| *more > 0).map(|more| format!("and {more} more"));
        positions.iter().take(MOST_LISTED).map(describe).chain(more).collect::<Vec<_>>().join("; ")
    }

    /// The short text before a control, which may say what its value is of: "Priority" before "High ▾".
    pub fn caption(&self, position: usize) -> Option<&str> {
        let before = || self.text_before(position).map(|text| self.title(text));
        self.nodes[position]
            .label
            .as_deref()
            .and_then(|label| label.rsplit(BESIDE).next())
            .or_else(before)
            .filter(|text| text.len() <= NAME)
    }

    /// The short text before a field, or before the frame that a library draws around it.
    pub fn text_above_field(&self, position: usize) -> Option<&str> {
        let frame = self.parent(position).filter(|parent| parent + 1 == position && self.nodes[*parent].clickable);
        self.text_before(frame.unwrap_or(position)).map(|text| self.title(text)).filter(|text| text.len() <= NAME)
    }

    /// The header of the column that the node is in, where a snapshot has a node for each cell.
    pub fn column_header(&self, position: usize) -> Option<&str> {
        let cell = self.ancestors(position).find(|above| self.role(*above).is_cell())?;
        let table = self.ancestors(cell).find(|above| matches!(self.role(*above), Role::Table | Role::Grid))?;
        let first = self.descendants(table).take(4).find(|at| self.role(*at) == Role::ColumnHeader)?;
        let column = self.siblings(cell).position(|at| at == cell)?;
        let is_aligned = self.siblings(first).count() == self.siblings(cell).count();
        self.siblings(first).nth(column).filter(|_| is_aligned).map(|header| self.title(header))
    }

    /// Whether the node shows a value and an arrow, as a drop-down with no role does.
    pub fn looks_like_drop_down(&self, position: usize) -> bool {
        self.nodes[position].has_arrow || self.title(position).ends_with(['▾', '▼', '▿', '⌄', '⏷'])
    }
}

fn first_words(texts: Vec<&str>, room: usize) -> String {
    Line::of_texts(texts, room).cells.into_iter().map(|cell| cell.name).collect::<Vec<_>>().join(" | ")
}
