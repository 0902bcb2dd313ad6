//! Page text may hold half a surrogate pair, which no Rust string can.

/// Turns each unpaired `\uD800`-style escape of a JSON text into `\ufffd`, in place.
pub(super) fn repair(json: &mut [u8]) {
    const HIGH: std::ops::Range<u16> = 0xD800..0xDC00;
    const LOW: std::ops::Range<u16> = 0xDC00..0xE000;
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        at += match escape_at(json, at) {
            Some(unit) if HIGH.contains(&unit) && escape_at(json, at + 6).is_some_and(|next| LOW.contains(&next)) => 12,
            Some(unit) if HIGH.contains(&unit) || LOW.contains(&unit) => {
                json[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
            // Skipping the escaped character keeps `\\ud800` the plain text that it is.
            _ => 2,
        };
    }
}

fn escape_at(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_unpaired_halves_are_replaced() {
        let mut json = br#""\ud83c\udf3b \ud83c \udf3b \\ud800 \ud83c\ud83c\udf3b""#.to_vec();
        super::repair(&mut json);
        assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), "🌻 \u{fffd} \u{fffd} \\ud800 \u{fffd}🌻");
    }
}
