//! Makes page text fit to read.

use super::{
    dom::Dom,
    facts::{Flag, Item},
};

/// Stands on either side of text that is struck out, as in Markdown.
pub(super) const STRIKE: &str = "~~";

/// Soft hyphens, zero-width spaces and direction marks, and the private characters of icon fonts.
pub(super) fn is_unreadable(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// `text` with single spaces between its words, and none around them.
pub(super) fn tidy(text: &str) -> String {
    let trimmed = text.trim_ascii();
    if trimmed.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) && !trimmed.contains("  ") {
        return trimmed.to_owned();
    }
    let mut tidy = String::with_capacity(text.len());
    let mut gap = false;
    for c in text.chars() {
        if c.is_whitespace() {
            gap = !tidy.is_empty();
        } else if !is_unreadable(c) {
            tidy.extend(gap.then_some(' '));
            tidy.push(c);
            gap = false;
        }
    }
    tidy
}

/// Adds the words of a text item, with what their look means: `~~$35~~ $24^99`.
pub(super) fn push_as_drawn(text: &mut String, item: &Item, words: &str, mark_struck: bool) {
    if item.is(Flag::Raised) {
        text.push('^');
    } else if item.is(Flag::Apart) {
        text.push(' ');
    }
    if !(mark_struck && item.is(Flag::Struck)) || words.trim().is_empty() {
        return text.push_str(words);
    }
    let (padded, end) = (words.trim_start(), text.trim_end().len());
    text.push_str(&words[..words.len() - padded.len()]);
    // Struck text that follows struck text goes inside the same marks.
    if text[..end].ends_with(STRIKE) {
        text.replace_range(end - STRIKE.len()..end, "");
    } else {
        text.push_str(STRIKE);
    }
    text.extend([padded.trim_end(), STRIKE, &padded[padded.trim_end().len()..]]);
}

/// The text that an element shows, as far as it is among its first `reach` descendants.
pub(super) fn shown_text(dom: &Dom, at: usize, reach: usize) -> String {
    let mut text = String::new();
    for below in (at..dom.end(at)).take(reach).filter(|below| dom.is_shown(*below)) {
        let item = &dom[below];
        if item.is(Flag::Block) {
            text.push(' ');
        } else if item.is_text() && !item.is(Flag::Generated) {
            text.push_str(&item.data);
        }
    }
    tidy(&text)
}

/// `text` as the CSS property `text-transform` shows it, coming after `before`.
pub(super) fn transform(text: &str, transform: &str, before: &str) -> String {
    match transform {
        "uppercase" => text.to_uppercase(),
        "lowercase" => text.to_lowercase(),
        "capitalize" => {
            let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '\'' | '’');
            let mut in_word = before.ends_with(is_in_word);
            let mut capitalized = String::new();
            for c in text.chars() {
                if in_word {
                    capitalized.push(c);
                } else {
                    capitalized.extend(c.to_uppercase());
                }
                in_word = is_in_word(c);
            }
            capitalized
        }
        _ => text.to_owned(),
    }
}
