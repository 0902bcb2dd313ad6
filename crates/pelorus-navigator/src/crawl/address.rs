//! A link's address, as the segments and parameters that name a page.

use percent_encoding::percent_decode_str;
use url::{Url, form_urlencoded};

/// The path and the query, each followed by that of the hash route.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub origin: String,
    pub segments: Vec<String>,
    /// Sorted, and without those that only track a visit.
    pub query: Vec<(String, String)>,
}

/// The segment that stands between the path and the hash route.
pub(super) const HASH: &str = "#";

impl Address {
    pub fn of(url: &Url) -> Self {
        let fragment = url.fragment().unwrap_or_default();
        let (route, route_query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let (mut segments, route) = (segments(url.path()), segments(route.trim_start_matches('!')));
        if !route.is_empty() {
            segments.push(HASH.to_owned());
            segments.extend(route);
        }
        let pairs = url.query_pairs().chain(form_urlencoded::parse(route_query.as_bytes()));
        let mut query: Vec<_> = pairs
            .filter(|(name, _)| !name.starts_with("utm_"))
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        query.sort();
        Self { origin: url.origin().ascii_serialization(), segments, query }
    }
}

fn segments(path: &str) -> Vec<String> {
    let segments = path.split('/').filter(|segment| !segment.is_empty());
    segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned()).collect()
}

/// Whether a segment or a value identifies one record: a number, a date, a UUID, a hash, or `17-some-title`.
pub(super) fn is_id(text: &str) -> bool {
    let stem = text.split('.').next().unwrap_or_default();
    let has_digit = |part: &str| part.contains(|letter: char| letter.is_ascii_digit());
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_opaque = |part: &str| {
        let changes = part.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        part.len() >= 7
            && has_digit(part)
            && (changes.count() >= 3 || part.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let mut parts = stem.split(['-', '_']);
    parts.clone().next().is_some_and(is_number) || parts.any(is_opaque)
}
