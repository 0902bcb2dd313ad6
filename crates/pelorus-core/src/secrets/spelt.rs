//! Finds a password that a task spells out, before any page has shown that it is one.

use std::ops::Range;

use super::names::is_password_name;

/// What stands between the word "password" and its value.
const BEFORE_VALUE: [&str; 6] = ["to", "is", "with", "as", "=", ":"];
/// What stands between a value and the field that it goes into.
const AFTER_VALUE: [&str; 4] = ["in", "into", "as", "for"];
/// What may stand in a field's name, or around it.
const FILLERS: [&str; 12] =
    ["the", "my", "a", "new", "old", "current", "confirm", "repeat", "field", "box", "confirmation", "again"];

/// The places in a task that read as the value of a password.
pub(super) fn passwords_in(task: &str) -> Vec<Range<usize>> {
    let words = words(task);
    let is_among =
        |word: &Range<usize>, list: &[&str]| list.iter().any(|known| task[word.clone()].eq_ignore_ascii_case(known));
    let is_no_word = |word: &Range<usize>| !task[word.clone()].chars().all(char::is_alphabetic);
    let mut found = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let text = &task[word.clone()];
        let (name, value) = text.split_once([':', '=']).unwrap_or((text, ""));
        if !is_password_name(name) || name.contains(['{', '/']) {
            continue;
        }
        let mut after = words[index + 1..].iter().skip_while(|word| is_among(word, &FILLERS));
        let mut before = words[..index].iter().rev().skip_while(|word| is_among(word, &FILLERS));
        found.extend(match (after.next(), before.next()) {
            _ if !value.is_empty() => Some(word.end - value.len()..word.end),
            (Some(next), _) if name.len() < text.len() => Some(next.clone()),
            (_, Some(previous)) if is_among(previous, &AFTER_VALUE) => before.next().cloned(),
            (Some(next), _) if is_among(next, &BEFORE_VALUE) => after.next().cloned(),
            (next, _) => next.filter(|next| is_no_word(next)).cloned(),
        });
    }
    found.retain(|place| !task[place.clone()].contains("{{") && task[place.clone()].contains(char::is_alphanumeric));
    found
}

/// The words. A quoted text is one word, and so is the end of an instruction.
fn words(task: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut at = 0;
    while let Some(first) = task[at..].chars().next() {
        let rest = &task[at + first.len_utf8()..];
        let length = match first {
            ';' | '\n' => 0,
            _ if first.is_whitespace() => {
                at += first.len_utf8();
                continue;
            }
            '"' | '\'' | '`' if let Some(end) = rest.find(first) => end + 1,
            _ => {
                let word = rest.split(char::is_whitespace).next().unwrap_or_default();
                word.strip_suffix(';').unwrap_or(word).len()
            }
        };
        words.push(at..at + first.len_utf8() + length);
        at += first.len_utf8() + length;
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_value_is_found_in_each_way_of_saying_it() {
        let cases: [(&str, &[&str]); 10] = [
            ("set Email to ada; set Password to tide-Table; click Sign in", &["tide-Table"]),
            ("type 'two words' into the new password field", &["'two words'"]),
            ("log in as ada with password hunter2 and open Orders", &["hunter2"]),
            ("Password: sunflowers", &["sunflowers"]),
            ("pwd=a;b", &["a;b"]),
            ("fill Password confirmation with sunflowers", &["sunflowers"]),
            ("click Forgot password; click Send", &[]),
            ("read the password policy", &[]),
            ("set Password to {{password}}", &[]),
            ("go to /password/reset 2", &[]),
        ];
        for (task, passwords) in cases {
            let found: Vec<&str> = super::passwords_in(task).into_iter().map(|place| &task[place]).collect();
            assert_eq!(found, passwords, "{task}");
        }
    }
}
