//! Patterns for the addresses of requests.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Position, Url};

/// A pattern in which `*` stands for any text, slashes included. It has to match a whole address or a whole path,
/// with or without the query. A word with no `*` and no leading slash or scheme matches wherever it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RequestGlob(String);

impl RequestGlob {
    /// Whether the request for this address is meant.
    pub fn matches(&self, address: &str) -> bool {
        let Self(pattern) = self;
        if !(pattern.contains('*') || pattern.starts_with('/') || pattern.contains("://")) {
            return address.contains(pattern);
        }
        let Ok(url) = Url::parse(address) else { return false };
        let starts = [Position::BeforeScheme, Position::BeforeHost, Position::BeforePath];
        let mut forms =
            starts.into_iter().flat_map(|start| [&url[start..Position::AfterPath], &url[start..Position::AfterQuery]]);
        forms.any(|form| fits(pattern, form) || form.strip_prefix('/').is_some_and(|form| fits(pattern, form)))
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

impl<T: Into<String>> From<T> for RequestGlob {
    fn from(pattern: T) -> Self {
        Self(pattern.into())
    }
}

impl fmt::Display for RequestGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_the_address_or_its_path_with_or_without_the_query() {
        let address = "http://localhost:5173/api/orders/7?page[size]=2";
        let matching = [
            "**/api/orders/*",
            "*/orders/7",
            "/api/*",
            "api/*/7",
            "/api/orders/7",
            "/api/orders/7?page[size]=2",
            "orders",
            "*",
            "http://localhost:5173/api/**",
            "localhost:5173/api/*",
            "**/7?page*",
        ];
        let others = ["/api/orders", "/", "**/orders", "/orders/*", "*.js", "https://*", "/api/orders/7*7"];
        for pattern in matching.iter().chain(&others) {
            assert_eq!(RequestGlob::from(*pattern).matches(address), matching.contains(pattern), "{pattern}");
        }
    }
}
