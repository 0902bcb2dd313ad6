//! The text forms of a snapshot: writing YAML and JSON, and reading YAML back.

mod budget;
mod json;
mod key;
mod parse;
mod scalar;
mod yaml;

pub use budget::estimate_tokens;
pub use parse::ParseError;
pub(crate) use yaml::Writer;

use crate::{Format, Snapshot, SnapshotOptions};

impl Snapshot {
    /// The snapshot as text, ending in a line break.
    pub fn render(&self, options: &SnapshotOptions) -> String {
        let view = self.view(options);
        match options.format {
            Format::Yaml => yaml::render(&view, options),
            Format::Json => json::render(self, &view, options),
        }
    }

    /// The nodes at these positions as YAML, in document order and under their ancestors.
    pub fn render_nodes(&self, positions: impl IntoIterator<Item = usize>, options: &SnapshotOptions) -> String {
        yaml::render(&self.with_ancestors(positions), options)
    }
}
