//! The text around a control that tells it from its look-alikes: its row, and its sections.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Layout, SMALL_WRAPPER};
use crate::Role;

/// A row or card has at most this many nodes. Anything larger is a part of the page.
const LARGEST_ITEM: usize = 100;

/// How far along its siblings a control's text reaches when no element wraps the two.
const LONGEST_RUN: usize = 12;

/// A card holds at least this many nodes. Fewer are an icon and its word.
const FEWEST_IN_CARD: usize = 3;

impl<'a> Layout<'a> {
    /// Whether the node is one of a series, such as a row.
    pub fn is_item(&self, position: usize) -> bool {
        match self.role(position) {
            Role::Row | Role::ListItem => true,
            Role::Article => self.has_feed,
            Role::Generic | Role::Group => self.is_card(position),
            _ => false,
        }
    }

    /// Whether the node is a row that no role marks: it holds several things, and so does a neighbour of its kind.
    fn is_card(&self, position: usize) -> bool {
        let is_full = |at: usize| {
            let node = &self.nodes[at];
            node.role == self.role(position)
                && node.name.is_empty()
                && !self.wraps_page(at)
                && (node.clickable || node.role == Role::Group)
                && (FEWEST_IN_CARD..LARGEST_ITEM).contains(&self.descendants(at).len())
        };
        let is_sibling = |at: &usize| *at < self.nodes.len() && self.parent(*at) == self.parent(position);
        let previous =
            || std::iter::successors(position.checked_sub(1), |at| self.parent(*at)).take(8).find(is_sibling);
        let next = Some(self.subtree(position).end).filter(is_sibling);
        // One that holds a control is a row even if it is the only one that a filter has left.
        let holds_control =
            || self.nodes[position].clickable && self.descendants(position).any(|at| self.role(at).is_control());
        is_full(position) && (next.is_some_and(is_full) || previous().is_some_and(is_full) || holds_control())
    }

    /// Whether the node is a plain box around the page's main content. It may listen for clicks, but is no row or control.
    pub fn wraps_page(&self, position: usize) -> bool {
        self.role(position) == Role::Generic && self.main.is_some_and(|main| self.descendants(position).contains(&main))
    }

    /// Whether the node is a list or a part of the page that only listens for the clicks on what it holds.
    pub fn is_pane(&self, position: usize) -> bool {
        // A row may wrap its content in a box that looks like a row too.
        let own = usize::from(self.is_item(position));
        let mut rows = self.descendants(position).take(40).filter(|part| self.is_item(*part));
        self.wraps_page(position) || !self.role(position).is_control() && rows.nth(own).is_some()
    }

    /// The one box that ticks the row, if the node is such a row.
    pub fn box_of_row(&self, position: usize) -> Option<usize> {
        let is_row = self.is_item(position) && self.nodes[position].states.checked.is_none();
        let mut boxes = self.descendants(position).filter(|at| is_row && self.role(*at).is_checkable());
        boxes.next().filter(|_| boxes.next().is_none())
    }

