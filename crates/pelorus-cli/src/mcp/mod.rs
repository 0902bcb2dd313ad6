//! The Model Context Protocol on stdio.

mod browsers;
mod server;
mod tools;
mod vocabulary;

pub use server::serve;
