//! Puts the errors of libraries into words that name the cause, and repeat no secret.

use std::error::Error;

/// The words of the innermost cause. The outer ones say little, and may quote an address with a key in it.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// The number of the line that a TOML error is in, and its message without the value at fault.
pub fn locate_in_toml(error: &toml::de::Error, text: &str) -> (usize, String) {
    let before = text.bytes().take(error.span().map_or(0, |span| span.start));
    let line = before.filter(|byte| *byte == b'\n').count();
    let message = error.message();
    let cause = match message.rsplit_once(", expected ") {
        Some((_, expected)) if message.starts_with("invalid ") => format!("expected {}", in_toml_terms(expected)),
        _ => message.replace("unknown field", "unknown key"),
    };
    // These come with text that was pasted from a web page or a word processor, and look right.
    let lookalike =
        text.lines().nth(line).and_then(|line| line.chars().find(|letter| "\u{a0}\u{200b}“”‘’".contains(*letter)));
    let hint = lookalike
        .map(|letter| format!("; if U+{:04X} in it stands for a space or a quote, type a plain one", letter as u32));
    (line + 1, cause + &hint.unwrap_or_default())
}

fn in_toml_terms(rust_type: &str) -> &str {
    match rust_type {
        "f64" => "a number, with no quotes",
        "u32" | "u64" | "usize" | "a nonzero u32" | "a nonzero usize" => "a whole number, with no quotes",
        "a boolean" => "true or false, with no quotes",
        "a sequence" => "a list in square brackets",
        other => other,
    }
}
