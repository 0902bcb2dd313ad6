//! The snapshot tree. It is a flat list in document order, so no depth can overflow the stack.

use std::ops::Range;

use crate::{Block, Node, Ref};

/// One document of the page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameInfo {
    /// Its number, as in [`NodeId::document`](crate::NodeId::document).
    pub document: u32,
    /// Its origin as the browser reports it, such as `https://example.com`, or `null` if opaque.
    pub origin: String,
}

/// What a page showed at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The page's address.
    pub url: String,
    /// The page's title.
    pub title: String,
    /// Every node, each directly followed by its descendants.
    pub nodes: Vec<Node>,
    /// The documents that the nodes came from.
    pub frames: Vec<FrameInfo>,
    /// Elements whose ref an earlier snapshot showed and this one doesn't: included on request, or inert now.
    pub aside: Vec<Node>,
    /// The text that a live page shows, with the punctuation that the nodes leave out.
    pub visible_text: String,
    /// The same piece by piece, if the snapshot was taken [for reading](crate::SnapshotOptions::for_reading).
    pub blocks: Vec<Block>,
    /// The position of the node that the fragment of the address points at.
    pub anchor: Option<usize>,
}

impl Snapshot {
    /// The position of the node that has this ref.
    pub fn position(&self, reference: Ref) -> Option<usize> {
        self.nodes.iter().position(|node| node.reference == Some(reference))
    }

    /// The element that a ref names, if it is in this snapshot.
    pub fn target(&self, reference: Ref) -> Option<Target> {
        let node = self.nodes.iter().chain(&self.aside).find(|node| node.reference == Some(reference))?;
        let frame = self.frames.iter().find(|frame| frame.document == node.id.document);
        let origin = frame.map(|frame| frame.origin.clone());
        Some(Target { reference, node: node.clone(), origin, title: node.name.clone(), row: None })
    }

    /// The element at a position, to picture it or to pass it to a script. It need not have a ref; messages then
    /// name it by that of the element around it.
    pub fn target_to_read(&self, position: usize) -> Option<Target> {
        let node = self.nodes.get(position)?.clone();
        let reference =
            node.reference.or_else(|| self.ancestors(position).find_map(|above| self.nodes[above].reference));
        Some(Target { node, ..self.target(reference?)? })
    }

    /// The positions of a node's descendants.
    pub fn descendants(&self, position: usize) -> Range<usize> {
        let depth = self.nodes.get(position).map_or(0, |node| node.depth);
        let below = self.nodes.iter().skip(position + 1).take_while(|node| node.depth > depth);
        position + 1..position + 1 + below.count()
    }

    /// The position of each node's parent.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut path: Vec<(usize, u32)> = Vec::new();
        let parent_of = |(position, node): (usize, &Node)| {
            while path.pop_if(|(_, depth)| *depth >= node.depth).is_some() {}
            let parent = path.last().map(|(parent, _)| *parent);
            path.push((position, node.depth));
            parent
        };
        self.nodes.iter().enumerate().map(parent_of).collect()
    }

    /// The position after each node's last descendant, from the [`parents`](Self::parents).
    pub fn ends(parents: &[Option<usize>]) -> Vec<usize> {
        let mut ends: Vec<usize> = (1..=parents.len()).collect();
        for (position, &parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = parent {
                ends[parent] = ends[parent].max(ends[position]);
            }
        }
        ends
    }

    /// The positions of a node's ancestors, nearest first.
    pub fn ancestors(&self, position: usize) -> impl Iterator<Item = usize> {
        let mut depth = self.nodes.get(position).map_or(0, |node| node.depth);
        self.nodes.iter().enumerate().take(position).rev().filter_map(move |(above, node)| {
            let is_ancestor = node.depth < depth;
            depth = depth.min(node.depth);
            is_ancestor.then_some(above)
        })
    }

    /// The positions of the innermost dialog that holds a node, and of its descendants.
    pub fn dialog_around(&self, position: usize) -> Option<Range<usize>> {
        let dialog = self.ancestors(position).find(|above| self.nodes[*above].role.is_dialog())?;
        Some(dialog..self.descendants(dialog).end)
    }

    /// Lets `edit` rewrite every string that came from the page. This is how secrets leave the tree.
    pub fn edit_text(&mut self, mut edit: impl FnMut(&mut String)) {
        edit(&mut self.url);
        edit(&mut self.title);
        edit(&mut self.visible_text);
        self.blocks.iter_mut().for_each(|block| edit(&mut block.text));
        self.nodes.iter_mut().chain(&mut self.aside).for_each(|node| node.edit_text(&mut edit));
    }
}

/// An element to act on. Only [`Snapshot::target`] makes one, so an invented ref reaches no browser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    reference: Ref,
    node: Node,
    origin: Option<String>,
    /// What a step calls it, and the row that tells it from its look-alikes.
    pub(crate) title: String,
    pub(crate) row: Option<String>,
}

impl Target {
    /// Its ref.
    pub fn reference(&self) -> Ref {
        self.reference
    }

    /// The node as the snapshot had it.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The origin of the document that holds it.
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }
}

impl std::fmt::Display for Target {
    /// As a step names it: `role:button "Delete" in "Ada | Admin"`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "role:{}", self.node.role_name())?;
        if !self.title.is_empty() {
            write!(f, " {:?}", self.title)?;
        }
        self.row.iter().try_for_each(|row| write!(f, " in {row:?}"))
    }
}
