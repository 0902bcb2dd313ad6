//! The bar above a list whose rows can be ticked: its box for all rows, and the commands for the ticked ones.

use std::ops::Range;

use pelorus_aria::{Layout, Role, Toggle};

/// How many nodes before the first row its bar may start.
const LONGEST_BAR: usize = 60;

pub(super) struct SelectionBar(Range<usize>);

impl SelectionBar {
    /// It starts with a nameless box that is in none of the rows.
    pub fn of(layout: &Layout<'_>) -> Option<Self> {
        let is_header = |row: usize| layout.descendants(row).any(|at| layout.role(at) == Role::ColumnHeader);
        let row_of = |at: usize| ticked_by(layout, at).filter(|row| !is_header(*row));
        let mut boxes = (0..layout.nodes.len()).filter(|at| layout.role(*at) == Role::Checkbox).peekable();
        let all = std::iter::from_fn(|| boxes.next_if(|at| row_of(*at).is_none())).last()?;
        let (first, second) = (row_of(boxes.next()?)?, row_of(boxes.next()?)?);
        let is_nameless = layout.nodes[all].name.is_empty() && layout.nodes[all].label.is_none();
        let is_list = layout.parent(first) == layout.parent(second);
        (is_nameless && is_list && first.saturating_sub(all) < LONGEST_BAR).then_some(Self(all..first))
    }

    /// The box that ticks every row.
    pub fn box_for_all(&self) -> usize {
        self.0.start
    }

    /// The bar's command, if its one rival is in a ticked row. The pointer that ticked that row has brought the rival up.
    pub fn command_among(&self, layout: &Layout<'_>, rivals: &[usize]) -> Option<usize> {
        let &[command, rival] = rivals else { return None };
        let tick = layout.ancestors(rival).find_map(|row| layout.box_of_row(row))?;
        (self.0.contains(&command) && layout.nodes[tick].states.checked == Some(Toggle::On)).then_some(command)
    }
}

/// The row that a box ticks.
fn ticked_by(layout: &Layout<'_>, position: usize) -> Option<usize> {
    let row = layout.ancestors(position).find(|above| layout.is_item(*above))?;
    (layout.box_of_row(row) == Some(position)).then_some(row)
}
