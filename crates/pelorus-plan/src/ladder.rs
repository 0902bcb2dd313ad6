//! Puts the planners in order, the cheapest first.

use pelorus_core::{Goal, PASSWORD, Planner, has_placeholder};

use crate::{
    Model, RecipeFile,
    jev::JevPlanner,
    list::{Items, ListPlanner, PickerPlanner},
    llm::LlmPlanner,
};

/// The planners for one goal: recipe, sign-in, picker, Jev, language model, as far as they suit it.
pub fn ladder(
    goal: &Goal,
    recipe: Option<&RecipeFile>,
    sign_in: Option<Box<dyn Planner>>,
    model: Option<&Model>,
) -> Vec<Box<dyn Planner>> {
    let mut planners: Vec<Box<dyn Planner>> = recipe.map(RecipeFile::planner).into_iter().collect();
    // A task that says where the password goes does its own signing in.
    planners.extend(sign_in.filter(|_| !matches!(goal, Goal::Task(task) if has_placeholder(task, PASSWORD))));
    match goal {
        // The list would start again from its first instruction, which the recipe has long done.
        _ if recipe.is_some_and(RecipeFile::has_steps) => {}
        Goal::Instruction(_) => planners.push(Box::new(PickerPlanner)),
        Goal::Task(task) => {
            if let Some(items) = Items::of(task) {
                planners.push(Box::new(ListPlanner::new(items, model)));
            }
        }
        Goal::Reach(_) => {}
    }
    if let Some(jev) = model.and_then(JevPlanner::new) {
        planners.push(Box::new(jev));
    }
    if let Some(model) = model {
        planners.push(Box::new(LlmPlanner::new(model)));
    }
    planners
}
