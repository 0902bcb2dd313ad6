//! The session: its file, its tokens, and the rules that keep a working one from being lost.

mod expiry;
pub(crate) mod export;
pub(crate) mod file;
mod lock;
mod merge;
mod store;
mod tokens;

pub(crate) use expiry::expiry;
pub(crate) use store::SessionStore;
pub(crate) use tokens::{has_credentials, has_rotated};
