//! The kept-open browser. A keeper process owns it, and runs the command lines that callers send.

mod client;
mod error;
mod keeper;
mod socket;
mod wire;

pub use client::call;
use error::KeptError;
pub use keeper::serve;
