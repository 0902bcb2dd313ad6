//! Splits text into words that can be compared, whatever their case, accents and endings.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The words of `text`, in lower case and without accents. Each ideograph is a word.
pub(crate) fn split(text: &str) -> Vec<String> {
    // Most names are ASCII, which needs no normalising.
    if text.is_ascii() {
        return split_folded(text.chars().map(|letter| letter.to_ascii_lowercase()));
    }
    split_folded(text.nfkd().filter(|letter| !is_combining_mark(*letter)).flat_map(char::to_lowercase))
}

fn split_folded(letters: impl Iterator<Item = char>) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut open = false;
    let mut letters = letters.peekable();
    while let Some(letter) = letters.next() {
        if open && matches!(letter, '\'' | '’') {
            // "Ada's" is about Ada, and "don't" is one word.
            open = letters.next_if_eq(&'s').is_none();
            continue;
        }
        let is_part = letter.is_alphanumeric() && !is_ideograph(letter);
        match words.last_mut() {
            // "C++" and "C#" are not "C".
            Some(word) if open && (is_part || matches!(letter, '+' | '#')) => word.push(letter),
            _ if letter == '&' => {
                words.push("and".to_owned());
                open = false;
            }
            _ => {
                words.extend(letter.is_alphanumeric().then(|| letter.to_string()));
                open = is_part;
            }
        }
    }
    words
}

fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// An English word without its plural or its "-ing". A full stemmer would make "author" of "authorization".
pub(crate) fn stem(word: &str) -> &str {
    let strip =
        |word, ending: &str, shortest: usize| str::strip_suffix(word, ending).filter(|rest| rest.len() >= shortest);
    if word == "news" || word.ends_with("ss") {
        return word;
    }
    let word = strip(word, "ies", 3).or_else(|| strip(word, "s", 3)).unwrap_or(word);
    [("ing", 5), ("ie", 3), ("e", 3), ("y", 3)]
        .into_iter()
        .find_map(|(ending, shortest)| strip(word, ending, shortest))
        .unwrap_or(word)
}

/// Whether the word only holds a sentence together.
pub(crate) fn is_filler(word: &str) -> bool {
    is_preposition(word)
        || matches!(
            word,
            "a" | "an"
                | "the"
                | "this"
                | "that"
                | "my"
                | "your"
                | "our"
                | "me"
                | "its"
                | "is"
                | "here"
                | "please"
                | "labeled"
                | "labelled"
                | "named"
                | "called"
                | "titled"
                | "described"
                | "says"
                | "saying"
                | "which"
        )
}

/// Whether the word can join what is meant to where it is.
pub(crate) fn is_preposition(word: &str) -> bool {
    matches!(
        word,
        "in" | "on"
            | "at"
            | "to"
            | "of"
            | "for"
            | "from"
            | "by"
            | "with"
            | "as"
            | "into"
            | "inside"
            | "within"
            | "under"
            | "beside"
            | "near"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_lose_case_accents_and_possessives() {
        assert_eq!(
            split("Don't open Zoë's C++ Q&A, 设置"),
            ["dont", "open", "zoe", "c++", "q", "and", "a", "设", "置"]
        );
    }

    #[test]
    fn a_plural_has_the_stem_of_its_singular() {
        for (one, many) in [
            ("category", "categories"),
            ("cookie", "cookies"),
            ("box", "boxes"),
            ("page", "pages"),
            ("setting", "settings"),
        ] {
            assert_eq!(stem(one), stem(many));
        }
        assert_ne!(stem("new"), stem("news"));
        assert_ne!(stem("set"), stem("settings"));
    }
}
