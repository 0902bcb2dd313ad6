//! Finds a secret in text, in any of the encodings in which it could come back.

use std::{fmt::Write, ops::Range, sync::OnceLock};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use regex::{Regex, RegexBuilder};
use secrecy::{ExposeSecret, SecretString};

use super::{fragments, placeholder::PASSWORD};

/// What stands before a value that is given as a secret, as in `password=…` or `"token": "…"`.
const KEYS: [&str; 7] = ["password", "passwd", "pass", "pwd", "secret", "token", "pin"];

/// Where a match counts as the secret. To mask a word that a site uses anyway would garble the
/// site, and would give the secret away to whoever reads around the gaps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Anywhere,
    WholeWord,
    AfterKey,
}

impl Reach {
    fn of(value: &str) -> Self {
        let length = value.chars().count();
        let letters = value.chars().all(char::is_alphabetic);
        let digits = value.chars().all(char::is_numeric);
        if length <= 3 || (letters && length <= 5) || value.eq_ignore_ascii_case(PASSWORD) {
            Self::AfterKey
        } else if length <= 5 || (letters && length <= 12) || (digits && length <= 8) {
            Self::WholeWord
        } else {
            Self::Anywhere
        }
    }
}

/// One value to keep out of every text.
#[derive(Clone)]
pub(super) struct Mask {
    value: SecretString,
    placeholder: String,
    reach: Reach,
    /// Built on first use.
    pattern: OnceLock<Option<Regex>>,
}

impl Mask {
    pub fn new(value: &str, placeholder: String) -> Self {
        Self { value: value.into(), placeholder, reach: Reach::of(value), pattern: OnceLock::new() }
    }

    pub fn value(&self) -> &str {
        self.value.expose_secret()
    }

    pub fn placeholder(&self) -> &str {
        &self.placeholder
    }

    /// This mask, for a text in which the value is known to be meant wherever it stands alone.
    pub fn as_whole_word(&self) -> Self {
        Self { reach: if self.reach == Reach::AfterKey { Reach::WholeWord } else { self.reach }, ..self.clone() }
    }

    /// Treats the value as public, except where it is given as a secret.
    pub fn treat_as_public(&mut self) {
        self.reach = Reach::AfterKey;
    }

    /// Treats a value that is a plain word as public, if one of these public texts uses that word.
    pub fn treat_as_public_if_word_of<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        if self.reach != Reach::WholeWord || !self.value().chars().all(char::is_alphabetic) {
            return;
        }
        let mut words = texts.into_iter().flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
        if words.any(|word| word.eq_ignore_ascii_case(self.value())) {
            self.treat_as_public();
        }
    }

    /// Replaces the value with its placeholder, and returns whether it was there.
    pub fn apply(&self, text: &mut String) -> bool {
        let mut places = self.find(text);
        if self.reach == Reach::Anywhere {
            // "Processing..." is no cut of the password "Processing1!".
            let is_telling = |place: &Range<usize>| Reach::of(&text[place.clone()]) == Reach::Anywhere;
            places.extend(fragments::cut(self.value(), text).into_iter().filter(is_telling));
        }
        replace(text, places, &self.placeholder)
    }

    /// Replaces the value where it is spread over texts that follow each other.
    pub fn apply_across(&self, texts: &mut [&mut String]) {
        if self.reach == Reach::Anywhere {
            fragments::mask_spread(self.value(), &self.placeholder, texts);
        }
    }

    /// The places in `text` that hold the value.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        if text.is_empty() {
            return Vec::new();
        }
        match self.pattern.get_or_init(|| self.compile()) {
            Some(pattern) => {
                pattern.find_iter(text).map(|found| found.range()).filter(|at| self.counts(text, at)).collect()
            }
            None => text.match_indices(self.value()).map(|(start, found)| start..start + found.len()).collect(),
        }
    }

    fn counts(&self, text: &str, at: &Range<usize>) -> bool {
        let (before, after) = (text.get(..at.start).unwrap_or_default(), text.get(at.end..).unwrap_or_default());
        let after_escape = before.chars().rev().nth(2) == Some('%');
        let whole_word =
            (after_escape || !before.ends_with(char::is_alphanumeric)) && !after.starts_with(char::is_alphanumeric);
        let masked_already = before.ends_with("{{") && after.starts_with("}}");
        match self.reach {
            _ if masked_already && text.get(at.clone()) == Some(self.placeholder.trim_matches(['{', '}'])) => false,
            Reach::Anywhere => true,
            Reach::WholeWord => whole_word,
            Reach::AfterKey => whole_word && ends_with_key(before),
        }
    }

    /// `None` only for a value too long for the regex engine, which is then matched as it is.
    fn compile(&self) -> Option<Regex> {
        let words: Vec<String> =
            self.value().split_whitespace().map(|word| word.chars().map(spellings).collect()).collect();
        let mut pattern = words.join(r"(?:\s|\+|%(?:25)*(?:20|09|0A|0D|2B)|\\[nrt])+");
        let distinctive = self.reach == Reach::Anywhere;
        if distinctive {
            pattern.extend(base64_cores(self.value()).map(|core| format!("|(?-i:{})", regex::escape(&core))));
        }
        RegexBuilder::new(&pattern).case_insensitive(distinctive).build().ok()
    }
}

