//! The tokens that sites have issued. A crawl meets thousands, so one pass over a text looks for all of them.

use std::{collections::HashMap, ops::Range};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::tokens::SHORTEST;

/// Past this many bytes of tokens, the older half is forgotten. A site has long replaced those.
const MOST_BYTES: usize = 16 << 20;

/// What is escaped in a part of an address.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Tokens by their last bytes, since many share their first ones.
type Index = HashMap<[u8; SHORTEST], Vec<Box<str>>, rustc_hash::FxBuildHasher>;

#[derive(Default)]
pub(super) struct Issued {
    newer: Index,
    older: Index,
    newer_bytes: usize,
}

impl Issued {
    /// Adds a token as it is, percent-decoded and percent-encoded. Returns whether it was new.
    pub fn add(&mut self, token: &str) -> bool {
        if !self.add_spelling(token) {
            return false;
        }
        let decoded = percent_decode_str(token).decode_utf8_lossy();
        self.add_spelling(&utf8_percent_encode(&decoded, COMPONENT).to_string());
        self.add_spelling(&decoded);
        true
    }

    fn add_spelling(&mut self, token: &str) -> bool {
        let Some(end) = token.as_bytes().last_chunk() else { return false };
        if self.newer_bytes > MOST_BYTES / 2 {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        let alike = self.newer.entry(*end).or_default();
        let is_new = alike.iter().all(|known| **known != *token);
        if is_new {
            alike.push(token.into());
            self.newer_bytes += token.len();
        }
        is_new
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.older.values().chain(self.newer.values()).flatten().map(AsRef::as_ref)
    }

    /// The places in `text` that hold a token.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.newer.is_empty() {
            return found;
        }
        let bytes = text.as_bytes();
        // A token has no space, so the short words of prose cost no look-up.
        let mut run = 0;
        for (last, byte) in bytes.iter().enumerate() {
            run = if byte.is_ascii_whitespace() { 0 } else { run + 1 };
            if run >= SHORTEST
                && let Some(end) = bytes[..=last].last_chunk()
            {
                let alike = self.newer.get(end).into_iter().chain(self.older.get(end)).flatten();
                let here = alike.filter(|token| bytes[..=last].ends_with(token.as_bytes()));
                found.extend(here.map(|token| last + 1 - token.len()..last + 1));
            }
        }
        found
    }
}
