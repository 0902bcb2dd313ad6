//! Puts the errors of libraries into words that name the cause, and repeat no secret.

use std::error::Error;

/// The words of the innermost cause. The outer ones say little, and may quote an address with a key in it.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// The number of the line that a TOML error is in, and its message without the value at fault.
pub fn locate_in_toml(error: &toml::de::Error, text: &str) -> (usize, String) {
    let before = text.bytes().take(error.span().map_or(0, |span| span.start));
    let message = error.message();
    let cause = match message.rsplit_once(", expected ") {
        Some((_, expected)) if message.starts_with("invalid ") => format!("expected {expected}"),
        _ => message.replace("unknown field", "unknown key"),
    };
    (before.filter(|byte| *byte == b'\n').count() + 1, cause)
}
