//! Reads every document of a tab, level by level.

use std::sync::{Mutex, PoisonError};

use futures::future::join_all;
use pelorus_aria::{Frame, FrameInfo, NodeId, Reading, Ref, Registry, Snapshot, SnapshotOptions};
use pelorus_core::PageError;
use rustc_hash::FxHashMap;

use super::request::{self, Scope, Walked};
use crate::{bridge::calls, document::Document, tab::Tab};

/// Takes the snapshots of one page, and remembers its refs across tabs and navigations.
#[derive(Default)]
pub(crate) struct Capture {
    registry: Registry,
    /// The last plain walk of each document, by its number.
    walks: FxHashMap<u32, Walked>,
    /// What the last snapshot was made from, if that was those walks.
    made_from: Option<(Vec<Place>, SnapshotOptions)>,
}

/// A document, and the frame element that holds it.
type Place = (FrameInfo, Option<NodeId>);

/// One document as it was just read.
struct Read {
    document: Document,
    owner: Option<NodeId>,
    walked: Walked,
}

impl Read {
    fn frame(&self) -> FrameInfo {
        FrameInfo { document: self.document.number, origin: self.document.origin.clone() }
    }
}

impl Capture {
    pub fn rows_last_read(&self) -> usize {
        self.walks.values().map(|walked| walked.rows_read).sum()
    }

    pub async fn snapshot(&mut self, tab: &Tab, options: &SnapshotOptions) -> Result<Snapshot, PageError> {
        let reference: Option<Ref> = options.scope.as_ref().and_then(|scope| scope.parse().ok());
        let element = reference.map(|reference| self.registry.element(reference).ok_or(PageError::StaleRef(reference)));
        let (element, is_plain) = (element.transpose()?, request::is_plain(options));
        let made_from = self.made_from.take();
        let earlier = Mutex::new(if is_plain { std::mem::take(&mut self.walks) } else { FxHashMap::default() });
        let all = Reader { tab, registry: &self.registry, options, element, earlier }.read_all().await?;
        if let Some(scope) = &options.scope
            && !all.iter().any(|read| read.walked.facts.matched)
        {
            let unmatched =
                || PageError::Unsuitable(format!("nothing that the page shows matches the scope {scope:?}"));
            return Err(reference.map_or_else(unmatched, PageError::StaleRef));
        }
        if is_plain {
            self.walks = all.iter().map(|read| (read.document.number, read.walked.clone())).collect();
            self.made_from = Some((all.iter().map(|read| (read.frame(), read.owner)).collect(), options.clone()));
        }
        let snapshot = if is_plain && self.made_from == made_from && all.iter().all(|read| !read.walked.has_changed) {
            self.registry.last_whole().clone()
        } else {
            let reading =
                |read: &Read| Reading { frame: read.frame(), owner: read.owner, facts: read.walked.facts.clone() };
            self.registry.snapshot(all.iter().map(reading).collect(), options)
        };
        if options.inject_refs {
            for read in &all {
                inject_refs(&read.document, &snapshot).await?;
            }
        }
        Ok(snapshot)
    }
}

struct Reader<'a> {
    tab: &'a Tab,
    registry: &'a Registry,
    options: &'a SnapshotOptions,
    /// The scope, if that is a ref.
    element: Option<NodeId>,
    /// What the walks build on. Each takes its own.
    earlier: Mutex<FxHashMap<u32, Walked>>,
}

impl Reader<'_> {
    async fn read_all(&self) -> Result<Vec<Read>, PageError> {
        let mut all = vec![self.read(self.tab.main_document().await?, None, true).await?];
        let mut level = 0;
        while level < all.len() {
            let frames = all[level..]
                .iter()
                .flat_map(|read| read.walked.facts.frames.iter().map(|frame| (&read.document, *frame)));
            let next = join_all(frames.map(|(parent, frame)| self.read_frame(parent, frame))).await;
            level = all.len();
            all.extend(next.into_iter().flatten());
        }
        Ok(all)
    }

    async fn read_frame(&self, parent: &Document, frame: Frame) -> Option<Read> {
        let read = async {
            let document = self.tab.child_document(parent, frame.element).await.ok()??;
            let owner = NodeId { document: parent.number, element: frame.element };
            if !self.tab.is_responsive(&document) {
                return None;
            }
            self.read(document, Some(owner), frame.outside).await.ok()
        };
        // A frame that hangs or goes away is left empty, and the page is read all the same. A walk is no quick call.
        tokio::time::timeout(2 * self.tab.frame_timeout(), read).await.ok()?
    }

    /// `searched` says that the document is outside the scope, unless it holds it.
    async fn read(&self, document: Document, owner: Option<NodeId>, searched: bool) -> Result<Read, PageError> {
        let scope = match (self.options.scope.as_deref(), self.element) {
            _ if !searched => Scope::Whole,
            (None, _) => Scope::Whole,
            (_, Some(id)) if id.document == document.number => Scope::Element(id.element),
            (_, Some(_)) => Scope::Nothing,
            (Some(css), None) => Scope::Css(css),
        };
        let earlier = self.earlier.lock().unwrap_or_else(PoisonError::into_inner).remove(&document.number);
        let requested = self.registry.requested(document.number);
        let walked = request::walk(&document, scope, &requested, self.options, earlier).await?;
        Ok(Read { document, owner, walked })
    }
}

async fn inject_refs(document: &Document, snapshot: &Snapshot) -> Result<(), PageError> {
    let nodes = snapshot.nodes.iter().chain(&snapshot.aside).filter(|node| node.id.document == document.number);
    let refs: Vec<_> = nodes.filter_map(|node| Some((node.id.element, node.reference?.to_string()))).collect();
    document.call(&calls::inject_refs(&refs)).await
}
