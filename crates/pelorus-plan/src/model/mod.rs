//! The way to a language model: settings, wire formats, failures and retries.

mod chat;
mod client;
mod compatible;
mod dialect;
mod error;
mod hosted;
mod http;
mod ollama;
mod price;
mod settings;

pub(crate) use chat::{Call, Content, Form, Reply, Request};
pub use client::Model;
pub(crate) use compatible::{function, request_body};
pub(crate) use error::{ErrorKind, ProviderError};
pub(crate) use http::Endpoint;
pub use price::{InvalidPrice, Price};
pub use settings::{ADDRESS_VARIABLES, KEY_VARIABLES, ModelSettings};
