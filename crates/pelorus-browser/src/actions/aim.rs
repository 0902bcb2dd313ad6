//! The checks before an action: attached, visible, enabled, still, and what a pointer would hit.

use std::time::{Duration, Instant};

use pelorus_aria::{Node, NodeId, Ref, SnapshotOptions, Target};
use pelorus_core::PageError;
use serde::de::DeserializeOwned;

use crate::{
    BrowserPage,
    bridge::{Aim, AimPurpose, Call, Point, Rect, calls},
    document::Document,
    tab::Tab,
};

/// How long the checks get to come true.
const ACTIONABLE_TIMEOUT: Duration = Duration::from_secs(2);
/// The pauses between tries, in milliseconds; the last one repeats.
const PAUSES: [u64; 4] = [0, 20, 50, 100];

/// An element of the current tab.
#[derive(Clone)]
pub(super) struct Element {
    pub tab: Tab,
    pub document: Document,
    pub id: u32,
    pub reference: Ref,
    pub node: Node,
    /// Where to point, if the caller has said.
    pub at: Option<pelorus_core::Point>,
}

/// Where to point, and the documents that the pointer passes through to get there.
pub(super) struct Aimed {
    pub point: Point,
    pub outer_documents: Vec<Document>,
}

/// Why an element can't be acted on yet, and the number of the document that said so.
pub(super) struct Obstacle(pub Aim, pub u32);

impl Element {
    /// Makes a call in the element's document.
    pub async fn call<T: DeserializeOwned>(&self, call: &Call<T>) -> Result<T, PageError> {
        match self.tab.unless_blocked(self.document.call(call)).await {
            // Its document has gone.
            Err(PageError::Protocol { .. }) => Err(PageError::StaleRef(self.reference)),
            reply => reply,
        }
    }

    async fn try_aim(&self, purpose: AimPurpose, attempt: usize) -> Result<Result<Aimed, Obstacle>, PageError> {
        if let Some(at) = self.at {
            return self.aim_at(at, purpose).await;
        }
        let mut aim = self.call(&calls::aim(self.id, purpose, attempt)).await?;
        let mut outer_documents: Vec<Document> = Vec::new();
        loop {
            let inner = outer_documents.last().unwrap_or(&self.document);
            let Aim::At(point) = aim else { return Ok(Err(Obstacle(aim, inner.number))) };
            if inner.frame == self.tab.id {
                return Ok(Ok(Aimed { point, outer_documents }));
            }
            let through_frame = self.tab.unless_blocked(async {
                let Some((outer, frame)) = self.tab.parent_document(inner).await? else { return Ok(None) };
                // The browser sends a press to the frame that it last drew there, so let it draw.
                outer.call(&calls::next_frame()).await?;
                Ok(Some((outer.call(&calls::aim_through_frame(frame, point, purpose)).await?, outer)))
            });
            match through_frame.await {
                Ok(Some((outer_aim, outer))) => {
                    aim = outer_aim;
                    outer_documents.push(outer);
                }
                Ok(None) | Err(PageError::Protocol { .. }) => return Err(PageError::StaleRef(self.reference)),
                Err(error) => return Err(error),
            }
        }
    }
}

impl BrowserPage {
    /// Scrolls the element into view, and gives its box in the tab's viewport.
    pub(crate) async fn box_on_screen(&mut self, target: &Target) -> Result<Rect, PageError> {
        let element = self.element(target)?;
        let on_screen = self.aim(&element, AimPurpose::Locate).await?.point;
        let (in_frame, bounds) = (
            element.call(&calls::aim(element.id, AimPurpose::Locate, 0)).await?,
            element.call(&calls::box_of(element.id)).await?,
        );
        let (Aim::At(in_frame), Some(bounds)) = (in_frame, bounds) else {
            return Err(PageError::Hidden(element.reference));
        };
        Ok(Rect { x: bounds.x + on_screen.x - in_frame.x, y: bounds.y + on_screen.y - in_frame.y, ..bounds })
    }

    pub(super) fn element(&self, target: &Target) -> Result<Element, PageError> {
        let (reference, node, document) = (target.reference(), target.node().clone(), self.document_of(target)?);
        Ok(Element { tab: self.tab.clone(), document, id: node.id.element, reference, node, at: None })
    }

    /// Scrolls the element into reach and waits briefly for the checks to hold.
    pub(super) async fn aim(&mut self, element: &Element, purpose: AimPurpose) -> Result<Aimed, PageError> {
        let (started, reference) = (Instant::now(), element.reference);
        let mut attempt = 0;
        let Obstacle(aim, document) = loop {
            match element.try_aim(purpose, attempt).await? {
                Ok(aimed) if attempt == 0 => return Ok(aimed),
                // While we waited, the page may have put the element to another use.
                Ok(aimed) => {
                    let snapshot = self.read(&SnapshotOptions::default()).await?;
                    let renamed = snapshot
                        .nodes
                        .iter()
                        .any(|node| node.id == element.node.id && node.reference.is_some_and(|now| now != reference));
                    return if renamed { Err(PageError::StaleRef(reference)) } else { Ok(aimed) };
                }
                Err(obstacle) if matches!(obstacle.0, Aim::Detached) || started.elapsed() > ACTIONABLE_TIMEOUT => {
                    break obstacle;
                }
                Err(_) => tokio::time::sleep(Duration::from_millis(PAUSES[attempt.min(PAUSES.len() - 1)])).await,
            }
            attempt += 1;
        };
        Err(match aim {
            Aim::Covered(elements) => {
                PageError::Covered { target: reference, cover: self.name_cover(document, &elements).await? }
            }
            Aim::Hidden => PageError::Hidden(reference),
            Aim::OffScreen => PageError::OffScreen(reference),
            Aim::Inert => PageError::Inert(reference),
            Aim::Disabled => PageError::Disabled(reference),
            Aim::Moving => PageError::Moving(reference),
            Aim::Detached | Aim::At(_) => PageError::StaleRef(reference),
        })
    }

    /// Describes what covers an element, with a ref that may help to get rid of it.
    async fn name_cover(&mut self, document: u32, elements: &[u32]) -> Result<String, PageError> {
        let options = SnapshotOptions::default();
        let snapshot = self.read(&options).await?;
        let position_of =
            |&element: &u32| snapshot.nodes.iter().position(|node| node.id == NodeId { document, element });
        let line = |node: &Node| node.line(&options).trim_start_matches("- ").to_owned();
        let mut parts = elements.iter().filter_map(position_of).filter_map(|position| snapshot.nodes.get(position));
        let cover = parts.clone().find(|node| node.reference.is_some()).or_else(|| parts.next_back());

        let holder = self.tab.documents().into_iter().find(|candidate| candidate.number == document);
        let inside: Vec<u32> = match holder.zip(elements.last()) {
            Some((holder, outermost)) => holder.call(&calls::known_ids_within(*outermost)).await.unwrap_or_default(),
            None => Vec::new(),
        };
        let is_inside =
            |node: &&Node| node.id.document == document && inside.contains(&node.id.element) && Some(*node) != cover;
        let controls: Vec<String> =
            snapshot.nodes.iter().filter(|node| node.reference.is_some()).filter(is_inside).take(4).map(line).collect();
        let cover = cover.map_or_else(|| "an element with no name".to_owned(), line);
        Ok(if controls.is_empty() { cover } else { format!("{cover}, which holds {}", controls.join(", ")) })
    }
}
