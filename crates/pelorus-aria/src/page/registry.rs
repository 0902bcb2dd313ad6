//! Issues refs, and remembers which element each one names.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, Hash},
};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::look_alike;
use crate::{Node, NodeId, Ref, Role};

/// How many pages keep their refs, among the open tabs and those left behind.
const PAGES: usize = 32;
/// How many refs of elements that are gone a page keeps, in case they come back.
const ABSENT: usize = 20_000;

/// The refs of all tabs of one browser page.
#[derive(Debug, Default)]
pub struct Registry {
    /// The most recently read comes first.
    pages: VecDeque<PageRefs>,
    main_elements: u32,
    frames: u32,
}

#[derive(Debug, Default)]
struct PageRefs {
    document: u32,
    entries: FxHashMap<NodeId, Entry>,
    requested: FxHashSet<NodeId>,
    /// The last ref of each frame's document.
    frames: FxHashMap<u32, Ref>,
}

#[derive(Debug)]
struct Entry {
    reference: Ref,
    /// A hash of the role and the name.
    identity: u64,
    context: String,
    had_look_alikes: bool,
}

/// A node that is to have a ref.
pub(super) struct Claim<'a> {
    pub node: &'a mut Node,
    /// The words of its row; `None` if the row was not read whole.
    pub context: Option<String>,
    pub on_request: bool,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn identity(node: &Node) -> u64 {
    // A page stays the same page under a new title.
    hash((&node.role, if node.role == Role::Root { "" } else { &node.name }))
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
        let page = known.and_then(|at| self.pages.remove(at)).unwrap_or(PageRefs { document, ..PageRefs::default() });
        self.pages.push_front(page);
        self.pages.truncate(PAGES);
    }

    /// The ref that a node was given earlier, if it still is what it was.
    pub(super) fn earlier(&self, node: &Node) -> Option<Ref> {
        let entry = self.pages.front()?.entries.get(&node.id)?;
        (entry.identity == identity(node)).then_some(entry.reference)
    }

    /// Gives each node the ref that it had, or a new one if it is new or has become something else.
    pub(super) fn issue(&mut self, claims: Vec<Claim<'_>>) {
        let Some(page) = self.pages.front_mut() else { return };
        let earlier = claims.iter().filter_map(|claim| page.entries.get(&claim.node.id));
        let rows_before: FxHashSet<_> = earlier.map(|entry| hash((entry.identity, &entry.context))).collect();
        let rows_now: FxHashSet<_> =
            claims.iter().filter_map(|claim| Some(hash((identity(claim.node), claim.context.as_ref()?)))).collect();
        let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
        for claim in &claims {
            *counts.entry(identity(claim.node)).or_default() += 1;
        }
        if page.entries.len() > claims.len() + ABSENT && claims.iter().all(|claim| claim.context.is_some()) {
            let present: FxHashSet<_> = claims.iter().map(|claim| claim.node.id).collect();
            page.entries.retain(|id, _| present.contains(id) || page.requested.contains(id));
        }
        for Claim { node, context, on_request } in claims {
            let identity = identity(node);
            let is_one_of_many = counts.get(&identity) > Some(&1);
            // Frameworks keep a row's elements and move the content, so "Delete" may now delete something else.
            let is_recycled = |before: &str, now: &str| {
                let moved =
                    rows_before.contains(&hash((identity, now))) || rows_now.contains(&hash((identity, before)));
                before != now
                    && !before.is_empty()
                    && !now.is_empty()
                    && (moved || look_alike::is_other_content(before, now))
            };
            let kept = page.entries.remove(&node.id).filter(|entry| {
                let context = context.as_ref().filter(|_| is_one_of_many || entry.had_look_alikes);
                entry.identity == identity && !context.is_some_and(|now| is_recycled(&entry.context, now))
            });
            let reference = match &kept {
                Some(entry) => entry.reference,
                None if node.id.document == page.document => {
                    self.main_elements += 1;
                    Ref { frame: 0, element: self.main_elements }
                }
                None => {
                    let last = page.frames.entry(node.id.document).or_insert_with(|| {
                        self.frames += 1;
                        Ref { frame: self.frames, element: 0 }
                    });
                    last.element += 1;
                    *last
                }
            };
            let had_look_alikes =
                is_one_of_many || (context.is_none() && kept.as_ref().is_some_and(|entry| entry.had_look_alikes));
            let context = context.or(kept.map(|entry| entry.context)).unwrap_or_default();
            page.entries.insert(node.id, Entry { reference, identity, context, had_look_alikes });
            page.requested.extend(on_request.then_some(node.id));
            node.reference = Some(reference);
        }
    }
}
