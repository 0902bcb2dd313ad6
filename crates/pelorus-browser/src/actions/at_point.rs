//! Actions at a point of the viewport, for what has no element of its own, as on a canvas.

use pelorus_core::{PageError, Point};

use super::{
    aim::{Aimed, Element, Obstacle},
    drag::between,
};
use crate::{
    BrowserPage,
    bridge::{Aim, AimPurpose},
};

/// The most moves between two points of a stroke. Each takes a frame.
const MOST_MOVES: u8 = 10;
/// The least length of a move, in pixels.
const SHORTEST_MOVE: f64 = 8.0;

impl Element {
    /// Nothing is scrolled, since the point was read off the screen as it is.
    pub(super) async fn aim_at(&self, at: Point, purpose: AimPurpose) -> Result<Result<Aimed, Obstacle>, PageError> {
        if purpose == AimPurpose::Locate {
            return Ok(Ok(Aimed { point: at.into(), outer_documents: Vec::new() }));
        }
        if purpose == AimPurpose::Press && self.node.states.disabled {
            return Ok(Err(Obstacle(Aim::Disabled, self.document.number)));
        }
        let mut hits = self.tab.hit_test(at).await?;
        if !hits.nodes().contains(&self.node.id) {
            let (document, elements) = hits.0.pop().ok_or(PageError::StaleRef(self.reference))?;
            return Ok(Err(Obstacle(Aim::Covered(elements), document.number)));
        }
        let documents = hits.0.into_iter().map(|(document, _)| document);
        let outer_documents = documents.take_while(|document| document.number != self.document.number).collect();
        Ok(Ok(Aimed { point: at.into(), outer_documents }))
    }
}

impl BrowserPage {
    /// Presses at the first place, moves straight through the others, and lets go exactly at the last.
    pub(super) async fn stroke(&mut self, first: &Element, others: &[Element]) -> Result<(), PageError> {
        let mut gesture = self.begin_gesture(first).await?;
        for element in others {
            let (from, to) = (gesture.at, self.aim(element, AimPurpose::Locate).await?.point);
            let length = (to.x - from.x).hypot(to.y - from.y);
            let moves = (2..=MOST_MOVES).rfind(|moves| length / f64::from(*moves) >= SHORTEST_MOVE).unwrap_or(1);
            for done in 1..=moves {
                gesture.move_to(between(from, to, f64::from(done) / f64::from(moves))).await?;
            }
        }
        gesture.release().await
    }
}
