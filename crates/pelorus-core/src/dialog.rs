//! JavaScript dialogs, which block a page until they are answered.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An alert, confirm, prompt or leave-page dialog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialog {
    /// Which of the four it is.
    pub kind: DialogKind,
    /// What it says.
    pub message: String,
}

/// The function or event that raised a dialog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each variant has its name in the DOM")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

impl DialogKind {
    /// Whether to accept it would agree to something on the user's behalf. Leaving a page that was meant to be left does not.
    pub fn is_question(self) -> bool {
        matches!(self, Self::Confirm | Self::Prompt)
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            DialogKind::BeforeUnload => f.write_str("a dialog that asks whether to leave the page"),
            kind => write!(f, "the {kind} dialog {:?}", self.message),
        }
    }
}
