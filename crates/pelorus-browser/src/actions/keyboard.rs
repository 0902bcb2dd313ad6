//! The keyboard: a US layout, with other characters entered as an input method would.

use chromiumoxide::{
    cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType as Kind, InsertTextParams},
    keys::{KeyDefinition, USKEYBOARD_LAYOUT},
};
use futures::future::try_join_all;
use pelorus_core::{Modifier, PageError};

use super::mac_commands;
use crate::{launch::BrowserVersion, tab::Tab};

const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";
const ALIASES: [(&str, &str); 11] = [
    ("esc", "Escape"),
    ("return", "Enter"),
    ("space", " "),
    ("del", "Delete"),
    ("up", "ArrowUp"),
    ("down", "ArrowDown"),
    ("left", "ArrowLeft"),
    ("right", "ArrowRight"),
    ("ctrl", "Control"),
    ("cmd", "Meta"),
    ("option", "Alt"),
];
const MODIFIERS: [(Modifier, &str, i64); 4] = [
    (Modifier::Alt, "Alt", 1),
    (Modifier::Control, "Control", 2),
    (Modifier::Meta, "Meta", 4),
    (Modifier::Shift, "Shift", 8),
];

/// The modifiers as CDP's bit field.
pub(super) fn bits(held: &[Modifier]) -> i64 {
    MODIFIERS.iter().filter(|(modifier, ..)| held.contains(modifier)).map(|(.., bit)| bit).sum()
}

/// Presses or releases modifier keys.
pub(super) fn hold(tab: &Tab, held: &[Modifier], down: bool) -> impl Future<Output = Result<(), PageError>> {
    let keys = MODIFIERS.iter().filter(|(modifier, ..)| held.contains(modifier)).filter_map(|(_, name, _)| find(name));
    let (kind, still_held) = if down { (Kind::RawKeyDown, held) } else { (Kind::KeyUp, &[][..]) };
    send(tab, keys.map(|key| event(kind.clone(), key, still_held)).collect())
}

/// Presses a key or a chord, such as `Enter` or `Control+Shift+K`.
pub(super) async fn press(tab: &Tab, chord: &str) -> Result<(), PageError> {
    let unknown =
        || PageError::Unsuitable(format!("{chord:?} is not a key; write one such as Enter, ArrowDown, a or Control+a"));
    // The last character may itself be a plus.
    let split = chord.strip_suffix('+').unwrap_or(chord).rfind('+').map_or(0, |plus| plus + 1);
    let (modifiers, name) = chord.split_at(split);
    let modifier = |name: &str| {
        if name.eq_ignore_ascii_case("ControlOrMeta") {
            return Some(if is_mac(tab) { Modifier::Meta } else { Modifier::Control });
        }
        find(name)
            .and_then(|key| MODIFIERS.iter().find(|(_, known, _)| *known == key.key))
            .map(|(modifier, ..)| *modifier)
    };
    let held: Vec<Modifier> =
        modifiers.split_terminator('+').map(modifier).collect::<Option<_>>().ok_or_else(unknown)?;
    // In a chord, `A` names the key and not the capital: Shift alone decides that.
    let name = match name.len() {
        1 if held.contains(&Modifier::Shift) => name.to_uppercase(),
        1 if !held.is_empty() => name.to_lowercase(),
        _ => name.to_owned(),
    };
    match (find(&name), name.chars().next()) {
        (Some(key), _) => {
            hold(tab, &held, true).await?;
            let struck = strike(tab, key, held.clone()).await;
            struck.and(hold(tab, &held, false).await)
        }
        (None, Some(character)) if name.chars().count() == 1 && held.is_empty() => type_character(tab, character).await,
        _ => Err(unknown()),
    }
}

pub(super) async fn type_character(tab: &Tab, character: char) -> Result<(), PageError> {
    let name = match character {
        '\n' => "Enter".to_owned(),
        '\t' => "Tab".to_owned(),
        _ => character.to_string(),
    };
    match find(&name) {
        Some(key) => strike(tab, key, Vec::new()).await,
        None => insert_text(tab, &name).await,
    }
}

/// Enters text in one edit, and then lets a key go, as a phone's keyboard does. Many pages react only to that.
pub(super) async fn paste(tab: &Tab, text: &str) -> Result<(), PageError> {
    insert_text(tab, text).await?;
    release_no_key(tab).await
}

pub(super) async fn release_no_key(tab: &Tab) -> Result<(), PageError> {
    let release =
        DispatchKeyEventParams { key: Some("Unidentified".to_owned()), ..DispatchKeyEventParams::new(Kind::KeyUp) };
    send(tab, vec![release]).await
}

async fn insert_text(tab: &Tab, text: &str) -> Result<(), PageError> {
    tab.unless_blocked(tab.session.send(InsertTextParams::new(text))).await
}

async fn strike(tab: &Tab, key: &KeyDefinition, mut held: Vec<Modifier>) -> Result<(), PageError> {
    let is_character = key.key.len() == 1;
    let is_shortcut = held.iter().any(|modifier| *modifier != Modifier::Shift);
    let text = if is_shortcut { None } else { key.text.or(is_character.then_some(key.key)).map(str::to_owned) };
    if is_character && key.key.chars().all(|character| character.is_ascii_uppercase() || SHIFTED.contains(character)) {
        held.push(Modifier::Shift);
    }
    let kind = if text.is_some() { Kind::KeyDown } else { Kind::RawKeyDown };
    let commands = mac_commands::command(&held, key.code).filter(|_| is_mac(tab)).map(|command| vec![command]);
    let down = DispatchKeyEventParams { unmodified_text: text.clone(), text, commands, ..event(kind, key, &held) };
    send(tab, vec![down, event(Kind::KeyUp, key, &held)]).await
}

fn is_mac(tab: &Tab) -> bool {
    tab.shared.version.get().is_some_and(BrowserVersion::is_on_mac)
}

/// The key with this name or code, on the main block rather than the number pad.
fn find(name: &str) -> Option<&'static KeyDefinition> {
    static LAYOUT: [KeyDefinition; USKEYBOARD_LAYOUT.len()] = USKEYBOARD_LAYOUT;
    let name = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |(_, name)| name);
    let by_name = |key: &&KeyDefinition| key.key == name || (name.len() > 1 && key.key.eq_ignore_ascii_case(name));
    let named = LAYOUT.iter().filter(by_name).min_by_key(|key| key.code.starts_with("Numpad"));
    named.or_else(|| LAYOUT.iter().find(|key| !name.is_empty() && key.code == name))
}

fn event(kind: Kind, key: &KeyDefinition, held: &[Modifier]) -> DispatchKeyEventParams {
    DispatchKeyEventParams {
        key: Some(key.key.to_owned()),
        code: Some(key.code.to_owned()),
        windows_virtual_key_code: Some(key.key_code),
        modifiers: Some(bits(held)),
        ..DispatchKeyEventParams::new(kind)
    }
}

fn send(tab: &Tab, events: Vec<DispatchKeyEventParams>) -> impl Future<Output = Result<(), PageError>> {
    let sent = try_join_all(events.into_iter().map(|event| tab.session.send(event)));
    async { tab.unless_blocked(sent).await.map(drop) }
}
