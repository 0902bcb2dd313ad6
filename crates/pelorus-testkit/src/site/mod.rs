//! A web site on loopback that remembers what happened to it.

mod builder;
mod request;
mod server;
mod tls;

pub use builder::{SiteBuilder, html};
pub use request::Request;
pub use server::{Site, free_port};
pub(crate) use tls::Authority;
