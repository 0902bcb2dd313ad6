//! The Model Context Protocol on stdio.

mod server;
mod tools;

pub use server::serve;
