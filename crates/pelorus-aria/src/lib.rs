//! The page snapshot of pelorus: roles, names, refs, text form and diff.
//!
//! Nothing here does I/O. The browser hands over raw facts, and gets a [`Snapshot`] back.

mod brief;
mod diff;
mod find;
mod input_kind;
mod layout;
mod look;
mod markdown;
mod matching;
mod node;
mod options;
mod page;
mod reference;
mod role;
mod shown_text;
mod terse;
mod text;
mod tree;
mod view;

pub use brief::{Change, Content, Line, Mark};
pub use diff::Diff;
pub use find::{Found, FoundPlace, alternatives};
pub use input_kind::InputKind;
pub use layout::Layout;
pub use look::Look;
pub use markdown::{Block, BlockKind, Paging};
pub use matching::{Identity, without_aside};
pub use node::{Details, Field, Node, NodeId, Position, States, Toggle};
pub use options::{Format, Indent, InvalidIndent, SnapshotOptions};
pub use page::{Facts, Flag, Frame, Kept, Reading, Registry};
pub use reference::{InvalidRef, Ref};
pub use role::Role;
pub use terse::{Purpose, Wording};
pub use text::{ParseError, estimate_tokens, needs_escape, pieces};
pub use tree::{FrameInfo, Snapshot, Target};
pub use view::ScopeError;
