//! The `{{name}}` by which a planner refers to a value.

/// The name of the user name's placeholder.
pub const USERNAME: &str = "username";
/// The name of the password's placeholder.
pub const PASSWORD: &str = "password";
/// The name of the one-time code's placeholder. `{{totp.3}}` is the code's third character.
pub const TOTP: &str = "totp";

/// `{{name}}`.
pub fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// Whether the text is one placeholder and nothing else.
pub fn is_placeholder(text: &str) -> bool {
    sole_name(text).is_some()
}

/// Whether the text holds the placeholder of this name.
pub fn has_placeholder(text: &str, wanted: &str) -> bool {
    pieces(text).any(|piece| matches!(piece, Piece::Placeholder { name, .. } if name == wanted))
}

/// A stretch of a text that may hold placeholders.
pub(super) enum Piece<'a> {
    Literal(&'a str),
    Placeholder { name: &'a str, written: &'a str },
}

pub(super) fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    text.split_inclusive("}}")
        .flat_map(|part| match part.rfind("{{").filter(|_| part.ends_with("}}")) {
            Some(start) => {
                let (literal, written) = part.split_at(start);
                let name = written.trim_matches(['{', '}', ' ']);
                [(!literal.is_empty()).then_some(Piece::Literal(literal)), Some(Piece::Placeholder { name, written })]
            }
            None => [Some(Piece::Literal(part)), None],
        })
        .flatten()
}

/// The name in a text that is one placeholder and nothing else.
pub(super) fn sole_name(text: &str) -> Option<&str> {
    let mut pieces = pieces(text.trim_end_matches(['\r', '\n']));
    match (pieces.next(), pieces.next()) {
        (Some(Piece::Placeholder { name, .. }), None) => Some(name),
        _ => None,
    }
}

/// 0 for `totp`, and N for `totp.N`.
pub(super) fn code_position(name: &str) -> Option<usize> {
    match name.strip_prefix(TOTP)? {
        "" => Some(0),
        rest => rest.strip_prefix('.')?.parse().ok(),
    }
}

/// Whether the text stands for the one-time code, or for one of its characters.
pub fn names_code(text: &str) -> bool {
    pieces(text).any(|piece| matches!(piece, Piece::Placeholder { name, .. } if code_position(name).is_some()))
}

/// The names in the text's placeholders, in order.
pub fn placeholder_names(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|piece| match piece {
        Piece::Placeholder { name, .. } => Some(name),
        Piece::Literal(_) => None,
    })
}
