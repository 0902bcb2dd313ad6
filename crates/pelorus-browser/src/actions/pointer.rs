//! The mouse: moving, pressing, and making sure that a press lands.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::{self, DispatchMouseEventParams, DispatchMouseEventType as Kind};
use futures::future::{join_all, try_join_all};
use pelorus_aria::Role;
use pelorus_core::{Modifier, MouseButton, PageError};

use super::{aim::Element, keyboard};
use crate::{
    BrowserPage,
    bridge::{AimPurpose, HitResult, Point, calls},
};

/// How often to aim again when the page moves between aiming and pressing.
const PRESS_ATTEMPTS: u32 = 5;
/// Time for a hover effect, such as a swapped image, to finish before the next attempt. It grows with each.
const PRESS_PAUSE: Duration = Duration::from_millis(40);
/// The first moves away from a menu's item, in pixels. They stay inside it.
const DEPARTURE: [f64; 3] = [2.0, 4.0, 6.0];

#[derive(Clone, Copy, Default)]
pub(super) struct Click<'a> {
    pub double: bool,
    pub button: MouseButton,
    pub modifiers: &'a [Modifier],
}

/// One mouse event. `button` is the one that it is about, or that is held during a move.
pub(super) fn mouse_event(kind: Kind, at: Point, button: Option<MouseButton>, count: i64) -> DispatchMouseEventParams {
    let (name, bit) = match button {
        None => (input::MouseButton::None, 0),
        Some(MouseButton::Left) => (input::MouseButton::Left, 1),
        Some(MouseButton::Right) => (input::MouseButton::Right, 2),
        Some(MouseButton::Middle) => (input::MouseButton::Middle, 4),
    };
    let buttons = if kind == Kind::MouseReleased { 0 } else { bit };
    DispatchMouseEventParams {
        button: Some(name),
        buttons: Some(buttons),
        click_count: Some(count),
        force: Some(if buttons == 0 { 0.0 } else { 0.5 }),
        ..DispatchMouseEventParams::new(kind, at.x, at.y)
    }
}

/// The way from one point to another, one pixel long.
pub(super) fn direction(from: Point, to: Point) -> Point {
    let (x, y) = (to.x - from.x, to.y - from.y);
    let length = x.hypot(y);
    // Two elements may have been scrolled to the same place, one after the other.
    if length < 1.0 { Point { x: 0.0, y: 1.0 } } else { Point { x: x / length, y: y / length } }
}

pub(super) fn step(from: Point, heading: Point, distance: f64) -> Point {
    Point { x: from.x + heading.x * distance, y: from.y + heading.y * distance }
}

impl BrowserPage {
    pub(super) async fn hover(&mut self, element: &Element) -> Result<(), PageError> {
        let point = self.aim(element, AimPurpose::Hover).await?.point;
        self.head_for(element, point).await?;
        // Menus that watch for intent want to see the pointer move once it is inside.
        let approach = Point { x: point.x - 1.0, ..point };
        self.mouse(vec![mouse_event(Kind::MouseMoved, approach, None, 0)]).await?;
        self.mouse(vec![mouse_event(Kind::MouseMoved, point, None, 0)]).await?;
        self.tab.with(|tab| tab.is_hovering = true);
        Ok(())
    }

    /// A submenu stays open only if the pointer was heading for it when it left the item that opened it.
    /// The pointer jumps the rest of the way, since items in between would open their own.
    async fn head_for(&self, element: &Element, to: Point) -> Result<(), PageError> {
        let is_in_menu = matches!(element.node.role, Role::MenuItem | Role::MenuItemCheckbox | Role::MenuItemRadio);
        let from = self.tab.with(|tab| tab.pointer.filter(|_| tab.is_hovering || is_in_menu)).flatten();
        let Some(from) = from.filter(|from| *from != to) else { return Ok(()) };
        for distance in DEPARTURE {
            self.mouse(vec![mouse_event(Kind::MouseMoved, step(from, direction(from, to), distance), None, 0)]).await?;
        }
        Ok(())
    }

