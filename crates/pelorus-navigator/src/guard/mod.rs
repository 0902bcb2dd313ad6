//! What no planner may do, whatever a page tells it.

mod attempts;
mod bounds;
mod intent;
mod refusal;

pub use attempts::Attempts;
pub use bounds::Bounds;
pub(crate) use intent::Authority;
pub use refusal::Refusal;
