//! The kinds of value that a setting may have, read alike from flags, variables and TOML.

use std::{ffi::OsString, path::PathBuf, str::FromStr, time::Duration};

use pelorus_core::parse_address;
use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Seconds(pub Duration);

#[derive(Debug, thiserror::Error)]
#[error("give a number of seconds from 0 to {}, such as 30 or 0.5", Seconds::MOST)]
pub struct InvalidSeconds;

impl Seconds {
    const MOST: f64 = 10_000_000.0;
}

impl TryFrom<f64> for Seconds {
    type Error = InvalidSeconds;

    fn try_from(seconds: f64) -> Result<Self, InvalidSeconds> {
        if seconds > Self::MOST {
            return Err(InvalidSeconds);
        }
        Duration::try_from_secs_f64(seconds).map(Self).map_err(|_| InvalidSeconds)
    }
}

impl From<Seconds> for f64 {
    fn from(seconds: Seconds) -> Self {
        seconds.0.as_secs_f64()
    }
}

impl FromStr for Seconds {
    type Err = InvalidSeconds;

    fn from_str(text: &str) -> Result<Self, InvalidSeconds> {
        let number = text.trim();
        number.strip_suffix('s').unwrap_or(number).parse::<f64>().map_err(|_| InvalidSeconds)?.try_into()
    }
}

/// Where a service listens.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(pub Url);

impl FromStr for Address {
    type Err = url::ParseError;

    fn from_str(text: &str) -> Result<Self, url::ParseError> {
        parse_address(text).map(Self)
    }
}

impl TryFrom<String> for Address {
    type Error = url::ParseError;

    fn try_from(text: String) -> Result<Self, url::ParseError> {
        text.parse()
    }
}

/// Reads a list of addresses, or one that stands alone.
pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Address>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected an address or a list of addresses")]
    enum Written {
        One(Address),
        Many(Vec<Address>),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::One(address) => vec![address],
        Written::Many(addresses) => addresses,
    })
}

/// A program's path, or its name on `PATH`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program(pub PathBuf);

impl From<OsString> for Program {
    fn from(path: OsString) -> Self {
        Self(path.into())
    }
}
