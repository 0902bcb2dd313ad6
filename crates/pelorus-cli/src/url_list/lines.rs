//! A list with one URL a line.

use super::entry::{Entry, InvalidLine};

pub fn parse(text: &str) -> Result<Vec<Entry>, InvalidLine> {
    let checked = |(line, text): (usize, &str)| {
        if text.contains(char::is_whitespace) {
            let cause = "write one URL a line, with %20 for a space in it, and # before a comment".to_owned();
            return Err(InvalidLine { line, cause });
        }
        Ok(Entry { line, text: text.to_owned() })
    };
    (1..).zip(text.lines().map(entry)).filter(|(_, text)| !text.is_empty()).map(checked).collect()
}

/// A line without its comment, and without the quotes that a spreadsheet adds.
/// A `#` inside a word begins a URL's fragment.
fn entry(line: &str) -> &str {
    let starts_word =
        |at: &usize| line.get(..*at).is_some_and(|before| before.chars().last().is_none_or(char::is_whitespace));
    let comment = line.match_indices('#').map(|(at, _)| at).find(starts_word);
    let text = comment.and_then(|at| line.get(..at)).unwrap_or(line).trim();
    text.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')).unwrap_or(text)
}
