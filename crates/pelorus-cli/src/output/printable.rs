//! Keeps a page's control characters away from the terminal.

use std::{borrow::Cow, fmt::Write};

/// `text` with every control character but newline and tab written as `\u001b`.
/// JSON and YAML strings read that spelling back as the character, so both stay true.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_dangerous) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_dangerous(character) {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    Cow::Owned(safe)
}

/// `text` on one line, so that it can't pass for further lines of output.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_dangerous(character: char) -> bool {
    pelorus_aria::needs_escape(character) && !matches!(character, '\n' | '\t')
}
