//! The Model Context Protocol on stdio.

mod server;
mod tools;
mod vocabulary;

pub use server::serve;
