//! Recipes: a successful run as a file, replayed with no model and healed where the page has changed.

mod effect;
mod file;
mod place;
mod replay;
mod step;

pub use file::{RecipeError, RecipeFile};
