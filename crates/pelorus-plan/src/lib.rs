//! The planners of pelorus: recipes, sign-in, picker, Jev and language models.

mod jev;
mod ladder;
mod list;
mod llm;
mod model;
mod page;
mod picker;
mod prompts;
mod recipe;
mod signin;
mod text;

pub use ladder::ladder;
pub use list::{ScriptStep, StepKind};
pub use llm::{AnswerSchema, ExtractError, prompt_for};
pub use model::{ADDRESS_VARIABLES, InvalidPrice, KEY_VARIABLES, Model, ModelSettings, Price};
pub use picker::{Abstention, PickReport, locate, pick, row_to_hover};
pub use recipe::{Checks, Recipe, RecipeError, RecipeFile, Recorder};
pub use signin::SignInPlanner;
