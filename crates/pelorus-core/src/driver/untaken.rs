//! Tells a `fill` that the page undid from one that it took.

use crate::{Action, Notice, PageError, Reaction};

/// The error of a `fill` that left the page as it was, with some other value in the field.
///
/// If anything else happened, the page may have used the text and cleared the field, as one for tags does.
pub(super) fn fill_error(action: &Action, reaction: &Reaction) -> Option<PageError> {
    let Action::Fill { r#ref, text } = action else { return None };
    let held = reaction.notices.iter().find_map(|notice| match notice {
        Notice::ValueChanged { value } => value.as_deref(),
        _ => None,
    })?;
    if reaction.sent || !reaction.diff.is_empty() || is_form_of(text, held) {
        return None;
    }
    let kept = if held.is_empty() { String::new() } else { format!(", and keeps {held:?}") };
    Some(PageError::NotTaken(format!(
        "the page took none of the text for {ref}{kept}; use `type`, or another form of the value"
    )))
}

/// Whether a field may show `text` as `held`. Pages change case and punctuation, pad with zeros, and add units.
fn is_form_of(text: &str, held: &str) -> bool {
    let essence = |value: &str| value.to_lowercase().replace(|c: char| !c.is_alphanumeric() || c == '0', "");
    let (wanted, found) = (essence(text), essence(held));
    !held.is_empty() && if wanted.is_empty() { found.is_empty() } else { found.contains(&wanted) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_is_known_in_another_form() {
        for (text, held, expected) in [
            ("gbtt", "GBTT", true),
            ("12", "12.00 kg", true),
            ("1/2/2031", "01/02/2031", true),
            ("5550123", "+1 555-0123", true),
            ("", "0.00", true),
            ("", "__/__", true),
            ("Grace", "Ada", false),
            ("99", "10", false),
            ("", "Ada", false),
            ("0", "", false),
        ] {
            assert_eq!(super::is_form_of(text, held), expected, "{text:?} as {held:?}");
        }
    }
}