    /// What the node says, cell by cell, without the names of the buttons and fields in it.
    pub fn texts_in(&self, position: usize) -> Vec<&'a str> {
        let says = |at: &usize| !self.role(*at).is_control() || self.role(*at) == Role::Link;
        self.cells(self.descendants(position).take(LARGEST_ITEM).filter(says))
    }

    /// The texts of these nodes, with each cell of a row by itself.
    pub fn cells(&self, positions: impl IntoIterator<Item = usize>) -> Vec<&'a str> {
        let cells = positions.into_iter().flat_map(|at| self.nodes[at].name.split(" | "));
        cells.map(|cell| cell.trim_matches([' ', '|'])).filter(|cell| cell.contains(char::is_alphanumeric)).collect()
    }

    /// What the control's row, list item or card says, in page order.
    pub fn row(&self, position: usize) -> Vec<usize> {
        let small = self.ancestors(position).take_while(|above| self.subtree(*above).len() <= LARGEST_ITEM);
        let items = small.filter(|above| self.is_item(*above)).map(|item| self.subtree(item));
        let alone = |range: &Range<usize>| {
            let look_alikes = self.look_alikes(position);
            look_alikes[look_alikes.partition_point(|at| *at < range.start)..]
                .iter()
                .take_while(|at| range.contains(at))
                .all(|at| {
                    let mut apart = self.ancestors(*at).take_while(|above| !self.subtree(*above).contains(&position));
                    *at == position || apart.any(|above| self.is_item(above))
                })
        };
        let in_all_parts = |item: Range<usize>| {
            let parts = self.parts_of_row(&item.start).iter();
            parts.flat_map(|part| self.texts_about(position, self.descendants(*part))).collect::<Vec<_>>()
        };
        let around =
            std::iter::once_with(|| self.territory(position)).flatten().map(|range| self.texts_about(position, range));
        items.filter(alone).map(in_all_parts).chain(around).find(|texts| !texts.is_empty()).unwrap_or_default()
    }

    /// The row, with the others that a grid draws as one with it.
    fn parts_of_row<'s>(&'s self, row: &'s usize) -> &'s [usize] {
        let key = |at: usize| {
            let index = self.nodes[at].row_index?;
            Some((self.ancestors(at).find(|above| matches!(self.role(*above), Role::Grid | Role::TreeGrid))?, index))
        };
        let all = || {
            let mut parts: FxHashMap<_, Vec<usize>> = FxHashMap::default();
            for (at, key) in (0..self.nodes.len()).filter_map(|at| Some((at, key(at)?))) {
                parts.entry(key).or_default().push(at);
            }
            parts
        };
        // More parts than the left, the middle and the right are rows that are numbered wrongly.
        let parts =
            key(*row).and_then(|key| self.row_parts.get_or_init(all).get(&key)).filter(|parts| parts.len() <= 3);
        parts.map_or(std::slice::from_ref(row), Vec::as_slice)
    }

    /// The headings and named containers that the node is under, nearest first.
    pub fn sections(&self, position: usize) -> Vec<usize> {
        // The name of a row or cell is all its text, the control's own included.
        let names_a_part = |above: &usize| {
            !matches!(
                self.role(*above),
                Role::Root
                    | Role::Row
                    | Role::Cell
                    | Role::GridCell
                    | Role::RowHeader
                    | Role::ColumnHeader
                    | Role::Heading
            )
        };
        let outside = self.headings(position).filter(|heading| !self.subtree(*heading).contains(&position));
        let mut sections: Vec<usize> = self.ancestors(position).filter(names_a_part).chain(outside).collect();
        sections.retain(|section| !self.title(*section).is_empty());
        sections.sort_unstable_by(|one, other| other.cmp(one));
        sections.dedup_by_key(|section| self.title(*section));
        sections
    }

    /// The sections that have a name of their own. The title of any other is made of all that it holds, and changes with that.
    pub fn named_sections(&self, position: usize) -> impl Iterator<Item = usize> {
        let has_name = |at: &usize| !self.nodes[*at].name.is_empty() || self.role(*at) == Role::Heading;
        self.sections(position).into_iter().filter(has_name)
    }

    /// The texts that open the containers of the node, as a caption or a legend does, nearest first.
    pub fn captions(&self, position: usize) -> Vec<usize> {
        let caption = |above: usize| {
            let first = self.subtree(above + 1);
            let is_line = first.len() <= SMALL_WRAPPER && !first.contains(&position) && !self.is_item(first.start);
            first.take(if is_line { SMALL_WRAPPER } else { 0 }).find(|at| !self.nodes[*at].name.is_empty())
        };
        self.ancestors(position).filter_map(caption).filter(|caption| self.describes(*caption)).collect()
    }

    /// The nodes that belong to this control and to none of its look-alikes, on a page that marks no rows.
    fn territory(&self, position: usize) -> Option<Range<usize>> {
        let look_alikes = self.look_alikes(position);
        let index = look_alikes.binary_search(&position).ok().filter(|_| look_alikes.len() > 1)?;
        let previous = index.checked_sub(1).map(|index| look_alikes[index]);
        let next = look_alikes.get(index + 1).copied();
        let is_own =
            |above: &usize| ![previous, next].iter().flatten().any(|other| self.subtree(*above).contains(other));
        let own = self.subtree(self.ancestors(position).take_while(is_own).last().unwrap_or(position));
        let is_named = own.start != position && !self.nodes[own.start].name.is_empty();
        if is_named || !self.texts_about(position, own.clone()).is_empty() {
            return Some(own).filter(|own| own.len() <= LARGEST_ITEM);
        }

        let siblings =
            self.parent(own.start).map_or(0..self.nodes.len(), |parent| parent + 1..self.subtree(parent).end);
        let first = look_alikes[look_alikes.partition_point(|at| *at < siblings.start)];
        let stays =
            |at: &usize| self.role(*at) != Role::Heading && next.is_none_or(|next| !self.subtree(*at).contains(&next));
        // One heading, and then the first of several controls: the text of each must follow it.
        let heading = self.headings(first).next();
        let shares_heading = [previous, next].iter().flatten().any(|other| self.headings(*other).next() == heading);
        let text_follows = first == siblings.start || (heading == first.checked_sub(1) && shares_heading);
        // A box has its text after it, but a group of them has its question before.
        if text_follows || self.role(position).is_checkable() && self.role(own.start) != Role::RadioGroup {
            let after = (own.end..next.unwrap_or(usize::MAX).min(siblings.end)).take(LONGEST_RUN);
            return Some(own.end..own.end + after.take_while(stays).count());
        }
        let apart =
            |other: usize| self.ancestors(other).take_while(|above| !self.subtree(*above).contains(&position)).last();
        let start =
            previous.map_or(0, |previous| self.subtree(apart(previous).unwrap_or(previous)).end).max(siblings.start);
        let before = start.max(own.start.saturating_sub(LONGEST_RUN))..own.start;
        Some(before.clone().rfind(|at| !stays(at)).unwrap_or(before.start)..own.start)
    }

    /// The texts in `range` that can describe the control, less those of other items nested there.
    fn texts_about(&self, position: usize, range: Range<usize>) -> Vec<usize> {
        let mut texts = Vec::new();
        let mut at = range.start;
        while at < range.end.min(range.start + LARGEST_ITEM) {
            let holds_it = self.subtree(at).contains(&position);
            let is_text = !holds_it && !self.nodes[at].name.is_empty() && !self.is_item(at);
            // A cell's name is all its text, which is told apart better piece by piece.
            let is_sum = matches!(self.role(at), Role::Cell | Role::GridCell) && self.subtree(at).len() > 1;
            if is_text && !is_sum && self.describes(at) {
                texts.push(at);
            }
            // The name of an element with no role is its tooltip, and not its text.
            let says_all = is_text && !is_sum && self.role(at) != Role::Generic;
            let skip = at == position || (!holds_it && self.is_item(at)) || says_all;
            at = if skip { self.subtree(at).end } else { at + 1 };
        }
        texts
    }

    /// A neighbouring "Delete" says nothing about which row this is.
    fn describes(&self, position: usize) -> bool {
        let role = self.role(position);
        let is_same = |other: &usize| *other == position || self.lead_to_one_place(position, *other);
        match role {
            Role::Link => self.look_alikes(position).iter().take(3).all(is_same),
            Role::Button => self.nodes[position].states.expanded.is_some() && self.look_alikes(position).len() == 1,
            _ => !role.is_control(),
        }
    }
}
