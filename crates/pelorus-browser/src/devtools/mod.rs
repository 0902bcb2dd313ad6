//! What a developer asks of a page beyond acting on it.

mod evaluate;
mod exchanges;
mod overrides;
mod pictures;
mod points;
mod source_maps;

pub(crate) use source_maps::SourceMaps;
