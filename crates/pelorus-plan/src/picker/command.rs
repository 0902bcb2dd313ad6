//! Instructions that need no element: a key, an address, the history, a dialog, a wait.

use pelorus_core::{Action, DialogAnswer};

use super::tokens::{Token, after, without_lead_in, written};

const KEYS: [&str; 11] = [
    "Enter",
    "Tab",
    "Escape",
    "Backspace",
    "Space",
    "ArrowUp",
    "ArrowDown",
    "ArrowLeft",
    "ArrowRight",
    "PageUp",
    "PageDown",
];
const MODIFIERS: [&str; 6] = ["control+", "ctrl+", "shift+", "alt+", "meta+", "cmd+"];

pub(crate) fn command(tokens: &[Token<'_>]) -> Option<Action> {
    let tokens = without_lead_in(tokens);
    let following = |phrases: &[&str]| phrases.iter().find_map(|phrase| after(tokens, phrase));
    let is = |phrases: &[&str]| phrases.iter().any(|phrase| after(tokens, phrase).is_some_and(<[_]>::is_empty));
    let dialog = |answer| Action::Dialog { answer, text: None };
    match () {
        () if is(&["go back", "navigate back"]) => Some(Action::Back),
        () if is(&["go forward", "navigate forward"]) => Some(Action::Forward),
        () if is(&["reload the page", "refresh the page"]) => Some(Action::Reload),
        () if is(&["accept the dialog", "confirm the dialog"]) => Some(dialog(DialogAnswer::Accept)),
        () if is(&["dismiss the dialog", "cancel the dialog"]) => Some(dialog(DialogAnswer::Dismiss)),
        () => (following(&["press the", "press", "hit"]).and_then(key))
            .or_else(|| following(&["open", "go to", "visit", "navigate to"]).and_then(address))
            .or_else(|| following(&["wait for the text", "wait for", "wait until the page shows"]).and_then(wait)),
    }
}

/// Whether a word after `press` can only be a key, or is more likely one than a button's name.
pub(crate) fn is_key(word: &str) -> bool {
    let word = word.to_lowercase();
    let is_function_key = word.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    KEYS.iter().chain(&["Delete", "Home", "End", "Esc"]).any(|key| key.eq_ignore_ascii_case(&word))
        || MODIFIERS.iter().any(|modifier| word.starts_with(modifier))
        || is_function_key
        || word.chars().count() == 1
}

fn key(tokens: &[Token<'_>]) -> Option<Action> {
    let (token, is_called_a_key) = match tokens {
        [token] => (token, false),
        [token, word] if word.is(&["key"]) => (token, true),
        _ => return None,
    };
    let named = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(&token.keyword));
    let is_chord = MODIFIERS.iter().any(|modifier| token.keyword.starts_with(modifier));
    let key = named.map(str::to_owned).or_else(|| (is_chord || is_called_a_key).then(|| text_of(token)))?;
    Some(Action::Press { key })
}

fn address(tokens: &[Token<'_>]) -> Option<Action> {
    let [token] = tokens else { return None };
    let url = text_of(token);
    ["http://", "https://", "/"].iter().any(|start| url.starts_with(start)).then_some(Action::Open { url })
}

/// Only quoted text, since "wait for the results" names none.
fn wait(tokens: &[Token<'_>]) -> Option<Action> {
    let [token] = tokens else { return None };
    Some(Action::Wait { text: token.quoted?.to_owned() })
}

fn text_of(token: &Token<'_>) -> String {
    let unquoted = || written(std::slice::from_ref(token)).trim_end_matches(['.', ',', ';']).to_owned();
    token.quoted.map_or_else(unquoted, str::to_owned)
}
