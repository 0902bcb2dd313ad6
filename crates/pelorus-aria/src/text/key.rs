//! The key of a line, `role "name" [state] [ref=e1]`, written and read.

use std::{borrow::Cow, fmt::Write};

use super::{parse::Fault, scalar};
use crate::{InputKind, Node, Position, Role, States, Toggle};

/// The states that are either there or not, by the words that a line has for them.
fn flags(states: &mut States) -> [(&'static str, &mut bool); 11] {
    [
        ("selected", &mut states.selected),
        ("current", &mut states.current),
        ("disabled", &mut states.disabled),
        ("readonly", &mut states.readonly),
        ("required", &mut states.required),
        ("invalid", &mut states.invalid),
        ("busy", &mut states.busy),
        ("scrollable", &mut states.scrollable),
        ("draggable", &mut states.draggable),
        ("droppable", &mut states.droppable),
        ("active", &mut states.focused),
    ]
}

/// The words of the flags that are set.
pub(crate) fn set_flags(states: &States) -> Vec<&'static str> {
    flags(&mut states.clone()).into_iter().filter(|(_, set)| **set).map(|(word, _)| word).collect()
}

/// The start of `text` that fits in `limit` characters with an ellipsis, and the rest. Words stay whole if they can.
pub(super) fn split(text: &str, limit: usize) -> (&str, &str) {
    let mut ends = text.char_indices().map(|(at, _)| at).skip(limit.saturating_sub(1));
    let (Some(end), Some(_)) = (ends.next(), ends.next()) else { return (text, "") };
    let space = text.match_indices(' ').map(|(at, _)| at).take_while(|at| *at <= end).last();
    text.split_at(space.filter(|space| *space > end / 2).unwrap_or(end))
}

/// `text`, with an ellipsis in place of what is past `limit` characters.
pub(crate) fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    match split(text, limit) {
        (_, "") => text.into(),
        (start, _) => format!("{start}…").into(),
    }
}

/// The key of `node` under `name`, without the quotes that YAML may need around it.
pub(crate) fn write(node: &Node, name: &str, limit: usize, states: bool) -> String {
    let mut key = String::with_capacity(64);
    key.push_str(node.role_name());
    if !name.is_empty() {
        key.push(' ');
        scalar::write_quoted(&mut key, &cut(name, limit));
    }
    for (word, text) in [("label", &node.label), ("placeholder", &node.placeholder)] {
        if let Some(text) = text {
            _ = write!(key, " [{word}=");
            scalar::write_quoted(&mut key, &cut(text, limit));
            key.push(']');
        }
    }
    if let Some(field) = node.field.as_ref().filter(|field| field.kind.is_notable()) {
        _ = write!(key, " [type={}]", field.kind);
    }
    if let Some(Position { x, y, width, height }) = node.bounds.as_deref().filter(|_| node.role != Role::Iframe) {
        _ = write!(key, " [canvas=\"{width}x{height} at={x},{y}; take a screenshot to see it\"]");
    }
    if states {
        write_states(&mut key, node);
    }
    if let Some(level) = node.states.level {
        _ = write!(key, " [level={level}]");
    }
    if let Some(reference) = node.reference {
        _ = write!(key, " [ref={reference}]");
    }
    key
}

fn write_states(key: &mut String, node: &Node) {
    for (word, toggle) in [("checked", node.states.checked), ("pressed", node.states.pressed)] {
        match toggle {
            Some(Toggle::On) => _ = write!(key, " [{word}]"),
            Some(Toggle::Mixed) => _ = write!(key, " [{word}=mixed]"),
            Some(Toggle::Off) | None => {}
        }
    }
    let expanded = node.states.expanded.map(|open| if open { "expanded" } else { "collapsed" });
    let filled = node.holds_password().then_some("filled");
    for word in expanded.into_iter().chain(filled).chain(set_flags(&node.states)) {
        _ = write!(key, " [{word}]");
    }
    if let Some(guess) = &node.guess {
        _ = write!(key, " [guess={guess}]");
    }
}

