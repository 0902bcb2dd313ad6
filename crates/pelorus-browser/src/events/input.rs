//! What input brought up, and an action will ask for: a file chooser, or a drag.

use chromiumoxide::cdp::browser_protocol::input::DragData;
use serde::Deserialize;

use crate::{
    cdp::Incoming,
    state::{FileChooser, TabState},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChooserOpened {
    backend_node_id: i64,
}

#[derive(Deserialize)]
struct DragIntercepted {
    data: DragData,
}

pub(super) fn apply(tab: &mut TabState, event: &Incoming) -> Option<()> {
    if event.method == "Input.dragIntercepted" {
        tab.step.drag = Some(event.parse::<DragIntercepted>()?.data);
    } else {
        let ChooserOpened { backend_node_id: input } = event.parse()?;
        tab.step.file_chooser = Some(FileChooser { session: event.session.clone(), input });
    }
    Some(())
}
