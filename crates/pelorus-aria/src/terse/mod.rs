//! The terse form, for a reader who pays for each token and names elements in words.
//!
//! It has the content of the brief form, with `[Save]` for a control, `Title=[Hi]` for a field and `[x] Paid` for a box.
//! A ref shows only on a row, and where no name would do.

mod changes;
mod line;
mod node;
mod pieces;

pub use changes::Purpose;
pub(crate) use line::{Writer, short_cells, short_row};

/// The form in which a part of a page is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wording {
    /// With every role and ref, and whole texts.
    #[default]
    Full,
    /// In the fewest tokens.
    Terse,
}
