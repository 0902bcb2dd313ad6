//! The text forms of a snapshot: writing YAML and JSON, and reading YAML back.

mod budget;
mod json;
pub(crate) mod key;
mod parse;
pub(crate) mod scalar;
mod yaml;

pub use budget::{estimate_tokens, pieces};
pub use parse::ParseError;
pub use scalar::needs_escape;

use crate::{Format, Snapshot, SnapshotOptions};

impl Snapshot {
    /// The snapshot as text, ending in a line break.
    pub fn render(&self, options: &SnapshotOptions) -> String {
        match options.format {
            Format::Yaml => {
                yaml::render(&budget::in_pieces(self, options).as_ref().unwrap_or(self).view(options), options)
            }
            Format::Json => json::render(self, &self.view(options), options),
        }
    }

    /// The nodes at these positions as YAML, in document order and under their ancestors.
    pub fn render_nodes(&self, positions: impl IntoIterator<Item = usize>, options: &SnapshotOptions) -> String {
        yaml::render(&self.with_ancestors(positions), options)
    }
}
