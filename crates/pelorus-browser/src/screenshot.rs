//! Pictures of a tab.

use base64::{Engine, prelude::BASE64_STANDARD};
use chromiumoxide::cdp::browser_protocol::page::CaptureScreenshotParams;
use pelorus_aria::Snapshot;
use pelorus_core::PageError;
use serde::Deserialize;

use crate::{bridge::calls, tab::Tab};

#[derive(Deserialize)]
struct Picture {
    data: String,
}

impl Tab {
    /// A PNG of the viewport, with the refs of `marks` drawn on it.
    pub async fn screenshot(&self, marks: Option<&Snapshot>) -> Result<Vec<u8>, PageError> {
        self.finish_navigation().await?;
        let mut documents = marks.map(|_| self.documents()).unwrap_or_default();
        documents.retain(|document| self.is_responsive(document));
        let nodes = marks.map_or(&[][..], |snapshot| &snapshot.nodes);
        let picture = self.unless_blocked(async {
            for document in &documents {
                let nodes = nodes.iter().filter(|node| node.depth > 0 && node.id.document == document.number);
                let refs: Vec<_> =
                    nodes.filter_map(|node| Some((node.id.element, node.reference?.to_string()))).collect();
                document.call(&calls::draw_refs(&refs)).await.ok();
            }
            self.session.ask::<Picture, _>(CaptureScreenshotParams::default()).await
        });
        let picture = picture.await;
        for document in &documents {
            document.session.post(document.invocation(&calls::draw_refs(&[])));
        }
        BASE64_STANDARD.decode(picture?.data).map_err(|error| PageError::Protocol {
            method: "Page.captureScreenshot".to_owned(),
            message: error.to_string(),
        })
    }
}
