//! The three sets of tasks. Each task judges an attempt by what reached its server.

mod local;
mod miniwob;
mod sign_in;
mod task;

pub use task::{Judgement, Set, Task};
