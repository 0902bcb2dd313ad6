//! One machine's share of a list of URLs.

use std::{num::NonZeroUsize, str::FromStr};

#[derive(Clone, Copy)]
pub struct Shard {
    /// Counted from 0.
    index: usize,
    count: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("write it as I/N with I from 1 to N, such as 2/4")]
pub struct InvalidShard;

impl FromStr for Shard {
    type Err = InvalidShard;

    fn from_str(text: &str) -> Result<Self, InvalidShard> {
        let number = |part: &str| part.trim().parse::<usize>().map_err(|_| InvalidShard);
        let (ordinal, count) = text.split_once('/').ok_or(InvalidShard)?;
        let count = number(count)?;
        let index = number(ordinal)?.checked_sub(1).filter(|index| *index < count).ok_or(InvalidShard)?;
        Ok(Self { index, count })
    }
}

impl Shard {
    /// I and N.
    pub fn ordinal_and_count(self) -> Option<(NonZeroUsize, NonZeroUsize)> {
        NonZeroUsize::new(self.index + 1).zip(NonZeroUsize::new(self.count))
    }

    /// Deals the items out like cards, so that a slow part of a site is spread over the shards.
    pub fn select<T>(self, items: Vec<T>) -> Vec<T> {
        items.into_iter().skip(self.index).step_by(self.count).collect()
    }
}
