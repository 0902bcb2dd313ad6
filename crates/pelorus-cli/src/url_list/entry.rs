//! What the parsers of lists give.

/// An address as it is written, and its line, counted from 1.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub line: usize,
    pub text: String,
}

/// Why a list can't be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct InvalidLine {
    pub line: usize,
    pub cause: String,
}
