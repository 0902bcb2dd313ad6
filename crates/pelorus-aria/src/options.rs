//! What a snapshot holds, and how it is written.

use serde::{Deserialize, Serialize};

/// The form in which a snapshot is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// One node a line.
    #[default]
    Yaml,
    /// A list of elements with all their facts.
    Json,
}

/// The spaces that one level of the tree is indented by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Indent(u8);

/// An indent that YAML can't have, or that nobody wants.
#[derive(Debug, thiserror::Error)]
#[error("the indent must be from 2 to 8 spaces")]
pub struct InvalidIndent;

impl TryFrom<u8> for Indent {
    type Error = InvalidIndent;

    fn try_from(spaces: u8) -> Result<Self, InvalidIndent> {
        (2..=8).contains(&spaces).then_some(Self(spaces)).ok_or(InvalidIndent)
    }
}

impl Indent {
    pub(crate) fn width(self, depth: u32) -> usize {
        usize::from(self.0) * depth as usize
    }
}

/// The settings of a snapshot; also the `[snapshot]` table of `pelorus.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "the settings are independent of each other")]
pub struct SnapshotOptions {
    /// The form in which it is written.
    pub format: Format,
    /// Only what can be acted on.
    pub interactive: bool,
    /// The deepest level that is written; the root is level 0.
    pub depth: Option<u32>,
    /// Only the element with this ref, or those that match this CSS, with their content.
    pub scope: Option<String>,
    /// CSS for more elements to show and give refs to.
    pub include: Vec<String>,
    /// Tags to include.
    pub include_tags: Vec<String>,
    /// Classes to include.
    pub include_classes: Vec<String>,
    /// Roles to include.
    pub include_roles: Vec<String>,
    /// CSS for elements to leave out, with their content.
    pub exclude: Vec<String>,
    /// Tags to exclude.
    pub exclude_tags: Vec<String>,
    /// Classes to exclude.
    pub exclude_classes: Vec<String>,
    /// Roles to exclude.
    pub exclude_roles: Vec<String>,
    /// The spaces a level.
    pub indent: Indent,
    /// The length at which a name is cut, in characters; 0 for none.
    pub max_name_length: usize,
    /// Keep elements that have a role, but neither name nor content.
    pub include_empty: bool,
    /// Put fields that share a plain wrapper under a `group`.
    pub group_fields: bool,
    /// A flat list in place of the hierarchy.
    pub flat: bool,
    /// Write states such as `[checked]`.
    pub states: bool,
    /// Write the addresses of links.
    pub urls: bool,
    /// Stop before this many tokens, and say what was left out.
    pub max_tokens: Option<usize>,
    /// Skip this many nodes, to go on where `max_tokens` stopped.
    pub offset: usize,
    /// Write each ref into the page, as the attribute `data-pelorus-ref`.
    pub inject_refs: bool,
    /// Also find out which text styles put out of sight, and keep the page's paragraphs. That takes longer.
    #[serde(skip)]
    pub for_reading: bool,
    /// Elements whose own text is left out of [`visible_text`](crate::Snapshot::visible_text).
    #[serde(skip)]
    pub unseen: Vec<crate::NodeId>,
}

impl SnapshotOptions {
    /// Whether both give the same tree, and differ at most in how it is written.
    pub fn reads_like(&self, other: &Self) -> bool {
        let Self { interactive, depth, indent, max_name_length, flat, states, urls, max_tokens, offset, .. } = *other;
        let this = Self { for_reading: other.for_reading, ..self.clone() };
        Self { interactive, depth, indent, max_name_length, flat, states, urls, max_tokens, offset, ..this } == *other
    }
}

impl Default for SnapshotOptions {
    fn default() -> Self {
        Self {
            format: Format::Yaml,
            interactive: false,
            depth: None,
            scope: None,
            include: Vec::new(),
            include_tags: Vec::new(),
            include_classes: Vec::new(),
            include_roles: Vec::new(),
            exclude: Vec::new(),
            exclude_tags: Vec::new(),
            exclude_classes: Vec::new(),
            exclude_roles: Vec::new(),
            indent: Indent(2),
            max_name_length: 80,
            include_empty: false,
            group_fields: false,
            flat: false,
            states: true,
            urls: false,
            max_tokens: None,
            offset: 0,
            inject_refs: false,
            for_reading: false,
            unseen: Vec::new(),
        }
    }
}