/// Whether a line with this content, and no colon or quotes, is a node and not page text.
pub(crate) fn looks_like_one(text: &str) -> bool {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    match Role::of_element(word) {
        Some(_) => rest.is_empty() || rest.starts_with(['"', '[', '/']),
        None => is_role_word(word) && rest.starts_with(['"', '[']) && rest.contains("[ref="),
    }
}

fn is_role_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
}

/// Reads a key from left to right, so nothing inside a name is taken for a state or a ref.
pub(super) fn read(key: &str) -> Result<Node, Fault> {
    let (word, rest) = key.split_once(' ').unwrap_or((key, ""));
    if !is_role_word(word) {
        return Err(Fault::Role);
    }
    let (name, mut rest) = read_name(rest.trim_start())?;
    let role = word.parse().unwrap_or(Role::Unknown);
    let unknown_role = (role == Role::Unknown).then(|| word.into());
    let mut node = Node { role, unknown_role, name, ..Node::default() };
    node.states.checked = role.is_checkable().then_some(Toggle::Off);
    while !rest.trim_start().is_empty() {
        let (word, value, after) = read_attribute(rest.trim_start()).ok_or(Fault::Attribute)?;
        apply(&mut node, word, value)?;
        rest = after;
    }
    Ok(node)
}

fn read_name(text: &str) -> Result<(String, &str), Fault> {
    if text.starts_with('"') {
        return scalar::read_double_quoted(text).ok_or(Fault::Quotes);
    }
    // Playwright leaves a name between slashes bare. No attribute of its own holds a slash.
    match text.rfind('/').filter(|_| text.starts_with('/')) {
        Some(last) => Ok((text[..=last].to_owned(), &text[last + 1..])),
        None => Ok((String::new(), text)),
    }
}

fn read_attribute(text: &str) -> Option<(&str, Option<String>, &str)> {
    let text = text.strip_prefix('[')?;
    let (word, rest) = text.split_at(text.find(['=', ']'])?);
    let (value, rest) = match rest.strip_prefix('=') {
        None => (None, rest),
        Some(rest) if rest.starts_with('"') => {
            scalar::read_double_quoted(rest).map(|(value, rest)| (Some(value), rest))?
        }
        Some(rest) => Some(rest.split_at(rest.find(']')?)).map(|(value, rest)| (Some(value.to_owned()), rest))?,
    };
    is_role_word(word).then_some((word, value, rest.strip_prefix(']')?))
}

/// Attributes that we don't know are skipped: Playwright keeps adding them.
fn apply(node: &mut Node, word: &str, value: Option<String>) -> Result<(), Fault> {
    let text = value.as_deref().unwrap_or("true");
    let toggle = || match text {
        "true" => Ok(Toggle::On),
        "false" => Ok(Toggle::Off),
        "mixed" => Ok(Toggle::Mixed),
        _ => Err(Fault::Attribute),
    };
    match word {
        "ref" if node.reference.is_some() => return Err(Fault::Ref),
        "ref" => node.reference = Some(text.parse().map_err(|_| Fault::Ref)?),
        "checked" => node.states.checked = Some(toggle()?),
        "pressed" => node.states.pressed = Some(toggle()?),
        "expanded" => node.states.expanded = Some(text != "false"),
        "collapsed" => node.states.expanded = Some(false),
        "level" => node.states.level = text.parse().ok(),
        "cursor" => node.clickable = text == "pointer",
        "label" => node.label = value,
        "placeholder" => node.placeholder = value,
        "guess" => node.guess = Some(text.to_owned()).filter(|text| text.split(',').all(is_role_word)),
        "type" => {
            if let Some(kind) = text.parse::<InputKind>().ok().filter(|kind| kind.is_notable()) {
                node.field.get_or_insert_default().kind = kind;
            }
        }
        "filled" => node.field.get_or_insert_default().filled = true,
        _ => {
            if let Some((_, set)) = flags(&mut node.states).into_iter().find(|(flag, _)| *flag == word) {
                *set = text != "false";
            }
        }
    }
    Ok(())
}
