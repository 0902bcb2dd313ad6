//! Tasks that are written as a list of simple instructions, which need no model.

mod items;
mod planner;
mod script;

pub(crate) use items::Items;
pub(crate) use planner::{ListPlanner, PickerPlanner};
pub use script::{ScriptStep, StepKind};
