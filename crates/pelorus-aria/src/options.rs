//! What a snapshot holds, and how it is written.

use serde::{Deserialize, Serialize};

/// The form in which a snapshot is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// One node a line.
    #[default]
    Yaml,
    /// A list of elements with all their facts.
    Json,
}

/// The settings of a snapshot; also the `[snapshot]` table of `pelorus.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SnapshotOptions {
    /// The form in which it is written.
    pub format: Format,
}
