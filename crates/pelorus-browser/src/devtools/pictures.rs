//! Pictures and PDFs of a tab, with its secrets covered.

use chromiumoxide::cdp::browser_protocol::page::{
    CaptureScreenshotParams, GetLayoutMetricsParams, PrintToPdfParams, PrintToPdfTransferMode, Viewport,
};
use pelorus_aria::Snapshot;
use pelorus_core::{PageError, PictureArea, SecretFilter};
use serde::Deserialize;

use crate::{
    bridge::{Rect, calls},
    cdp::Content,
    document::Document,
    page::BrowserPage,
    tab::Tab,
};

/// The longest side of a picture, in pixels. Past it, the browser repeats the top of the page.
const LONGEST_SIDE: f64 = 16_384.0;
const LARGEST_PDF: usize = 100 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_field_names, reason = "the protocol names them")]
struct Metrics {
    css_visual_viewport: VisualViewport,
    css_layout_viewport: VisualViewport,
    css_content_size: Rect,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VisualViewport {
    page_x: f64,
    page_y: f64,
    client_width: f64,
    client_height: f64,
}

#[derive(Deserialize)]
struct Printed {
    stream: String,
}

/// The documents that have been changed for a picture. Dropping it changes them back.
struct Prepared(Vec<Document>);

impl Drop for Prepared {
    fn drop(&mut self) {
        for document in &self.0 {
            document.session.post(document.invocation(&calls::restore_after_picture()));
        }
    }
}

impl BrowserPage {
    pub(crate) async fn take_picture(
        &mut self,
        area: &PictureArea,
        marks: Option<&Snapshot>,
    ) -> Result<Vec<u8>, PageError> {
        self.tab.finish_navigation().await?;
        let tab = self.tab.clone();
        // First, since the discs that cover a text have another width.
        let prepared = tab.cover_secrets(self.secret_filter.as_deref()).await?;
        let element = match area {
            PictureArea::Element(target) => Some(self.box_on_screen(target).await?),
            _ => None,
        };
        let pixel_ratio = self.overrides().emulation.device.map_or(1.0, |device| device.pixel_ratio);
        tab.unless_blocked(async {
            for (document, snapshot) in prepared.0.iter().filter_map(|document| Some((document, marks?))) {
                let nodes = snapshot.nodes.iter().filter(|node| node.depth > 0 && node.id.document == document.number);
                let refs: Vec<_> =
                    nodes.filter_map(|node| Some((node.id.element, node.reference?.to_string()))).collect();
                document.call(&calls::draw_refs(&refs, !matches!(area, PictureArea::Viewport))).await.ok();
            }
            let metrics: Metrics = tab.session.ask(GetLayoutMetricsParams::default()).await?;
            let VisualViewport { page_x: x, page_y: y, client_width: width, client_height: height } =
                metrics.css_visual_viewport;
            let VisualViewport { page_x: left, page_y: top, .. } = metrics.css_layout_viewport;
            let clip = match (area, element) {
                (_, Some(part)) => Rect { x: part.x + left, y: part.y + top, ..part },
                (PictureArea::FullPage, _) => metrics.css_content_size,
                _ => Rect { x, y, width, height },
            };
            let is_in_view =
                clip.x >= x && clip.y >= y && clip.x + clip.width <= x + width && clip.y + clip.height <= y + height;
            let side = |length: f64| length.ceil().clamp(1.0, LONGEST_SIDE);
            let capture = CaptureScreenshotParams {
                clip: Some(Viewport {
                    x: clip.x,
                    y: clip.y,
                    width: side(clip.width),
                    height: side(clip.height),
                    scale: 1.0 / pixel_ratio,
                }),
                capture_beyond_viewport: Some(!is_in_view),
                ..CaptureScreenshotParams::default()
            };
            Ok(tab.session.ask::<Content, _>(capture).await?.decode())
        })
        .await
    }

    pub(crate) async fn print(&self) -> Result<Vec<u8>, PageError> {
        let tab = &self.tab;
        tab.finish_navigation().await?;
        let _prepared = tab.cover_secrets(self.secret_filter.as_deref()).await?;
        let print = PrintToPdfParams {
            print_background: Some(true),
            prefer_css_page_size: Some(true),
            transfer_mode: Some(PrintToPdfTransferMode::ReturnAsStream),
            ..PrintToPdfParams::default()
        };
        let Printed { stream } = tab.unless_blocked(tab.session.ask(print)).await?;
        let too_large = || PageError::Unsuitable(format!("the PDF has more than {} MB", LARGEST_PDF >> 20));
        tab.session.read_stream(stream, LARGEST_PDF).await?.ok_or_else(too_large)
    }
}

impl Tab {
    /// The page gives its texts and learns which to cover, so no secret is sent to it.
    async fn cover_secrets(&self, filter: Option<&dyn SecretFilter>) -> Result<Prepared, PageError> {
        let main = self.unless_blocked(self.main_document()).await?;
        let texts = self.call_everywhere(&calls::list_texts()).await?;
        let prepared = Prepared(texts.iter().map(|(document, _)| document.clone()).collect());
        if !prepared.0.iter().any(|document| document.number == main.number) {
            return Err(PageError::Timeout("the page to stay long enough for a picture".to_owned()));
        }
        let Some(filter) = filter else { return Ok(prepared) };
        // A frame that does not answer can't be searched, so none is shown.
        let hide_frames = texts.len() < self.documents().len();
        let fields = filter.secret_fields();
        for (document, texts) in &texts {
            let secret: Vec<usize> = (0..texts.len()).filter(|index| filter.holds_secret(&texts[*index])).collect();
            let fields: Vec<u32> =
                fields.iter().filter(|id| id.document == document.number).map(|id| id.element).collect();
            match self.unless_blocked(document.call(&calls::cover_texts(&secret, &fields, hide_frames))).await {
                // A frame that has gone shows nothing.
                Err(PageError::Protocol { .. }) if document.number != main.number => {}
                covered => covered?,
            }
        }
        Ok(prepared)
    }
}
