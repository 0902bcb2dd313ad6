//! The kept-open browser. A keeper process owns it, and carries out the requests that callers send.

mod client;
mod error;
mod keeper;
mod wire;

pub use client::{call, close};
pub use keeper::serve;
