//! Reference solutions. Each gets the instruction, and knows the page only from its snapshots.

mod applications;
mod clicking;
mod list;
mod reading;
mod typing;
mod widgets;

pub use list::{SOLUTIONS, Solution};
