//! The `url` of a knowledge file.

use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;
use url::{Position, Url};

/// The pages that a note is about.
#[derive(Debug)]
pub(super) struct PagePattern {
    text: String,
    matcher: Matcher,
}

#[derive(Debug)]
enum Matcher {
    All,
    Regex(Regex),
    Glob(Option<GlobMatcher>),
}

impl PagePattern {
    pub fn new(written: &str) -> Result<Self, regex::Error> {
        let written = written.trim();
        // An absolute pattern loses its origin.
        let address = written.split_once("://").filter(|(scheme, _)| scheme.starts_with("http")).map(|(_, rest)| rest);
        let text = address.map_or(written, |rest| rest.find('/').and_then(|path| rest.get(path..)).unwrap_or("/"));
        let regex = text.strip_prefix('^').or_else(|| text.strip_prefix('~')?.strip_suffix('~'));
        let matcher = match regex {
            Some(regex) => Matcher::Regex(Regex::new(regex)?),
            None if text == "*" => Matcher::All,
            None if !text.contains(['*', '?', '[', '{']) => Matcher::Glob(None),
            None => Matcher::Glob(
                GlobBuilder::new(text).literal_separator(true).build().ok().map(|glob| glob.compile_matcher()),
            ),
        };
        Ok(Self { text: text.to_owned(), matcher })
    }

    pub fn matches(&self, url: &Url) -> bool {
        let whole = &url[Position::BeforePath..];
        let page = if self.text.contains('?') { whole } else { whole.split('?').next().unwrap_or(whole) };
        let same = |one: &str, other: &str| one.trim_matches('/').eq_ignore_ascii_case(other.trim_matches('/'));
        let is_below =
            |folder: &str| same(page, folder) || page.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        match &self.matcher {
            Matcher::All => true,
            Matcher::Regex(regex) => regex.is_match(page),
            Matcher::Glob(glob) => {
                same(page, &self.text)
                    || self.text.strip_suffix("/*").is_some_and(is_below)
                    || glob.as_ref().is_some_and(|glob| glob.is_match(page))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_pattern_matches_its_pages_and_no_others() {
        for (pattern, page, other) in [
            ("/Login/", "/login?next=/x", "/login/help"),
            ("https://example.com/login", "/login", "/"),
            ("/admin/*", "/admin", "/administrator"),
            ("/admin/*", "/admin/users/7", "/x/admin/users"),
            (r"^/users/\d+", "/api/users/7", "/users/ada"),
            ("~edit$~", "/posts/edit", "/edit/posts"),
            ("/shop/*/cart", "/shop/7/cart", "/shop/7/8/cart"),
            ("/search?q=*", "/search?q=rope", "/search"),
        ] {
            let matches =
                |page| PagePattern::new(pattern).unwrap().matches(&format!("http://localhost{page}").parse().unwrap());
            assert!(matches(page) && !matches(other), "{pattern}");
        }
    }
}
