//! Reads what the verdict on a page and a crawl need, beyond a snapshot.

use chromiumoxide::cdp::browser_protocol::page::GetResourceContentParams;
use pelorus_core::{Link, PageError, Surface};
use serde::Deserialize;

use crate::{bridge::calls, document::Document, tab::Tab};

const STATUS_TIMEOUT_MS: u32 = 5000;

#[derive(Deserialize)]
struct Resource {
    content: String,
}

impl Tab {
    pub async fn surface(&self, has_little_text: bool) -> Result<Surface, PageError> {
        let read = async {
            let document = self.main_document().await?;
            let mut report = document.call(&calls::read_surface(has_little_text)).await?;
            if report.root_may_be_as_served {
                // The browser may have dropped the source.
                report.surface.has_vacant_root = self.is_root_as_served(&document).await.unwrap_or_default();
            }
            Ok(report.surface)
        };
        self.unless_blocked(read).await
    }

    /// Tells a placeholder, in whatever language, from a few words that a script has drawn.
    async fn is_root_as_served(&self, document: &Document) -> Result<bool, PageError> {
        let url = self.with(|tab| tab.location.url.clone()).unwrap_or_default();
        let source = GetResourceContentParams::new(document.frame.to_string(), url);
        let source: Resource = self.session.ask(source).await?;
        document.call(&calls::is_root_as_served(&source.content)).await
    }

    pub async fn links(&self) -> Result<Vec<Link>, PageError> {
        let json = self.unless_blocked(async { self.main_document().await?.call(&calls::read_links()).await }).await?;
        serde_json::from_str(&json).map_err(|error| PageError::Script(error.to_string()))
    }

    pub async fn status_of(&self, url: &str) -> Result<Option<u16>, PageError> {
        let call = calls::status_of(url, STATUS_TIMEOUT_MS);
        self.unless_blocked(async { self.main_document().await?.call(&call).await }).await
    }
}
