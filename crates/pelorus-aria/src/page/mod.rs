//! Turns the raw facts of a page's documents into a snapshot.
//!
//! For each document: `dom` links the facts, `roles` and `affordance` say what each element is
//! and whether it can be acted on, `element` describes those worth a line, and `outline` lays them
//! out among the text. The [`Registry`] then gives refs and joins the documents.

mod affordance;
mod arrow;
mod assemble;
mod card;
mod dom;
mod element;
mod facts;
mod generated;
mod label;
mod layers;
mod look;
mod look_alike;
mod name;
mod outline;
mod prose;
mod registry;
mod roles;
mod rows;
mod states;
mod words;

pub use assemble::Reading;
pub use facts::{Facts, Flag, Frame};
pub use registry::Registry;
pub use rows::Kept;
