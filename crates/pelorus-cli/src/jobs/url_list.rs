//! Reads a file of URLs.

use std::path::Path;

use pelorus::{Failure, Pelorus};

use crate::{exit::usage, offline::read_input};

const LARGEST_LIST: u64 = 16 << 20;

/// The URLs of the file, made absolute. A bad line fails the whole list before any is probed.
pub fn read(path: &Path, runtime: &Pelorus) -> Result<Vec<String>, Failure> {
    let text = read_input(path, LARGEST_LIST)?;
    let entries = text.lines().map(entry).enumerate().filter(|(_, entry)| !entry.is_empty());
    let resolve = |(index, entry): (usize, &str)| {
        let invalid = |cause: &str| usage(format!("{}, line {}: {cause}", path.display(), index + 1));
        if entry.contains(char::is_whitespace) {
            return Err(invalid("write one URL a line, with %20 for a space in it, and # before a comment"));
        }
        runtime.resolve(entry).map(String::from).map_err(|error| invalid(&error.to_string()))
    };
    entries.map(resolve).collect()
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
