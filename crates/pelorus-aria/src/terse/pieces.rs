//! The texts and controls of a terse line, and what sets them apart.

use crate::{
    Role,
    text::{key, needs_escape, scalar},
};

/// The characters at which a cell of a row, and any other text, is cut.
pub(super) const LONGEST_CELL: usize = 40;
pub(super) const LONGEST_TEXT: usize = 160;
/// A text of at most this many bytes may be the caption of the field after it.
pub(super) const LONGEST_CAPTION: usize = 40;

/// A line that is being written.
#[derive(Default)]
pub(super) struct Pieces {
    pub text: String,
    /// Where the last piece starts, if it is a text that could be a caption.
    pub caption: Option<usize>,
    pub ends_with_control: bool,
}

impl Pieces {
    /// Whether it has no more than the word that opens a dialog or a bar.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() || self.text.strip_suffix(':').is_some_and(|word| Role::of_element(word).is_some())
    }

    pub fn add_text(&mut self, text: &str) {
        if !text.contains(|letter: char| !matches!(letter, ' ' | '|')) {
            return;
        }
        self.set_apart(false);
        self.caption = (text.len() <= LONGEST_CAPTION).then_some(self.text.len());
        self.text += &plain(text, if text.contains(" | ") { 2 * LONGEST_TEXT } else { LONGEST_TEXT });
    }

    pub fn add_control(&mut self, name: &str, control: &str) {
        self.set_apart(name.is_empty());
        self.text.extend([name, control]);
        (self.caption, self.ends_with_control) = (None, true);
    }

    fn set_apart(&mut self, is_bracket: bool) {
        if !self.text.is_empty() {
            self.text += if is_bracket || self.ends_with_control { " " } else { " | " };
        }
        self.ends_with_control = false;
    }

    /// Takes back the last piece, if it is a short text that `fits`.
    pub fn take_caption(&mut self, fits: impl Fn(&str) -> bool) -> Option<String> {
        let start = self.caption.take().filter(|start| fits(&self.text[*start..]))?;
        let caption = self.text.split_off(start);
        self.text.truncate(self.text.trim_end_matches([' ', '|']).len());
        self.ends_with_control = self.text.ends_with([']', ')', ':']);
        Some(caption)
    }
}

/// Page text must not pass for a control, or steer a terminal.
pub(super) fn plain(text: &str, longest: usize) -> String {
    let text = key::cut(text, longest);
    if !(text.contains(['[', ']']) || text.contains(needs_escape) || text.starts_with('"')) {
        return text.into_owned();
    }
    let mut quoted = String::new();
    scalar::write_quoted(&mut quoted, &text);
    quoted
}
