//! Why the picker decides nothing.

/// Why the picker leaves an instruction to a model, or to the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Abstention {
    /// The target is absent, or the instruction is negated, vague or more than one step.
    #[error("no control on the page matches all its words; use the name that the page shows, one step at a time")]
    NoMatch,
    /// These controls match equally well.
    #[error("it could mean {0}; say which by its row or section, or as in \"the second\"")]
    Ambiguous(String),
    /// The control of this name lies behind a modal dialog.
    #[error("{0:?} is behind the open dialog; close that first")]
    Covered(String),
    /// The control that is meant takes no input.
    #[error("{0} is disabled")]
    Disabled(String),
}
