//! The user's notes on a site, in explorbot's format, with their secrets turned into placeholders.

mod error;
mod library;
mod note;
mod pattern;
mod values;

pub use error::KnowledgeError;
pub use library::{Knowledge, KnowledgeSources};
