//! Reads a tab into a snapshot: one walk in each document gathers facts, and `pelorus-aria` makes the tree.

mod closed_roots;
mod foreign_sheets;
mod reader;
mod request;

pub(crate) use reader::Capture;
pub(crate) use request::raw_facts;
