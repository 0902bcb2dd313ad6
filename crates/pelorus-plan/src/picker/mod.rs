//! The embedded picker: one instruction and a snapshot to one action, with no model.
//!
//! An instruction is read in every way that its grammar allows. Each reading is tried on each control,
//! and fits only if all its words are explained by the control's name, row or section. The best fit
//! is taken if it leads by a margin. Otherwise the picker abstains, since a wrong click costs more
//! than a model call.

mod abstention;
mod action;
mod aliases;
mod candidates;
mod choice;
mod command;
mod fit;
mod grammar;
mod name;
mod part;
mod phrase;
mod place;
mod report;
mod rows;
mod selection;
mod target;
mod tokens;
mod vocabulary;

pub use abstention::Abstention;
pub(crate) use action::action_for;
pub use choice::pick;
pub(crate) use choice::pick_match;
pub(crate) use command::{command, is_key};
pub(crate) use grammar::starts_with_verb;
pub use report::PickReport;
pub use target::{locate, row_to_hover};
pub(crate) use tokens::{Token, tokenize};
