//! Hands the script the style sheets of other origins, which it can't read for itself.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::GetResourceContentParams;
use futures::future::join_all;
use pelorus_core::PageError;
use serde::Deserialize;

use crate::{bridge::calls, document::Document};

/// The browser asks the server again for a sheet that it may not cache. A snapshot can do without.
const PATIENCE: Duration = Duration::from_millis(700);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource {
    content: String,
    base64_encoded: bool,
}

pub(super) async fn copy(document: &Document, urls: Vec<String>) -> Result<(), PageError> {
    let texts = urls.into_iter().map(|url| async {
        let ask = document.session.ask(GetResourceContentParams::new(document.frame.to_string(), url));
        let Resource { content, base64_encoded } = tokio::time::timeout(PATIENCE, ask).await.ok()?.ok()?;
        (!base64_encoded && !content.is_empty()).then_some(content)
    });
    document.call(&calls::copy_sheets(&join_all(texts).await)).await
}
