//! Commands as data: a [`Session`] takes a [`Request`] and gives a [`Response`].

mod commands;
mod devtools;
mod lifecycle;
mod recap;
mod request;
mod response;
mod script;
mod terse;
mod trust;

pub use lifecycle::Session;
pub use request::{Expectations, Request};
pub use response::{ActReport, Response, StepReport};
pub use trust::Trust;
