//! Stored text may hold half a surrogate pair, as compressed text does, and no Rust string can. While such text is in
//! memory, a private-use character stands in for each half.

use std::{borrow::Cow, fmt::Write, sync::LazyLock};

use regex::{Captures, Regex};

const FIRST_HALF: u32 = 0xD800;
/// The stand-in of `FIRST_HALF`. The others follow it, up to the last character of Unicode.
const FIRST_STAND_IN: u32 = 0x10_F800;

/// An escaped backslash, which starts no other escape; an escaped pair or half; or what looks like a stand-in.
#[expect(clippy::expect_used, reason = "the pattern is a constant")]
static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[dD][89a-fA-F][[:xdigit:]]{2}";
    Regex::new(&format!(r"{pattern}|[\x{{10F800}}-\x{{10FFFF}}]")).expect("a valid pattern")
});

/// A JSON text with a stand-in for each lone half. A real character among the stand-ins becomes those of its two halves.
pub fn with_stand_ins(json: &str) -> Cow<'_, str> {
    SPECIAL.replace_all(json, |found: &Captures<'_>| {
        let text = &found[0];
        let units: Vec<u16> = if text.starts_with(r"\u") {
            text.split(r"\u").filter_map(|digits| u16::from_str_radix(digits, 16).ok()).collect()
        } else {
            text.encode_utf16().collect()
        };
        if char::decode_utf16(units.iter().copied()).all(|letter| letter.is_ok_and(|it| u32::from(it) < FIRST_STAND_IN))
        {
            return text.to_owned();
        }
        units.into_iter().filter_map(|unit| char::from_u32(u32::from(unit) - FIRST_HALF + FIRST_STAND_IN)).collect()
    })
}

/// A JSON text with the escape of each half in the place of its stand-in.
pub fn without_stand_ins(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for letter in json.chars() {
        match u32::from(letter).checked_sub(FIRST_STAND_IN) {
            Some(offset) => write!(text, r"\u{:04x}", FIRST_HALF + offset).unwrap_or_default(),
            None => text.push(letter),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_comes_back_as_it_was() {
        for (json, back) in [
            (r#""a\ud9c1b\uDC00""#, r#""a\ud9c1b\udc00""#),
            (r#""\ud83c\ud83c\udf3b \\ud800""#, r#""\ud83c🌻 \\ud800""#),
            ("\"\u{10F800} \\udbff\\udfff\"", r#""\udbfe\udc00 \udbff\udfff""#),
        ] {
            let text: String = serde_json::from_str(&with_stand_ins(json)).unwrap();
            assert_eq!(without_stand_ins(&serde_json::to_string(&text).unwrap()), back);
        }
    }
}
