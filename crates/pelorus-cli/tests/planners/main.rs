//! The planners through the binary: picker, lists, recipes, Jev and language models.
#![cfg(test)]

mod budget;
mod django;
mod extract;
mod failures;
mod jev;
mod lists;
mod picker;
mod providers;
mod recipes;
mod recording;
mod replies;
mod retry_prompt;
mod support;
mod tasks;
mod widgets;
