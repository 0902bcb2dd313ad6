//! What a model's tokens cost. Prices change too often to be built in, so the user or the provider gives them.

use std::{fmt, str::FromStr};

use pelorus_core::Usage;
use serde::{Deserialize, Serialize};

/// US dollars for a million tokens, written as `INPUT/OUTPUT`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Price {
    input: f64,
    output: f64,
}

/// A text that is no price.
#[derive(Debug, thiserror::Error)]
#[error("give the dollars for a million input and output tokens, such as 0.25/2")]
pub struct InvalidPrice;

impl Price {
    /// What these tokens cost with no discount for the cache.
    #[expect(clippy::cast_precision_loss, reason = "no count of tokens comes near 2^52")]
    pub(super) fn of(self, usage: &Usage) -> f64 {
        (usage.input_tokens as f64 * self.input + usage.output_tokens as f64 * self.output) / 1e6
    }
}

impl FromStr for Price {
    type Err = InvalidPrice;

    fn from_str(text: &str) -> Result<Self, InvalidPrice> {
        let dollars = |part: &str| {
            let amount = part.trim().trim_start_matches('$').parse::<f64>().ok();
            amount.filter(|amount| amount.is_finite() && *amount >= 0.0).ok_or(InvalidPrice)
        };
        let (input, output) = text.split_once('/').ok_or(InvalidPrice)?;
        Ok(Self { input: dollars(input)?, output: dollars(output)? })
    }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.input, self.output)
    }
}

impl TryFrom<String> for Price {
    type Error = InvalidPrice;

    fn try_from(text: String) -> Result<Self, InvalidPrice> {
        text.parse()
    }
}

impl From<Price> for String {
    fn from(price: Price) -> Self {
        price.to_string()
    }
}