    pub(super) async fn click(&mut self, element: &Element, click: Click<'_>) -> Result<(), PageError> {
        let events = |point| {
            let presses = (1..=1 + i64::from(click.double)).flat_map(|count| {
                [Kind::MousePressed, Kind::MouseReleased]
                    .map(|kind| mouse_event(kind, point, Some(click.button), count))
            });
            let held = |event| DispatchMouseEventParams { modifiers: Some(keyboard::bits(click.modifiers)), ..event };
            [mouse_event(Kind::MouseMoved, point, None, 0)].into_iter().chain(presses).map(held).collect()
        };
        self.press_on(element, click.modifiers, events).await.map(drop)
    }

    /// Sends `events` at the element. If they would land on anything else, the page never sees them.
    pub(super) async fn press_on(
        &mut self,
        element: &Element,
        modifiers: &[Modifier],
        events: impl Fn(Point) -> Vec<DispatchMouseEventParams>,
    ) -> Result<Point, PageError> {
        let tab = self.tab.clone();
        for attempt in 1..=PRESS_ATTEMPTS {
            let aimed = self.aim(element, AimPurpose::Press).await?;
            self.head_for(element, aimed.point).await?;
            let outer_checks = aimed.outer_documents.iter().map(|outer| outer.call(&calls::begin_hit_check(None)));
            let outer_checks = join_all(outer_checks);
            let leaves_panel = element.call(&calls::begin_hit_check(Some(element.id))).await?;
            outer_checks.await;

            keyboard::hold(&tab, modifiers, true).await?;
            let sent = if leaves_panel {
                self.send_held(element, events(aimed.point)).await
            } else {
                self.mouse(events(aimed.point)).await
            };
            let released = keyboard::hold(&tab, modifiers, false);
            // Asked before any error returns, so that no check outlives a dialog.
            let documents = [&element.document].into_iter().chain(&aimed.outer_documents);
            let results = join_all(documents.map(|document| document.call(&calls::end_hit_check())));
            sent?;
            released.await?;
            let results = tokio::select! {
                results = results => results,
                // No answer comes while the page leaves, and nothing leaves for a swallowed press.
                leaving = tab.wait_for(|tab| tab.main_frame().navigation.is_pending().then_some(aimed.point)) => return leaving,
            };
            // A press that no document saw went to a frame inside the element, or to the browser's own widget.
            if !results.contains(&Ok(HitResult::Missed)) {
                return Ok(aimed.point);
            }
            if events(aimed.point).last().is_some_and(|event| event.r#type == Kind::MousePressed) {
                self.mouse(vec![mouse_event(Kind::MouseReleased, aimed.point, Some(MouseButton::Left), 0)]).await?;
            }
            tokio::time::sleep(PRESS_PAUSE * attempt).await;
        }
        Err(PageError::Moving(element.reference))
    }

    /// A date picker may hand over its text a moment after it is left. A person's finger stays down for that long.
    async fn send_held(&self, element: &Element, mut events: Vec<DispatchMouseEventParams>) -> Result<(), PageError> {
        let release = events.iter().position(|event| event.r#type == Kind::MouseReleased);
        let rest = events.split_off(release.unwrap_or(events.len()));
        self.mouse(events).await?;
        // A page that is leaving gives no answer.
        self.tab.unless_blocked(element.document.call(&calls::yield_to_page())).await.ok();
        self.mouse(rest).await
    }

    /// Takes the pointer off the page, where it would hover over whatever the next page has in that place.
    pub(super) fn park_pointer(&self) {
        if self.tab.with(|tab| tab.pointer.take()).flatten().is_some() {
            self.tab.session.post(mouse_event(Kind::MouseMoved, Point { x: -1.0, y: -1.0 }, None, 0));
        }
    }

    /// Sends the events together: one by one, each would wait for a frame.
    pub(super) async fn mouse(&self, events: Vec<DispatchMouseEventParams>) -> Result<(), PageError> {
        let last = events.last().map(|event| Point { x: event.x, y: event.y });
        self.tab.with(|tab| (tab.pointer, tab.is_hovering) = (last.or(tab.pointer), false));
        let sent = try_join_all(events.into_iter().map(|event| self.tab.session.send(event)));
        self.tab.unless_blocked(sent).await.map(drop)
    }
}
