//! The results of a run: their file, their summary, and the comparison of two.

mod compare;
mod file;
mod summary;

pub use compare::compare;
pub use file::{Episode, PlannerKind, Results};
