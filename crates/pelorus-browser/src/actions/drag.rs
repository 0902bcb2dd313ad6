//! Dragging, for pages that use HTML5 drag and drop and for those that follow the pointer themselves.

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchDragEventType as DragKind, DispatchMouseEventType as Kind, DragData,
    SetInterceptDragsParams,
};
use pelorus_core::{MouseButton, PageError};

use super::{aim::Element, pointer::mouse_event};
use crate::{
    BrowserPage,
    bridge::{AimPurpose, Point, calls},
    settle::SettleLimits,
    tab::Tab,
};

/// The first moves, in pixels. They pass the distances that pages want to see before a drag starts.
const NUDGES: [f64; 3] = [4.0, 9.0, 16.0];
/// Moves on the way to the target, so that what lies between sees the pointer pass.
const STRIDES: u8 = 14;
/// A sortable list decides by which side of the middle the pointer is on.
const OVERSHOOT: f64 = 2.0;

/// A drag under way. Dropping it lets go of the button, however the drag ended.
pub(super) struct Gesture {
    tab: Tab,
    pub at: Point,
    /// What is carried, once the page has begun an HTML5 drag.
    data: Option<DragData>,
    released: bool,
}

impl BrowserPage {
    /// Presses the button on the element, and holds it.
    pub(super) async fn begin_gesture(&mut self, source: &Element) -> Result<Gesture, PageError> {
        self.tab.session.send(SetInterceptDragsParams::new(true)).await?;
        let press = |at| {
            vec![
                mouse_event(Kind::MouseMoved, at, None, 0),
                mouse_event(Kind::MousePressed, at, Some(MouseButton::Left), 1),
            ]
        };
        let start = self.press_on(source, &[], press).await?;
        let gesture = Gesture { tab: self.tab.clone(), at: start, data: None, released: false };
        // A page that wants the button held first has set a timer for it.
        self.tab.settle(SettleLimits::GESTURE).await?;
        Ok(gesture)
    }

    pub(super) async fn drag(&mut self, source: &Element, onto: &Element) -> Result<(), PageError> {
        // Checked now, since later the dragged element itself may lie over it.
        let destination = self.aim(onto, AimPurpose::Hover).await?.point;
        let mut gesture = self.begin_gesture(source).await?;
        let start = gesture.at;

        let heading = direction(start, destination);
        for distance in NUDGES {
            gesture.move_to(step(start, heading, distance)).await?;
        }
        if self.tab.unless_blocked(source.document.call(&calls::is_dragging())).await? && gesture.data.is_none() {
            let announced = self.tab.wait_for(|tab| tab.step.drag.is_some().then_some(()));
            tokio::time::timeout(std::time::Duration::from_secs(1), announced).await.unwrap_or(Ok(()))?;
        }

        let (from, to) = (gesture.at, self.aim(onto, AimPurpose::Locate).await?.point);
        for stride in 1..=STRIDES {
            let share = f64::from(stride) / f64::from(STRIDES);
            gesture.move_to(between(from, to, share)).await?;
        }
        gesture.move_to(step(to, direction(start, to), OVERSHOOT)).await?;
        // Lists make room with an animation, and ignore the pointer until it ends.
        self.tab.settle(SettleLimits::GESTURE).await?;
        gesture.move_to(step(to, direction(start, to), OVERSHOOT + 1.0)).await?;
        gesture.release().await
    }
}

impl Gesture {
    pub async fn move_to(&mut self, to: Point) -> Result<(), PageError> {
        self.at = to;
        if let Some(data) = self.tab.with(|tab| tab.step.drag.take()).flatten() {
            self.data = Some(data);
            self.send(DragKind::DragEnter, Kind::MouseMoved).await?;
        }
        self.send(DragKind::DragOver, Kind::MouseMoved).await
    }

    pub async fn release(&mut self) -> Result<(), PageError> {
        self.released = true;
        self.send(DragKind::Drop, Kind::MouseReleased).await
    }

    /// Sends the drag event during an HTML5 drag, and the mouse event otherwise.
    async fn send(&self, drag: DragKind, mouse: Kind) -> Result<(), PageError> {
        let (session, Point { x, y }) = (&self.tab.session, self.at);
        if let Some(data) = self.data.clone() {
            self.tab.unless_blocked(session.send(DispatchDragEventParams::new(drag, x, y, data))).await
        } else {
            let count = i64::from(mouse == Kind::MouseReleased);
            self.tab.unless_blocked(session.send(mouse_event(mouse, self.at, Some(MouseButton::Left), count))).await
        }
    }
}

impl Drop for Gesture {
    fn drop(&mut self) {
        let session = &self.tab.session;
        match self.data.take() {
            _ if self.released => {}
            Some(data) => session.post(DispatchDragEventParams::new(DragKind::DragCancel, self.at.x, self.at.y, data)),
            None => session.post(mouse_event(Kind::MouseReleased, self.at, Some(MouseButton::Left), 0)),
        }
        session.post(SetInterceptDragsParams::new(false));
    }
}

/// The way from one point to another, one pixel long.
fn direction(from: Point, to: Point) -> Point {
    let (x, y) = (to.x - from.x, to.y - from.y);
    let length = x.hypot(y);
    // Two elements may have been scrolled to the same place, one after the other.
    if length < 1.0 { Point { x: 0.0, y: 1.0 } } else { Point { x: x / length, y: y / length } }
}

pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

fn step(from: Point, heading: Point, distance: f64) -> Point {
    Point { x: from.x + heading.x * distance, y: from.y + heading.y * distance }
}
