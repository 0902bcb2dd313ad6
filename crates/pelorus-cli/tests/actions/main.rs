//! Actions land on the right element, or are refused, and return with their result.
#![cfg(test)]

mod clipboard;
mod dialogs;
mod dragging;
mod drop_downs;
mod editing;
mod frames;
mod naming;
mod pointing;
mod refusals;
mod settling;
mod streams;
mod tabs;
mod terse;
mod uploads;
