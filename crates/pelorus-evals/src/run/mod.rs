//! Runs tasks with a planner.

mod command;
mod hands;
mod planner;

pub use command::Run;
pub use hands::Hands;
pub use planner::{Attempt, Planner};
