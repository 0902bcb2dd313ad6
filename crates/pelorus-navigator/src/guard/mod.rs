//! What no planner may do, whatever a page tells it.

mod attempts;
mod bounds;
mod gate;
mod intent;
mod refusal;
mod sending;
mod tests;

pub use attempts::Attempts;
pub use bounds::Bounds;
pub(crate) use intent::Authority;
pub use refusal::Refusal;
