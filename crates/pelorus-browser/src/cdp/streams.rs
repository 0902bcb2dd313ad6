//! Content that the browser hands over as base64, or piece by piece.

use base64::{Engine, prelude::BASE64_STANDARD};
use chromiumoxide::cdp::browser_protocol::io::{CloseParams, ReadParams, StreamHandle};
use pelorus_core::PageError;
use serde::Deserialize;

use super::connection::Session;

/// A body, a picture or a piece of a stream.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Content {
    #[serde(alias = "body", alias = "postData")]
    data: String,
    /// Replies that are always in base64 do not say so.
    base64_encoded: Option<bool>,
    #[serde(default)]
    eof: bool,
}

impl Content {
    pub fn into_bytes(self) -> Vec<u8> {
        if self.base64_encoded == Some(true) { self.decode() } else { self.data.into_bytes() }
    }

    pub fn decode(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.data).unwrap_or_default()
    }
}

impl Session {
    /// All of a stream, unless it has more than `limit` bytes.
    pub async fn read_stream(&self, handle: String, limit: usize) -> Result<Option<Vec<u8>>, PageError> {
        let (handle, mut bytes, mut is_whole) = (StreamHandle::from(handle), Vec::new(), false);
        while !is_whole && bytes.len() <= limit {
            let piece: Content = self.ask(ReadParams::new(handle.clone())).await?;
            is_whole = piece.eof;
            bytes.extend(piece.into_bytes());
        }
        self.post(CloseParams::new(handle));
        Ok(is_whole.then_some(bytes))
    }
}
