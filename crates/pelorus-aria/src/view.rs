//! Chooses the nodes of a snapshot that get written.

use crate::{Node, Ref, Role, Snapshot, SnapshotOptions};

/// A node, at the depth that it has among the chosen ones.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub node: &'a Node,
    pub position: usize,
    pub depth: u32,
}

/// A scope that a snapshot from a file can't be narrowed to.
#[derive(Debug, thiserror::Error)]
pub enum ScopeError {
    /// The ref is not there.
    #[error("the snapshot has no ref {0}")]
    UnknownRef(Ref),
    /// The scope is CSS.
    #[error("the scope {0:?} is not a ref, and CSS needs a live page")]
    NeedsPage(String),
}

impl Snapshot {
    /// Applies `options.scope` to a snapshot that was read from a file. A live one is scoped as it is taken.
    pub fn scoped(mut self, options: &SnapshotOptions) -> Result<Self, ScopeError> {
        let Some(scope) = &options.scope else { return Ok(self) };
        let reference = scope.parse().map_err(|_| ScopeError::NeedsPage(scope.clone()))?;
        let position = self.position(reference).ok_or(ScopeError::UnknownRef(reference))?;
        let range = position..self.descendants(position).end;
        self.nodes = self.nodes.drain(range).collect();
        let top = self.nodes.first().map_or(0, |node| node.depth);
        self.nodes.iter_mut().for_each(|node| node.depth -= top);
        Ok(self)
    }

    /// The nodes that the options ask for.
    pub(crate) fn view(&self, options: &SnapshotOptions) -> Vec<Shown<'_>> {
        let mut excluded_depth = None;
        let mut view = self.choose(|_, node, parent| {
            excluded_depth = excluded_depth.filter(|depth| node.depth > *depth);
            if excluded_depth.is_none() && options.exclude_roles.iter().any(|role| role == node.role_name()) {
                excluded_depth = Some(node.depth);
            }
            // Its text is all that tells one control with no name from another.
            let describes = |parent: &Node| parent.clickable && parent.name.is_empty();
            let wanted = !options.interactive
                || node.is_interactive()
                || (matches!(node.role, Role::Text | Role::Heading | Role::Img) && parent.is_some_and(describes));
            wanted && excluded_depth.is_none()
        });
        view.retain(|shown| options.depth.is_none_or(|limit| shown.depth <= limit));
        view
    }

    /// The nodes at these positions, and their ancestors.
    pub(crate) fn with_ancestors(&self, positions: impl IntoIterator<Item = usize>) -> Vec<Shown<'_>> {
        let parents = self.parents();
        let mut kept = vec![false; self.nodes.len()];
        for position in positions {
            let mut next = Some(position).filter(|position| *position < kept.len());
            while let Some(at) = next.filter(|at| !kept[*at]) {
                kept[at] = true;
                next = parents[at];
            }
        }
        self.choose(|position, _, _| kept[position])
    }

    /// The nodes that `keep` accepts, given each with its position and its nearest kept ancestor.
    fn choose(&self, mut keep: impl FnMut(usize, &Node, Option<&Node>) -> bool) -> Vec<Shown<'_>> {
        let mut path: Vec<Shown<'_>> = Vec::new();
        let mut view = Vec::with_capacity(self.nodes.len());
        for (position, node) in self.nodes.iter().enumerate() {
            while path.pop_if(|above| above.node.depth >= node.depth).is_some() {}
            if keep(position, node, path.last().map(|above| above.node)) {
                let shown = Shown { node, position, depth: path.last().map_or(0, |above| above.depth + 1) };
                path.push(shown);
                view.push(shown);
            }
        }
        view
    }
}
