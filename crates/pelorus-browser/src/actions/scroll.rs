//! Scrolling an element into view, or scrolling what it holds.

use chromiumoxide::cdp::browser_protocol::input::{DispatchMouseEventParams, DispatchMouseEventType as Kind};
use pelorus_core::{Notice, PageError, Scroll};

use super::{aim::Element, pointer::mouse_event};
use crate::{
    BrowserPage,
    bridge::{AimPurpose, ScrollPosition, calls},
};

/// One turn of the wheel, in pixels.
const WHEEL_TURN: f64 = 300.0;

impl BrowserPage {
    pub(super) async fn scroll(&mut self, element: &Element, to: Option<Scroll>) -> Result<(), PageError> {
        let Some(to) = to else { return element.call(&calls::scroll_into_view(element.id)).await };
        if element.at.is_some() && !matches!(to, Scroll::Percent(_)) {
            return self.turn_wheel(element, to).await;
        }
        let inner = self.tab.child_document(&element.document, element.id).await.ok().flatten();
        let position = match inner {
            Some(inner) => self.tab.unless_blocked(inner.call(&calls::scroll_box(None, &to.to_string()))).await?,
            None => element.call(&calls::scroll_box(Some(element.id), &to.to_string())).await?,
        };
        if let Some(ScrollPosition { percent, moved }) = position {
            self.tab.with(|tab| tab.add_notice(Notice::Scrolled { percent, moved }));
            return Ok(());
        }
        // Nothing scrolls by itself here, but a map or a virtual list may listen to the wheel.
        self.turn_wheel(element, to).await
    }

    async fn turn_wheel(&mut self, element: &Element, to: Scroll) -> Result<(), PageError> {
        let (x, y) = match to {
            Scroll::Up => (0.0, -WHEEL_TURN),
            Scroll::Down => (0.0, WHEEL_TURN),
            Scroll::Left => (-WHEEL_TURN, 0.0),
            Scroll::Right => (WHEEL_TURN, 0.0),
            Scroll::Percent(_) => return Ok(()),
        };
        let at = self.aim(element, AimPurpose::Hover).await?.point;
        let wheel = DispatchMouseEventParams {
            delta_x: Some(x),
            delta_y: Some(y),
            ..mouse_event(Kind::MouseWheel, at, None, 0)
        };
        self.mouse(vec![mouse_event(Kind::MouseMoved, at, None, 0), wheel]).await
    }
}
