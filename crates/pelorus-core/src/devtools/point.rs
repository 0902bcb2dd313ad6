//! A place on the screen.

use std::fmt;

/// A place in the viewport, in the CSS pixels of a screenshot. It is written `at=120,340`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// From the left edge.
    pub x: u32,
    /// From the top edge.
    pub y: u32,
}

impl Point {
    pub(crate) const PREFIX: &str = "at=";

    /// Reads `120,340`. A fraction of a pixel is dropped.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| {
            let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
            whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit.is_ascii_digit()))
        };
        let (x, y) = text.split_once(',')?;
        Some(Self { x: number(x)?, y: number(y)? })
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{},{}", Self::PREFIX, self.x, self.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_two_numbers_that_are_not_negative() {
        for text in ["120,340", "120, 340", "120.5,340.0"] {
            assert_eq!(Point::parse(text), Some(Point { x: 120, y: 340 }), "{text}");
        }
        for text in ["", "120", "-1,5", "1,2,3", "1.x,2", "1,99999999999"] {
            assert_eq!(Point::parse(text), None, "{text}");
        }
    }
}
