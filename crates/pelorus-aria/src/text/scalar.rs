//! YAML scalars: when text needs quotes, and how quotes are written and read.

use std::fmt::Write;

/// Characters that YAML forbids, that break a line, or that would steer a terminal.
pub fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether YAML 1.1 or 1.2 might read this as a number, a date, a boolean or null.
fn has_another_type(text: &str) -> bool {
    const WORDS: [&str; 15] =
        ["y", "n", "yes", "no", "true", "false", "on", "off", "null", "~", "=", "<<", ".inf", "+.inf", ".nan"];
    let numeric = |c: char| c.is_ascii_hexdigit() || "+-_.:xXoOtTZ ".contains(c);
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
        || (text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '.')
            && text.chars().all(numeric)
            && text.contains(|c: char| c.is_ascii_digit()))
}

/// Whether YAML's syntax would take part of this for its own.
pub(super) fn has_syntax(text: &str) -> bool {
    text.contains(": ") || text.contains(" #") || text.ends_with(':')
}

/// Whether YAML reads this back as the same string without quotes.
pub(super) fn is_plain(text: &str) -> bool {
    !(text.is_empty()
        || text.starts_with(|c: char| c.is_whitespace() || "-?:,[]{}#&*!|>'\"%@`".contains(c))
        || text.ends_with(char::is_whitespace)
        || has_syntax(text)
        || text.contains("ref=")
        || text.contains(needs_escape)
        || has_another_type(text))
}

/// Appends `text`, in quotes if it needs them.
pub(super) fn write(out: &mut String, text: &str) {
    if is_plain(text) { out.push_str(text) } else { write_quoted(out, text) }
}

/// Appends `text` in double quotes, with the escapes that JSON and YAML share.
pub(crate) fn write_quoted(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ if needs_escape(c) => _ = write!(out, "\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out.push('"');
}

/// Reads the double-quoted string that `text` starts with, and returns it with what follows.
pub(super) fn read_double_quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.strip_prefix('"')?.chars();
    // In UTF-16, two escapes that are halves of one character join, and a lone half becomes U+FFFD.
    let mut units: Vec<u16> = Vec::new();
    loop {
        let c = match chars.next()? {
            '"' => return Some((String::from_utf16_lossy(&units), chars.as_str())),
            '\\' => match chars.next()? {
                'x' => char::from_u32(read_hex(&mut chars, 2)?)?,
                'U' => char::from_u32(read_hex(&mut chars, 8)?).unwrap_or(char::REPLACEMENT_CHARACTER),
                'u' => {
                    units.push(read_hex(&mut chars, 4)?.try_into().ok()?);
                    continue;
                }
                letter => escaped(letter)?,
            },
            c => c,
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
}

fn read_hex(chars: &mut std::str::Chars<'_>, digits: usize) -> Option<u32> {
    (0..digits).try_fold(0, |code, _| Some(code << 4 | chars.next()?.to_digit(16)?))
}

fn escaped(letter: char) -> Option<char> {
    Some(match letter {
        '0' => '\0',
        'a' => '\x07',
        'b' => '\x08',
        't' => '\t',
        'n' => '\n',
        'v' => '\x0b',
        'f' => '\x0c',
        'r' => '\r',
        'e' => '\x1b',
        'N' => '\u{85}',
        '_' => '\u{a0}',
        'L' => '\u{2028}',
        'P' => '\u{2029}',
        '"' | '\\' | '/' | ' ' => letter,
        _ => return None,
    })
}

/// Reads the single-quoted string that `text` starts with, and returns it with what follows.
pub(super) fn read_single_quoted(text: &str) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('\'')?;
    let mut content = String::new();
    loop {
        let (part, after) = rest.split_once('\'')?;
        content.push_str(part);
        let Some(after) = after.strip_prefix('\'') else { return Some((content, after)) };
        content.push('\'');
        rest = after;
    }
}
