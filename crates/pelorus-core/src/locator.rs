//! How a caller names an element: by its ref, in words, by CSS, or by a point.

use std::{fmt, str::FromStr};

use pelorus_aria::{Ref, Snapshot};
use serde::{Deserialize, Serialize};

use crate::{Failure, Point};

const CSS_PREFIX: &str = "css=";

/// Names one element of a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Locator {
    /// A ref that a snapshot or a diff showed, such as `e12`.
    Ref(Ref),
    /// What a person would call it, such as `Cancel in the Blackwell row`.
    Words(String),
    /// A selector, written as `css=#total`. It matches in every frame and shadow root.
    Css(String),
    /// Whatever lies at a point of the viewport, written as `at=120,340`.
    Point(Point),
}

/// Text that names no element.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum InvalidLocator {
    #[error("the target is empty; give a ref such as e12, its name, or css=SELECTOR")]
    Empty,
    #[error("a point is two numbers of pixels from the top left corner of a screenshot, such as at=120,340")]
    Point,
}

impl Locator {
    /// Whether it tests a part of an attribute's value, as `[value^=a]` does. A caller who may be obeying a page could
    /// spell out a secret that way.
    pub fn probes_attributes(&self) -> bool {
        let Self::Css(css) = self else { return false };
        let follows_name =
            |before: &str| before.trim_end().ends_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
        css.match_indices('=').any(|(at, _)| !follows_name(&css[..at]))
    }
}

impl FromStr for Locator {
    type Err = InvalidLocator;

    fn from_str(text: &str) -> Result<Self, InvalidLocator> {
        let text = text.trim();
        if let Some(point) = text.strip_prefix(Point::PREFIX) {
            return Point::parse(point).map(Self::Point).ok_or(InvalidLocator::Point);
        }
        // A ref may be copied with what a snapshot writes around it.
        let bare = text.trim_start_matches('[').trim_start_matches("ref=").trim_end_matches(']');
        match (bare.parse(), text.strip_prefix(CSS_PREFIX).map(str::trim)) {
            (Ok(reference), _) => Ok(Self::Ref(reference)),
            (_, Some("")) => Err(InvalidLocator::Empty),
            (_, Some(css)) => Ok(Self::Css(css.to_owned())),
            _ if text.is_empty() => Err(InvalidLocator::Empty),
            _ => Ok(Self::Words(text.to_owned())),
        }
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(f),
            Self::Point(point) => point.fmt(f),
            Self::Words(words) => f.write_str(words),
            Self::Css(css) => write!(f, "{CSS_PREFIX}{css}"),
        }
    }
}

impl From<Ref> for Locator {
    fn from(reference: Ref) -> Self {
        Self::Ref(reference)
    }
}

impl TryFrom<String> for Locator {
    type Error = InvalidLocator;

    fn try_from(text: String) -> Result<Self, InvalidLocator> {
        text.parse()
    }
}

impl From<Locator> for String {
    fn from(locator: Locator) -> Self {
        locator.to_string()
    }
}

/// What an element is wanted for, which narrows what some words can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// To click it or point at it.
    Press,
    /// To tick or untick it.
    Check,
    /// To enter text.
    Fill,
    /// To choose one of its options.
    Select,
    /// To scroll it, drag it, or drop something on it. It may be any part of the page that has a ref.
    Move,
    /// To read it. It needs no ref.
    Read,
}

/// What some words mean on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match<T> {
    /// What they mean.
    pub value: T,
    /// Whether they say its whole name. If not, something that they do name may yet appear.
    pub is_exact: bool,
}

/// Finds the position of the one node that some words name. It fails with [`Code::NoMatch`](crate::Code::NoMatch) or
/// [`Code::Ambiguous`](crate::Code::Ambiguous), and never guesses.
pub type WordMatcher = fn(&str, Use, &Snapshot) -> Result<Match<usize>, Failure>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_a_ref_css_or_words() {
        let reference = Locator::Ref("e12".parse().unwrap());
        for text in ["e12", " @e12", "ref=e12", "[ref=e12]"] {
            assert_eq!(text.parse::<Locator>().unwrap(), reference);
        }
        assert_eq!("css= #a".parse::<Locator>().unwrap(), Locator::Css("#a".to_owned()));
        assert_eq!("e12 now".parse::<Locator>().unwrap(), Locator::Words("e12 now".to_owned()));
        assert!(" ".parse::<Locator>().is_err() && "css=".parse::<Locator>().is_err());
    }

    #[test]
    fn only_a_test_of_a_whole_value_probes_nothing() {
        let probes = |css: &str| Locator::Css(css.to_owned()).probes_attributes();
        assert!(!probes("#a > b") && !probes("[data-testid = total]"));
        assert!(["[value^=a]", "[value *= a]", "[value$/**/=a]", "[id=a][value|=a]"].into_iter().all(probes));
    }
}
