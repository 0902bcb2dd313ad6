//! The facts of a document as a tree that can be walked up, down and along references.

use std::{cell::OnceCell, iter, ops::Index};

use rustc_hash::FxHashMap;

use super::{
    facts::{Flag, Item},
    rows::Rows,
};

/// Items in document order, addressed by position. The root is at 0.
pub(super) struct Dom {
    items: Rows,
    parents: Vec<Option<usize>>,
    ends: Vec<usize>,
    shown: Vec<bool>,
    /// Many documents have no references to follow.
    positions: OnceCell<FxHashMap<u32, usize>>,
}

impl Index<usize> for Dom {
    type Output = Item;

    fn index(&self, at: usize) -> &Item {
        &self.items[at]
    }
}

impl Dom {
    pub fn new(items: Rows) -> Self {
        let dom = Self::link(items);
        let owns = dom.items.iter().filter_map(Item::extra).any(|extra| !extra.owns.is_empty());
        let is_shuffled = |at: usize| {
            let (Some(place), next) = (dom.place_in_grid(at), dom.end(at)) else { return false };
            dom.place_in_grid(next).is_some_and(|later| place > later) && dom.parent(at) == dom.parent(next)
        };
        if owns || (0..dom.len()).any(is_shuffled) { dom.rearrange() } else { dom }
    }

    fn link(items: Rows) -> Self {
        let mut parents = Vec::with_capacity(items.len());
        let mut ends = vec![items.len(); items.len()];
        let mut shown = Vec::with_capacity(items.len());
        let mut path: Vec<usize> = Vec::new();
        for (at, item) in items.iter().enumerate() {
            while let Some(closed) = path.pop_if(|open| items[*open].depth >= item.depth) {
                ends[closed] = at;
            }
            parents.push(path.last().copied());
            let styled = path.last().filter(|_| item.is_text()).map_or(item, |parent| &items[*parent]);
            let is_hidden = [Flag::Unrendered, Flag::Invisible, Flag::Clipped].into_iter().any(|flag| styled.is(flag));
            shown.push(!is_hidden && !item.is(Flag::Clipped));
            path.push(at);
        }
        Self { items, parents, ends, shown, positions: OnceCell::new() }
    }

    /// The row and column that an item states. Grids that recycle their rows draw them by these, in any order of markup.
    fn place_in_grid(&self, at: usize) -> Option<[Option<u32>; 2]> {
        let item = self.items.get(at)?;
        let place = ["aria-rowindex", "aria-colindex"].map(|name| item.attribute(name)?.trim_ascii().parse().ok());
        (place != [None; 2]).then_some(place)
    }

    /// Puts a grid in its stated order, and moves what `aria-owns` names under its owner. The first claim wins, and a
    /// circular one is void.
    fn rearrange(mut self) -> Self {
        let mut adopted: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        let mut moved = vec![false; self.len()];
        for owner in 0..self.end(0) {
            let claims = self[owner].extra().map(|extra| extra.owns.clone()).unwrap_or_default();
            for id in claims {
                let Some(child) = self.find(id).filter(|child| *child < self.end(0) && !moved[*child]) else {
                    continue;
                };
                if self.is_shown(owner) && child != owner && self.ancestors(owner).all(|above| above != child) {
                    moved[child] = true;
                    self.parents[child] = Some(owner);
                    adopted.entry(owner).or_default().push(child);
                }
            }
        }
        let mut items = Vec::with_capacity(self.len());
        let mut stack: Vec<_> =
            (0..self.len()).rev().filter(|at| self.parents[*at].is_none()).map(|at| (at, 0)).collect();
        while let Some((at, depth)) = stack.pop() {
            let own = self.children(at).filter(|child| !moved[*child]);
            let mut children: Vec<_> = own.chain(adopted.remove(&at).unwrap_or_default()).collect();
            if children.iter().all(|child| self.place_in_grid(*child).is_some()) {
                children.sort_by_key(|child| self.place_in_grid(*child));
            }
            stack.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            let mut item = self[at].clone();
            item.depth = depth;
            items.push(item);
        }
        Self::link(items.into())
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The position of the element with this number.
    pub fn find(&self, id: u32) -> Option<usize> {
        // An element that is reported twice has its hidden content the second time.
        let positions =
            || self.items.iter().zip(0..).filter(|(item, _)| !item.is_text()).map(|(item, at)| (item.id, at));
        self.positions.get_or_init(|| positions().collect()).get(&id).copied()
    }

    /// The position after an item's last descendant.
    pub fn end(&self, at: usize) -> usize {
        self.ends.get(at).copied().unwrap_or_default()
    }

    pub fn contains(&self, above: usize, at: usize) -> bool {
        (above..self.end(above)).contains(&at)
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        self.parents[at]
    }

    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        iter::successors(self.parent(at), |above| self.parent(*above))
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let inside = move |child: usize| (child < self.end(at)).then_some(child);
        iter::successors(inside(at + 1), move |child| inside(self.end(*child)))
    }

    /// The item whose styles apply: text has those of its parent.
    pub fn styled(&self, at: usize) -> &Item {
        &self[self.parent(at).filter(|_| self[at].is_text()).unwrap_or(at)]
    }

    /// Whether a person can see it, or scroll to it.
    pub fn is_shown(&self, at: usize) -> bool {
        self.shown[at]
    }

    /// Whether it is text that shows more than white space.
    pub fn is_words(&self, at: usize) -> bool {
        let item = &self[at];
        item.is_text() && !item.is(Flag::Generated) && !item.data.trim().is_empty() && self.is_shown(at)
    }

    /// For each item, whether `test` holds for it or for one of its descendants.
    pub fn any_within(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut found = vec![false; self.len()];
        for at in (0..self.len()).rev() {
            found[at] = found[at] || test(at);
            if let Some(parent) = self.parent(at) {
                found[parent] |= found[at];
            }
        }
        found
    }

    /// For each item, whether `test` holds for it or for one of its ancestors.
    pub fn any_around(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut found = Vec::with_capacity(self.len());
        for at in 0..self.len() {
            found.push(self.parent(at).is_some_and(|parent| found[parent]) || (!self[at].is_text() && test(at)));
        }
        found
    }
}
