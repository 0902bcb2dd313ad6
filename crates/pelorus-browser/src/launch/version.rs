//! Which browser it is, and whether it is new enough.

use std::fmt;

use serde::Deserialize;

/// The oldest Chrome that has all that the page scripts use. The newest of those is `ariaLabelledByElements`.
pub const OLDEST_CHROME: u32 = 135;

/// A browser's name and version, such as `HeadlessChrome/140.0.7339.16`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BrowserVersion {
    product: String,
    #[serde(default)]
    user_agent: String,
}

impl BrowserVersion {
    /// Whether the browser runs on macOS, which need not be where pelorus runs.
    pub(crate) fn is_on_mac(&self) -> bool {
        self.user_agent.contains("Macintosh")
    }

    pub(crate) fn is_headless(&self) -> bool {
        self.user_agent.contains("Headless")
    }

    /// What goes wrong in it, if it is older than [`OLDEST_CHROME`].
    pub fn warning(&self) -> Option<String> {
        let major: u32 = self.product.split_once('/')?.1.split('.').next()?.parse().ok()?;
        (major < OLDEST_CHROME).then(|| {
            format!(
                "{self} is older than Chrome {OLDEST_CHROME}, so some elements lose their names and some actions fail; \
                 use a newer browser"
            )
        })
    }
}

impl fmt::Display for BrowserVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.product)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_version_known_to_be_old_is_warned_of() {
        let cases = [
            ("HeadlessChrome/134.0.6998.35", true),
            ("Chrome/99.0.4844.51", true),
            ("Chrome/135.0.7049.42", false),
            ("Edg/140.0.3485.54", false),
            ("Chrome", false),
        ];
        for (product, is_old) in cases {
            assert_eq!(
                BrowserVersion { product: product.to_owned(), user_agent: String::new() }.warning().is_some(),
                is_old,
                "{product}"
            );
        }
    }
}
