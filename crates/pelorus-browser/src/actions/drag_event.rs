//! The command that moves or drops what an HTML5 drag carries.

use chromiumoxide::{
    Command, Method,
    cdp::browser_protocol::input::{
        DispatchDragEventParams, DispatchDragEventReturns, DispatchDragEventType, DragData,
    },
    types::MethodId,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::bridge::Point;

/// The generated command leaves out an empty list of items, which the browser requires. Many drags carry none.
#[derive(Serialize)]
pub(super) struct DragEvent(Value);

impl DragEvent {
    pub fn new(kind: DispatchDragEventType, at: Point, data: &DragData) -> Self {
        let mut command = json!(DispatchDragEventParams::new(kind, at.x, at.y, data.clone()));
        command["data"]["items"] = json!(data.items);
        Self(command)
    }
}

impl Method for DragEvent {
    fn identifier(&self) -> MethodId {
        DispatchDragEventParams::IDENTIFIER.into()
    }
}

impl Command for DragEvent {
    type Response = DispatchDragEventReturns;
}
