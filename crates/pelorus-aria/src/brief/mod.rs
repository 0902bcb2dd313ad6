//! The brief form of a page, in which diffs, a newly opened page and search results are written.
//!
//! It has the lines of a snapshot, but a row, a card or an icon with its word takes one line, what matters most comes
//! first, and what does not fit is summed up. Unlike a snapshot it is not YAML, and is never read back.

mod condense;
mod entry;
mod line;
mod write;

pub(crate) use entry::{Entry, Form, sort_by_importance};
pub use line::{Change, Content, Line, Mark};
pub(crate) use line::{is_silent, repeats_label, takes_one_line, text_of_label};
pub(crate) use {condense::condense, write::write};
