//! Joins the documents of a page into one snapshot.

use rustc_hash::FxHashMap;

use super::{
    dom::Dom,
    element::Document,
    facts::{Facts, Flag},
    outline::{Line, outline},
    prose::{self, Blocks},
    registry::{Claim, Registry},
    words,
};
use crate::{FrameInfo, NodeId, Position, Role, Snapshot, SnapshotOptions};

/// One document as it was read.
#[derive(Debug)]
pub struct Reading {
    /// Which document it is.
    pub frame: FrameInfo,
    /// The frame element that holds it; `None` for the main document.
    pub owner: Option<NodeId>,
    /// What was found in it.
    pub facts: Facts,
}

/// A line, and whether something modal or inert puts it out of reach.
struct Placed {
    line: Line,
    inert: bool,
    is_anchor: bool,
}

impl Registry {
    /// The snapshot of a page, from the readings of its documents, the main one first.
    pub fn snapshot(&mut self, readings: Vec<Reading>, options: &SnapshotOptions) -> Snapshot {
        let Some(main) = readings.first() else { return Snapshot::default() };
        self.turn_to(main.frame.document);
        let (url, title) = (main.facts.url.clone(), words::tidy(&main.facts.title));
        let mut snapshot = Snapshot { url, title, ..Snapshot::default() };
        let mut documents = FxHashMap::default();
        for Reading { frame, owner, facts } in readings {
            documents.insert(owner, self.lay_out(frame.document, facts, options, &mut snapshot));
            snapshot.frames.push(frame);
        }
        let mut placed = join(documents);
        if let Some(Placed { line: root, inert, .. }) = placed.first_mut() {
            (root.element.node.role, root.element.node.name) = (Role::Root, snapshot.title.clone());
            (root.element.wants_ref, root.element.node.states.scrollable, *inert) = (true, false, false);
        }
        snapshot.anchor = placed.iter().position(|placed| placed.is_anchor);
        let is_whole = options.scope.is_none();
        let mut claims = Vec::with_capacity(placed.len());
        snapshot.nodes.reserve(placed.len());
        for (position, Placed { line, inert, .. }) in placed.into_iter().enumerate() {
            let Line { element, context, fingerprint, .. } = line;
            if element.wants_ref && inert {
                snapshot.aside.push(element.node.clone());
            } else if element.wants_ref {
                let context = is_whole.then_some(context);
                claims.push(Claim { position, context, fingerprint, on_request: element.on_request });
            }
            snapshot.nodes.push(element.node);
        }
        self.issue(&mut snapshot, claims, is_whole);
        snapshot.aside.retain_mut(|node| {
            node.reference = self.earlier(node);
            node.reference.is_some()
        });
        if is_whole {
            self.previous = snapshot.clone();
        }
        snapshot
    }

    fn lay_out(&self, number: u32, facts: Facts, options: &SnapshotOptions, snapshot: &mut Snapshot) -> Vec<Placed> {
        let mut document = Document::new(number, Dom::new(facts.items), facts.overlay.as_ref(), options);
        let mut lines = outline(&mut document);
        let dom = &document.dom;
        let requested = self.requested(number).into_iter().filter_map(|id| dom.find(id));
        let unseen = options.unseen.iter().filter(|id| id.document == number).map(|id| id.element).collect();
        snapshot.visible_text.push_str(&prose::visible_text(dom, &document.roles, &unseen));
        if options.for_reading {
            let (blocks, first) = (Blocks::read(dom, &document.roles), snapshot.blocks.len());
            for line in &mut lines {
                let own = blocks.of(line.items.clone());
                line.element.node.blocks = first + own.start..first + own.end;
            }
            snapshot.blocks.extend(blocks.list);
        }
        snapshot.aside.extend(requested.map(|at| document.node(at).0));
        if let Some(root) = lines.first_mut() {
            root.element.node.states.scrollable = dom[0].is(Flag::Scrolls) && !dom[0].is(Flag::Outside);
        }
        // A modal dialog escapes an inert ancestor.
        let in_modal = dom.any_around(|at| Some(dom[at].id) == facts.modal);
        let inert = dom.any_around(|at| dom[at].has("inert") && (facts.modal.is_none() || in_modal[at]));
        let anchor = facts.anchor.and_then(|id| dom.find(id));
        // A heading may hold the anchor that names it.
        let is_anchor = |line: &Line, anchor: usize| {
            line.items.start >= anchor || (line.element.node.role == Role::Heading && line.items.contains(&anchor))
        };
        let place = |mut line: Line| {
            document.layers.mark(line.at, &mut line.element.node);
            let (node, is_behind) = (&mut line.element.node, facts.modal.is_some() && !in_modal[line.at]);
            node.modal |= Some(dom[line.at].id) == facts.modal && node.role.is_dialog();
            node.is_covered |= is_behind && line.at > 0;
            Placed {
                inert: inert[line.at] || is_behind,
                is_anchor: anchor.is_some_and(|anchor| is_anchor(&line, anchor)),
                line,
            }
        };
        lines.into_iter().map(place).collect()
    }
}

/// Puts the lines of each frame's document under the line of its element.
fn join(mut documents: FxHashMap<Option<NodeId>, Vec<Placed>>) -> Vec<Placed> {
    let main = documents.remove(&None).unwrap_or_default();
    let mut joined = Vec::with_capacity(main.len());
    let mut open = vec![(main.into_iter(), 0, false, Position::default())];
    while let Some((lines, depth, inert, corner)) = open.last_mut() {
        let Some(mut placed) = lines.next() else {
            open.pop();
            continue;
        };
        placed.inert |= *inert;
        let element = &mut placed.line.element;
        element.node.depth += *depth;
        if let Some(bounds) = &mut element.node.bounds {
            (bounds.x, bounds.y) = (bounds.x.saturating_add(corner.x), bounds.y.saturating_add(corner.y));
        }
        let inner = if element.node.is_text() { None } else { documents.remove(&Some(element.node.id)) };
        if let Some(mut lines) = inner.map(Vec::into_iter) {
            if element.outside && lines.len() <= 1 {
                continue;
            }
            // To scroll a frame is to scroll the root of its document.
            if let Some(root) = lines.next().map(|root| root.line.element.node).filter(|root| root.states.scrollable) {
                (element.node.id, element.node.states.scrollable, element.wants_ref) = (root.id, true, true);
            }
            // It may load only once it has been scrolled to.
            element.wants_ref |= lines.len() == 0;
            open.push((
                lines,
                element.node.depth,
                placed.inert,
                element.node.bounds.as_deref().copied().unwrap_or_default(),
            ));
        } else if element.outside {
            continue;
        } else if element.node.role == Role::Iframe {
            // It did not answer, which is not the same as being empty.
            (element.node.states.busy, element.wants_ref) = (true, true);
        }
        joined.push(placed);
    }
    joined
}
