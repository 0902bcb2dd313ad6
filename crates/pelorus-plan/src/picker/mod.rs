//! The embedded picker: one instruction and a snapshot to one action, with no model.
//!
//! An instruction is read in every way that its grammar allows. Each reading is tried on each control,
//! and fits only if all its words are explained by the control's name, row or section. The best fit
//! is taken if it leads by a margin. Otherwise the picker abstains, since a wrong click costs more
//! than a model call.

mod choice;
mod command;
mod deed;
mod fit;
mod grammar;
mod name;
mod phrase;
mod place;
mod report;
mod tokens;
mod vocabulary;

pub use choice::{Abstention, pick};
pub(crate) use command::command;
pub(crate) use deed::deed_on;
pub(crate) use grammar::starts_with_verb;
pub use report::PickReport;
pub(crate) use tokens::{Token, tokenize};
