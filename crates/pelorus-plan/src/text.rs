//! Shortens and normalises text.

use std::borrow::Cow;

use pelorus_aria::estimate_tokens;
use unicode_normalization::UnicodeNormalization;

/// `text` with each accented letter in its one composed form, which editors and sites do not agree on.
pub(crate) fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// At most `longest` characters of `text`, and an ellipsis if there were more.
pub(crate) fn clip(text: &str, longest: usize) -> Cow<'_, str> {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The start of `text` that fits in `tokens`, and a line that says how much is missing.
pub(crate) fn first_lines(text: &str, tokens: usize) -> String {
    let mut left = tokens;
    let mut kept = String::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some(rest) = left.checked_sub(estimate_tokens(line) + 1) else {
            // A character is seldom more than a token.
            return format!("{kept}{}\n(cut here; {} more lines)", clip(line, left), lines.count());
        };
        left = rest;
        kept.extend([line, "\n"]);
    }
    kept.trim_end().to_owned()
}
