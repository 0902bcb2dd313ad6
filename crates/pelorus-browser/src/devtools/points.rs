//! Finds what lies under a point of the viewport, through frames and shadow roots.

use pelorus_aria::NodeId;
use pelorus_core::PageError;

use crate::{
    bridge::{Point, PointHit, calls},
    document::Document,
    tab::Tab,
};

/// The documents under a point, outermost first. Each has the elements there, innermost first.
pub(crate) struct Hits(pub Vec<(Document, Vec<u32>)>);

impl Hits {
    /// The elements of all documents, innermost first.
    pub fn nodes(&self) -> Vec<NodeId> {
        let nodes = self.0.iter().rev().flat_map(|(document, elements)| {
            elements.iter().map(|element| NodeId { document: document.number, element: *element })
        });
        nodes.collect()
    }
}

impl From<pelorus_core::Point> for Point {
    fn from(point: pelorus_core::Point) -> Self {
        Self { x: point.x.into(), y: point.y.into() }
    }
}

impl Tab {
    pub async fn hit_test(&self, point: pelorus_core::Point) -> Result<Hits, PageError> {
        self.unless_blocked(async {
            let mut next = Some((self.main_document().await?, Point::from(point)));
            let mut hits = Vec::new();
            while let Some((document, at)) = next.take() {
                let PointHit { elements, in_frame, width, height } = document.call(&calls::hit_test(at)).await?;
                if elements.is_empty() && hits.is_empty() {
                    return Err(PageError::Unsuitable(format!(
                        "{point} is outside the viewport, which is {width}x{height}; scroll, and take a new screenshot"
                    )));
                }
                if let (Some(frame), Some(inside)) = (elements.first(), in_frame) {
                    next = self.child_document(&document, *frame).await?.map(|inner| (inner, inside));
                }
                hits.push((document, elements));
            }
            Ok(Hits(hits))
        })
        .await
    }
}
