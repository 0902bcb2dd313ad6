//! Refs: the short names by which a snapshot points at elements.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Names one element, as `e12` in the main frame or `f2e7` in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Ref {
    /// The frame's number; 0 for a main frame.
    pub frame: u32,
    /// The element's number.
    pub element: u32,
}

/// Text that does not have the shape of a ref.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a ref; take one such as e12 or f1e3 from a snapshot")]
pub struct InvalidRef(String);

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.frame {
            0 => write!(f, "e{}", self.element),
            frame => write!(f, "f{frame}e{}", self.element),
        }
    }
}

impl FromStr for Ref {
    type Err = InvalidRef;

    /// Also takes `@e12`, the way that other tools spell a ref.
    fn from_str(text: &str) -> Result<Self, InvalidRef> {
        let number = |digits: &str| {
            let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits.parse().ok().filter(|_| plain)
        };
        let parse = || {
            let (frame, element) = text.trim().trim_start_matches('@').split_once('e')?;
            let frame = match frame {
                "" => 0,
                _ => number(frame.strip_prefix('f')?)?,
            };
            Some(Self { frame, element: number(element)? })
        };
        parse().ok_or_else(|| InvalidRef(text.to_owned()))
    }
}

impl TryFrom<String> for Ref {
    type Error = InvalidRef;

    fn try_from(text: String) -> Result<Self, InvalidRef> {
        text.parse()
    }
}

impl From<Ref> for String {
    fn from(reference: Ref) -> Self {
        reference.to_string()
    }
}
