//! Commands as data: a [`Session`] takes a [`Request`] and gives a [`Response`].

mod commands;
mod lifecycle;
mod request;
mod response;
mod trust;

pub use lifecycle::Session;
pub use request::{Expectations, Request};
pub use response::Response;
pub use trust::Trust;
