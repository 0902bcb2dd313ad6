//! Issues refs, and remembers which element each one names.

use std::{
    cell::LazyCell,
    collections::VecDeque,
    hash::{BuildHasher, Hash},
};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::look_alike;
use crate::{Node, NodeId, Ref, Role, Snapshot, matching};

/// How many pages keep their refs, among the open tabs and those left behind.
const PAGES: usize = 32;
/// How many refs of elements that are gone a page keeps, in case they come back.
const ABSENT: usize = 20_000;

/// Marks a node as a control until it is known which ref it gets. Issued refs count from 1.
const UNISSUED: Ref = Ref { frame: 0, element: 0 };

/// The refs of all tabs of one browser page.
#[derive(Debug, Default)]
pub struct Registry {
    /// The most recently read comes first.
    pages: VecDeque<PageRefs>,
    /// The last whole snapshot of that page, whose refs may pass to what the page draws in their place.
    pub(super) previous: Snapshot,
    main_elements: u32,
    frames: u32,
}

#[derive(Debug, Default)]
struct PageRefs {
    document: u32,
    entries: FxHashMap<NodeId, IssuedRef>,
    requested: FxHashSet<NodeId>,
    /// The last ref of each frame's document.
    frames: FxHashMap<u32, Ref>,
}

#[derive(Debug)]
struct IssuedRef {
    reference: Ref,
    /// A hash of the role and the name.
    kind: u64,
    context: String,
    fingerprint: u64,
    had_look_alikes: bool,
}

/// A node that is to have a ref.
pub(super) struct Claim {
    pub position: usize,
    /// The words of its row; `None` if the row was not read whole.
    pub context: Option<String>,
    /// How it is built into the page.
    pub fingerprint: u64,
    pub on_request: bool,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn kind(node: &Node) -> u64 {
    // A page stays the same page under a new title.
    hash((node.role, if node.role == Role::Root { "" } else { &node.name }))
}

impl Registry {
    /// The element that a ref was issued for.
    pub fn element(&self, reference: Ref) -> Option<NodeId> {
        let mut entries = self.pages.iter().flat_map(|page| &page.entries);
        entries.find(|(_, entry)| entry.reference == reference).map(|(id, _)| *id)
    }

    /// The elements of a document that got a ref only because options included them.
    pub fn requested(&self, document: u32) -> Vec<u32> {
        let requested = self.pages.iter().flat_map(|page| &page.requested);
        requested.filter(|id| id.document == document).map(|id| id.element).collect()
    }

    /// Makes the page of this main document the one that refs are issued for.
    pub(super) fn turn_to(&mut self, document: u32) {
        let known = self.pages.iter().position(|page| page.document == document);
        if known != Some(0) {
            self.previous = Snapshot::default();
        }
        let page = known.and_then(|at| self.pages.remove(at)).unwrap_or(PageRefs { document, ..PageRefs::default() });
        self.pages.push_front(page);
        self.pages.truncate(PAGES);
    }

    /// The ref that a node was given earlier, if it still is what it was.
    pub(super) fn earlier(&self, node: &Node) -> Option<Ref> {
        let entry = self.pages.front()?.entries.get(&node.id)?;
        (entry.kind == kind(node)).then_some(entry.reference)
    }

