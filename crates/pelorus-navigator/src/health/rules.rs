//! What the user has said about a page's problems.

use std::sync::Arc;

use pelorus_core::Problem;
use url::Url;

use super::{not_found::MadeUpPages, throttle::Throttle};
use crate::target::UrlPattern;

/// Which problems fail a page, beyond the default rule.
#[derive(Debug, Default)]
pub struct HealthRules {
    /// Globs for the addresses or messages of problems that are never fatal.
    ignore: Vec<Ignored>,
    /// Whether every problem of the site's own is fatal.
    pub(super) strict: bool,
    /// Texts that the page must not show.
    pub(crate) reject_text: Vec<String>,
    /// Only a page that has not been drawn fails, since it can't show whether the session holds.
    pub(crate) is_for_proof: bool,
    pub(crate) throttle: Arc<Throttle>,
    /// What the run has learnt of pages that do not exist.
    pub(crate) made_up_pages: MadeUpPages,
}

/// A message may hold brackets or braces, so a text that is no valid glob still matches as it stands.
#[derive(Clone, Debug)]
struct Ignored {
    text: String,
    address: Option<UrlPattern>,
    in_message: Option<globset::GlobMatcher>,
}

impl HealthRules {
    /// The rules of the settings `ignore`, `strict` and `reject_text`.
    pub fn new(ignore: &[String], strict: bool, reject_text: Vec<String>) -> Self {
        let ignored = |text: &str| Ignored {
            text: text.to_owned(),
            address: UrlPattern::new(text).ok(),
            in_message: globset::Glob::new(&format!("*{}*", text.trim_matches('*')))
                .ok()
                .map(|it| it.compile_matcher()),
        };
        let ignore = ignore.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).map(ignored).collect();
        Self { ignore, strict, reject_text, ..Self::default() }
    }

    pub(crate) fn for_proof(&self) -> Self {
        Self {
            ignore: self.ignore.clone(),
            is_for_proof: true,
            throttle: Arc::clone(&self.throttle),
            ..Self::default()
        }
    }

    /// `address` is that of the request, or of the script without its line.
    pub(super) fn ignores(&self, problem: &Problem, address: &str) -> bool {
        self.ignore.iter().any(|ignored| {
            let in_message = || {
                (problem.kind.is_from_script() || ignored.text.contains('*'))
                    && (problem.message.contains(&ignored.text)
                        || ignored.in_message.as_ref().is_some_and(|glob| glob.is_match(&problem.message)))
            };
            let is_address = |pattern: &UrlPattern| Url::parse(address).is_ok_and(|url| pattern.matches(&url));
            ignored.address.as_ref().is_some_and(is_address) || in_message()
        })
    }
}
