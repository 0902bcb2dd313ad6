//! The embedded sign-in planner.

mod planner;

pub use planner::SignInPlanner;
