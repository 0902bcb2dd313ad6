//! Recipes: a successful run as a file, replayed with no model and healed where the page has changed.

mod effect;
mod file;
mod format;
mod markup;
mod place;
mod playwright;
mod recorder;
mod replay;
mod step;
mod task;

pub use file::RecipeFile;
pub use format::{Checks, Recipe, RecipeError};
pub use recorder::Recorder;
