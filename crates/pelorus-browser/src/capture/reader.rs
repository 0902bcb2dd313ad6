//! Reads every document of a tab, level by level.

use futures::future::join_all;
use pelorus_aria::{Frame, FrameInfo, NodeId, Reading, Ref, Registry, Snapshot, SnapshotOptions};
use pelorus_core::PageError;

use super::request::{self, Scope};
use crate::{bridge::calls, document::Document, tab::Tab};

/// Takes the snapshots of one page, and remembers its refs across tabs and navigations.
#[derive(Default)]
pub(crate) struct Capture {
    registry: Registry,
}

impl Capture {
    pub async fn snapshot(&mut self, tab: &Tab, options: &SnapshotOptions) -> Result<Snapshot, PageError> {
        let reference: Option<Ref> = options.scope.as_ref().and_then(|scope| scope.parse().ok());
        let element = reference.map(|reference| self.registry.element(reference).ok_or(PageError::StaleRef(reference)));
        let reader = Reader { tab, registry: &self.registry, options, element: element.transpose()? };
        let (documents, readings): (Vec<_>, Vec<_>) = reader.read_all().await?.into_iter().unzip();
        if let Some(scope) = &options.scope
            && !readings.iter().any(|reading| reading.facts.matched)
        {
            let unmatched =
                || PageError::Unsuitable(format!("nothing that the page shows matches the scope {scope:?}"));
            return Err(reference.map_or_else(unmatched, PageError::StaleRef));
        }
        let snapshot = self.registry.snapshot(readings, options);
        if options.inject_refs {
            for document in documents {
                inject_refs(&document, &snapshot).await?;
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
}

impl Reader<'_> {
    async fn read_all(&self) -> Result<Vec<(Document, Reading)>, PageError> {
        let mut all = vec![self.read(self.tab.main_document().await?, None, true).await?];
        let mut level = 0;
        while level < all.len() {
            let frames = all[level..]
                .iter()
                .flat_map(|(parent, reading)| reading.facts.frames.iter().map(move |frame| (parent, *frame)));
            let next = join_all(frames.map(|(parent, frame)| self.read_frame(parent, frame))).await;
            level = all.len();
            all.extend(next.into_iter().flatten());
        }
        Ok(all)
    }

    async fn read_frame(&self, parent: &Document, frame: Frame) -> Option<(Document, Reading)> {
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
    async fn read(
        &self,
        document: Document,
        owner: Option<NodeId>,
        searched: bool,
    ) -> Result<(Document, Reading), PageError> {
        let scope = match (self.options.scope.as_deref(), self.element) {
            _ if !searched => Scope::Whole,
            (None, _) => Scope::Whole,
            (_, Some(id)) if id.document == document.number => Scope::Element(id.element),
            (_, Some(_)) => Scope::Nothing,
            (Some(css), None) => Scope::Css(css),
        };
        let facts = request::walk(&document, scope, &self.registry.requested(document.number), self.options).await?;
        let frame = FrameInfo { document: document.number, origin: document.origin.clone() };
        Ok((document, Reading { frame, owner, facts }))
    }
}

async fn inject_refs(document: &Document, snapshot: &Snapshot) -> Result<(), PageError> {
    let nodes = snapshot.nodes.iter().chain(&snapshot.aside).filter(|node| node.id.document == document.number);
    let refs: Vec<_> = nodes.filter_map(|node| Some((node.id.element, node.reference?.to_string()))).collect();
    document.call(&calls::inject_refs(&refs)).await
}
