//! Real widgets from npm, driven through their refs with no wait between steps.
#![cfg(test)]

mod editor;
mod mui;
mod page;
mod shoelace;
mod sortable;
