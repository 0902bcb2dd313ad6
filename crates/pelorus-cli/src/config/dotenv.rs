//! Reads `.env`.
//!
//! Values are literal. The usual libraries expand `$NAME`, which would cut short a password with a
//! `$` in it, and would let a found file copy any real variable into a knowledge file.

use std::path::Path;

use super::{ConfigError, Environment};

pub fn parse(path: &Path, text: &str) -> Result<Environment, ConfigError> {
    let mut variables = Environment::default();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let invalid = |cause: &str| {
            let line = text.matches('\n').count() - rest.matches('\n').count() + 1;
            ConfigError::Line { path: path.to_owned(), line, cause: cause.to_owned() }
        };
        let (line, next_line) = split_line(rest);
        // Docker's files may list a bare name, to pass a real variable through.
        if line.starts_with('#') || is_name(line.trim()) {
            rest = next_line.trim_start();
            continue;
        }
        let (name, after) = rest.split_once('=').unwrap_or_default();
        let name = name.strip_prefix("export ").unwrap_or(name).trim();
        if !is_name(name) {
            return Err(invalid("write NAME=value, or start a comment with #"));
        }
        let (value, next) = value(after).ok_or_else(|| invalid("a quote is not closed, or text follows it"))?;
        variables.0.insert(name.to_owned(), value);
        rest = next.trim_start();
    }
    Ok(variables)
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_.-".contains(letter))
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The value that `text` starts with, and what follows its last line.
fn value(text: &str) -> Option<(String, &str)> {
    let mut letters = text.trim_start_matches([' ', '\t']).chars();
    let Some(quote @ ('"' | '\'')) = letters.next() else {
        let (line, rest) = split_line(text);
        let before_comment = line.split(" #").next()?.split("\t#").next()?;
        return Some((before_comment.trim().to_owned(), rest));
    };
    let mut value = String::new();
    loop {
        match letters.next()? {
            letter if letter == quote => break,
            '\\' if quote == '"' => match letters.next()? {
                'n' => value.push('\n'),
                escaped @ ('"' | '\\' | '$') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            letter => value.push(letter),
        }
    }
    let (after, rest) = split_line(letters.as_str());
    matches!(after.trim().chars().next(), None | Some('#')).then_some((value, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, String> {
        let variables = parse(Path::new(".env"), text).map_err(|error| error.to_string())?;
        Ok(variables.0.iter().map(|(name, value)| format!("{name}={value}")).collect())
    }

    #[test]
    fn values_are_taken_literally() {
        let text = "A=pa$word#1\n export B = two words # why\n\n# C=1\nD='it\\n'\nE=\"a\\\"\nb\" # c\nF=\nG\nH=${HOME}";
        assert_eq!(read(text).unwrap(), ["A=pa$word#1", "B=two words", "D=it\\n", "E=a\"\nb", "F=", "H=${HOME}"]);
    }

    #[test]
    fn a_bad_line_is_named_by_number_and_not_repeated() {
        assert_eq!(
            read("A=1\n\nB=\"hunter2\n").unwrap_err(),
            ".env, line 3: a quote is not closed, or text follows it"
        );
        assert_eq!(read("B: hunter2\nA=1").unwrap_err(), ".env, line 1: write NAME=value, or start a comment with #");
    }
}