/// Puts the placeholder in each of the places, and returns whether there was one. Those that overlap become one.
pub(super) fn replace(text: &mut String, mut places: Vec<Range<usize>>, placeholder: &str) -> bool {
    if places.is_empty() {
        return false;
    }
    places.sort_by_key(|place| place.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for place in places {
        if let Some(between) = text.get(done..place.start) {
            masked.extend([between, placeholder]);
        }
        done = done.max(place.end);
    }
    masked.push_str(text.get(done..).unwrap_or_default());
    *text = masked;
    true
}

fn ends_with_key(before: &str) -> bool {
    let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '"' | '\'' | '\\');
    let before = before.trim_end_matches(is_padding);
    let Some(key) = before.strip_suffix([':', '=']).or_else(|| before.strip_suffix("%3D")) else { return false };
    let key =
        key.trim_end_matches(is_padding).rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    KEYS.iter().any(|known| key.eq_ignore_ascii_case(known))
}

/// A pattern for one character: as it is, percent-encoded once or more, or escaped for JSON or HTML.
fn spellings(letter: char) -> String {
    if letter.is_ascii_alphanumeric() {
        return letter.to_string();
    }
    let (mut percent, mut json) = (String::new(), String::new());
    for byte in letter.to_string().bytes() {
        let _ = write!(percent, "%(?:25)*{byte:02X}");
    }
    for unit in letter.encode_utf16(&mut [0; 2]) {
        let _ = write!(json, r"\\+u{unit:04X}");
    }
    let (plain, code) = (regex::escape(&letter.to_string()), u32::from(letter));
    let entity = match letter {
        '&' => "&amp;|",
        '<' => "&lt;|",
        '>' => "&gt;|",
        '"' => "&quot;|",
        // A query that nobody encoded is read back with a space for a plus.
        '+' => " |",
        _ => "",
    };
    format!(r"(?:(?i-u:{percent}|{json}|{entity}&#0*{code};|&#x0*{code:X};)|(?:\\|%5C)*{plain}|%5C{percent})")
}

/// The base64 that the value yields whatever stands around it, at each of the three alignments.
fn base64_cores(value: &str) -> impl Iterator<Item = String> {
    let core = move |skip| {
        let bytes = value.as_bytes().get(skip..)?;
        bytes
            .get(..bytes.len() / 3 * 3)
            .filter(|whole| whole.len() >= 6)
            .map(|whole| BASE64_STANDARD_NO_PAD.encode(whole))
    };
    (0..3).filter_map(core)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(secret: &str, text: &str) -> String {
        let mut text = text.to_owned();
        Mask::new(secret, "{{password}}".to_owned()).apply(&mut text);
        text
    }

    #[test]
    fn a_secret_is_found_in_each_encoding() {
        let secret = r#"p@ss "wö/rd"&\1"#;
        let in_query: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let encodings = [
            secret.to_owned(),
            secret.to_uppercase(),
            url::form_urlencoded::byte_serialize(in_query.as_bytes()).collect(),
            in_query.to_lowercase(),
            in_query,
            r#"p@ss \"w\u00f6\/rd\"\u0026\\1"#.to_owned(),
            r"p@ss &quot;w&#246;/rd&#x22;&amp;\1".to_owned(),
            r"p@ss%20%5C%22w%C3%B6/rd%5C%22&%5C%5C1".to_owned(),
        ];
        for encoded in encodings {
            assert_eq!(masked(secret, &format!("a{encoded}z")), "a{{password}}z", "{encoded}");
        }
    }

    #[test]
    fn a_secret_is_found_inside_base64_at_any_alignment() {
        for name in ["a", "ad", "ada"] {
            let header = BASE64_STANDARD_NO_PAD.encode(format!("{name}:correct-horse-9"));
            assert!(masked("correct-horse-9", &header).contains("{{password}}"), "{name}");
        }
    }

    #[test]
    fn a_common_word_is_masked_only_where_it_is_given_as_a_secret() {
        let site = "Site administration: admin tools at /admin/?user=admin";
        assert_eq!(masked("admin", site), site);
        assert_eq!(masked("admin", "/login?user=admin&password=admin"), "/login?user=admin&password={{password}}");
        assert_eq!(masked("admin", r#"{"pass": "admin"}"#), r#"{"pass": "{{password}}"}"#);
    }

    #[test]
    fn a_longer_word_is_masked_where_it_stands_alone() {
        assert_eq!(masked("secret", "The secretary typed secret."), "The secretary typed {{password}}.");
        assert_eq!(masked("123456", "code%3D123456 of 91234567"), "code%3D{{password}} of 91234567");
    }

    #[test]
    fn masking_twice_changes_nothing_more() {
        assert_eq!(masked("password", &masked("password", "password=password")), "password={{password}}");
    }
}
