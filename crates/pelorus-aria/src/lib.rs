//! The page snapshot of pelorus: roles, names, refs, text form and diff.
//!
//! Nothing here does I/O. The browser hands over raw facts, and gets a [`Snapshot`] back.

mod diff;
mod options;
mod reference;
mod render;
mod tree;

pub use diff::Diff;
pub use options::{Format, SnapshotOptions};
pub use reference::{InvalidRef, Ref};
pub use tree::{Field, FrameInfo, Node, NodeId, Snapshot, States, Target, Toggle};
