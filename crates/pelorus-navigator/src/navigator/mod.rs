//! The one loop behind `navigate`, `run` and `act`: look, plan, act, and judge.

mod ending;
mod look;
mod opening;
mod reach;
mod repetition;
mod report;
mod rules;
mod shortfall;
mod sign_in;
mod state;
mod step;
mod stranger;
mod task;
mod turn;

pub use ending::{Ending, Need};
pub use rules::{Job, Limits, Rules};
pub use state::Navigator;
