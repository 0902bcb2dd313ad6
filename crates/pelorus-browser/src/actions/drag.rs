//! Dragging, for pages that use HTML5 drag and drop and for those that follow the pointer themselves.

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventType as DragKind, DispatchMouseEventType as Kind, DragData, SetInterceptDragsParams,
};
use pelorus_core::{MouseButton, PageError};

use super::{
    aim::Element,
    drag_event::DragEvent,
    pointer::{direction, mouse_event, step},
};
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
/// How often to go after a target that has slid from under the pointer.
const CHASES: u8 = 4;

/// Where a target is drawn.
struct Place {
    middle: Point,
    width: f64,
    height: f64,
}

/// A drag under way. Dropping it lets go of the button, however the drag ended.
pub(super) struct Gesture {
    tab: Tab,
    start: Point,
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
        let gesture = Gesture { tab: self.tab.clone(), start, at: start, data: None, released: false };
        // A page that wants the button held first has set a timer for it.
        self.tab.settle(SettleLimits::GESTURE).await?;
        Ok(gesture)
    }

    pub(super) async fn drag(&mut self, source: &Element, onto: &Element) -> Result<(), PageError> {
        // Checked now, since later the dragged element itself may lie over it.
        let destination = self.aim(onto, AimPurpose::Hover).await?.point;
        let is_sorting = source.document.number == onto.document.number
            && source.call(&calls::are_alike(source.id, onto.id)).await?;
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

        // Many pages show or open places to drop once a drag has begun.
        self.tab.settle(SettleLimits::GESTURE).await?;

        let to = self.approach(&mut gesture, onto).await?;
        let heading = direction(start, to);
        gesture.move_to(step(to, heading, OVERSHOOT)).await?;
        // Lists make room with an animation, and ignore the pointer until it ends.
        self.tab.settle(SettleLimits::GESTURE).await?;
        gesture.move_to(step(to, heading, OVERSHOOT + 1.0)).await?;
        // An item of a sortable list moves away to make room, and to follow it would undo that.
        if !is_sorting {
            self.chase(&mut gesture, onto).await?;
        }
        gesture.release().await
    }

    /// Moves to the target, which what the pointer passes may shift. Returns where it was when the pointer got there.
    async fn approach(&mut self, gesture: &mut Gesture, onto: &Element) -> Result<Point, PageError> {
        let mut place = self.place_of(onto).await?;
        let mut has_arrived = false;
        for left in (1..=STRIDES).rev() {
            gesture.move_to(between(gesture.at, place.middle, 1.0 / f64::from(left))).await?;
            has_arrived |= place.holds(gesture.at);
            if !has_arrived {
                place = self.place_of(onto).await?;
            }
        }
        Ok(place.middle)
    }

    async fn chase(&mut self, gesture: &mut Gesture, onto: &Element) -> Result<(), PageError> {
        for _ in 0..CHASES {
            let place = match self.place_of(onto).await {
                // An empty list's hint makes way for what is dragged over it.
                Err(PageError::StaleRef(_) | PageError::Hidden(_)) => return Ok(()),
                place => place?,
            };
            if place.holds(gesture.at) {
                return Ok(());
            }
            gesture.move_to(step(place.middle, direction(place.middle, gesture.at), 1.0)).await?;
            gesture.move_to(place.middle).await?;
            self.tab.settle(SettleLimits::GESTURE).await?;
        }
        Err(PageError::Moving(onto.reference))
    }

    async fn place_of(&mut self, element: &Element) -> Result<Place, PageError> {
        let middle = self.aim(element, AimPurpose::Locate).await?.point;
        let size = element.call(&calls::box_of(element.id)).await?.ok_or(PageError::Hidden(element.reference))?;
        Ok(Place { middle, width: size.width, height: size.height })
    }
}

impl Place {
    fn holds(&self, point: Point) -> bool {
        (point.x - self.middle.x).abs() < self.width / 2.0 && (point.y - self.middle.y).abs() < self.height / 2.0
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
        let session = &self.tab.session;
        if let Some(data) = &self.data {
            self.tab.unless_blocked(session.send(DragEvent::new(drag, self.at, data))).await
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
            Some(data) => session.post(DragEvent::new(DragKind::DragCancel, self.at, &data)),
            // The only way to call such a drag off is to put the element back.
            None => {
                session.post(mouse_event(Kind::MouseMoved, self.start, Some(MouseButton::Left), 0));
                session.post(mouse_event(Kind::MouseReleased, self.start, Some(MouseButton::Left), 0));
            }
        }
        session.post(SetInterceptDragsParams::new(false));
    }
}

pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