    /// Gives each claim the ref that its element had, or that of the element that it surely replaces, or a new one.
    pub(super) fn issue(&mut self, snapshot: &mut Snapshot, claims: Vec<Claim>, is_whole: bool) {
        let Some(page) = self.pages.front_mut() else { return };
        let nodes = &mut snapshot.nodes;
        if is_whole && page.entries.len() > claims.len() + ABSENT {
            let present: FxHashSet<_> = nodes.iter().chain(&self.previous.nodes).map(|node| node.id).collect();
            page.entries.retain(|id, _| present.contains(id) || page.requested.contains(id));
        }
        let kinds: Vec<u64> = claims.iter().map(|claim| kind(&nodes[claim.position])).collect();
        let mut counts: FxHashMap<u64, usize> = FxHashMap::with_capacity_and_hasher(kinds.len(), FxBuildHasher);
        for kind in &kinds {
            *counts.entry(*kind).or_default() += 1;
        }
        page.end_recycled(nodes, &claims, &kinds, &counts);
        let mut fresh: FxHashMap<usize, u64> = FxHashMap::default();
        for claim in &claims {
            let node = &mut nodes[claim.position];
            let known = page.entries.get(&node.id).map(|entry| entry.reference);
            node.reference = Some(known.unwrap_or(UNISSUED));
            if known.is_none() {
                fresh.insert(claim.position, claim.fingerprint);
            }
        }
        if is_whole && !fresh.is_empty() {
            for (was, now) in matching::redrawn(&self.previous, snapshot, |at| fresh.contains_key(&at)) {
                let old = self.previous.nodes[was].id;
                if page.entries.get(&old).is_some_and(|entry| Some(&entry.fingerprint) == fresh.get(&now)) {
                    snapshot.nodes[now].reference = page.entries.remove(&old).map(|entry| entry.reference);
                }
            }
        }
        for (Claim { position, context, fingerprint, on_request }, kind) in claims.into_iter().zip(kinds) {
            let node = &mut snapshot.nodes[position];
            let kept = node.reference.filter(|reference| *reference != UNISSUED);
            let reference = kept.unwrap_or_else(|| page.next_ref(node.id, &mut self.main_elements, &mut self.frames));
            node.reference = Some(reference);
            let had_look_alikes = counts[&kind] > 1;
            match (context, page.entries.get_mut(&node.id)) {
                // A part of the page does not tell what stands around it.
                (None, Some(earlier)) => earlier.had_look_alikes |= had_look_alikes,
                (context, _) => {
                    let context = context.unwrap_or_default();
                    page.entries.insert(node.id, IssuedRef { reference, kind, context, fingerprint, had_look_alikes });
                }
            }
            page.requested.extend(on_request.then_some(node.id));
        }
    }

    /// The last whole snapshot. The same facts, read with the same options, would make it again.
    pub fn last_whole(&self) -> &Snapshot {
        &self.previous
    }
}

impl PageRefs {
    /// Ends the refs of elements that have become something else.
    ///
    /// Frameworks keep a row's elements and move the content, so "Delete" may now delete something else.
    fn end_recycled(&mut self, nodes: &[Node], claims: &[Claim], kinds: &[u64], counts: &FxHashMap<u64, usize>) {
        // Only a row whose words have changed needs these.
        let rows_before = LazyCell::new(|| {
            let earlier = claims.iter().filter_map(|claim| self.entries.get(&nodes[claim.position].id));
            earlier.map(|entry| hash((entry.kind, &entry.context))).collect::<FxHashSet<_>>()
        });
        let rows_now = LazyCell::new(|| {
            let rows = claims.iter().zip(kinds).filter_map(|(claim, kind)| Some(hash((kind, claim.context.as_ref()?))));
            rows.collect::<FxHashSet<_>>()
        });
        let mut ended = Vec::new();
        for (claim, &kind) in claims.iter().zip(kinds) {
            let id = nodes[claim.position].id;
            let Some(entry) = self.entries.get(&id) else { continue };
            let (before, now) = (&entry.context, claim.context.as_ref().unwrap_or(&entry.context));
            let is_recycled = before != now
                && (counts[&kind] > 1 || entry.had_look_alikes)
                && !before.is_empty()
                && !now.is_empty()
                && (rows_before.contains(&hash((kind, now)))
                    || rows_now.contains(&hash((kind, before)))
                    || look_alike::is_other_content(before, now));
            ended.extend((entry.kind != kind || is_recycled).then_some(id));
        }
        drop(rows_before);
        for id in ended {
            self.entries.remove(&id);
        }
    }

    /// A ref that has never been issued.
    fn next_ref(&mut self, id: NodeId, main_elements: &mut u32, frames: &mut u32) -> Ref {
        if id.document == self.document {
            *main_elements += 1;
            return Ref { frame: 0, element: *main_elements };
        }
        let last = self.frames.entry(id.document).or_insert_with(|| {
            *frames += 1;
            Ref { frame: *frames, element: 0 }
        });
        last.element += 1;
        *last
    }
}
