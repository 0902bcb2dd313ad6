//! Whether two nodes are the same thing.
//!
//! An [`Identity`] says what makes a control the same after the page has drawn it anew. Refs and recipes go by
//! that alone. The diff starts from the refs, and then pairs the text and containers around them.

mod identity;
mod pairing;

pub use identity::{Identity, without_aside};
pub(crate) use identity::{redrawn, without_counts};
pub(crate) use pairing::{Pairing, Side};
