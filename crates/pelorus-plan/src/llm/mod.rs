//! The work that is asked of a language model: deciding a step, and extracting data.

mod check;
mod extract;
mod history;
mod planner;
mod reader;
mod repeats;
mod schema_reply;
mod step;
mod tools;

pub use extract::{AnswerSchema, ExtractError};
pub(crate) use planner::LlmPlanner;
pub use planner::prompt_for;
