//! The states and the value of an element.

use std::collections::BTreeSet;

use super::{
    dom::Dom,
    facts::{Flag, Item},
};
use crate::{Field, InputKind, NodeId, Role, States, Toggle};

/// The words by which classes and attributes commonly tell a state. The first three say that something is chosen.
const STATE_WORDS: [&str; 15] = [
    "selected",
    "active",
    "checked",
    "unchecked",
    "on",
    "off",
    "open",
    "closed",
    "expanded",
    "collapsed",
    "pressed",
    "current",
    "disabled",
    "clicked",
    "unread",
];

/// The states that the element itself declares.
pub(super) fn states(dom: &Dom, at: usize, role: Role) -> States {
    let item = &dom[at];
    let mut states = States { focused: item.is(Flag::Focused), busy: item.affirms("aria-busy"), ..States::default() };
    if role == Role::Generic {
        return states;
    }
    let is_set = |name| item.stated(name).is_some_and(|value| !value.trim_ascii().eq_ignore_ascii_case("false"));
    states.checked = match item.kind() {
        Some(InputKind::Checkbox) if item.is(Flag::Mixed) => Some(Toggle::Mixed),
        Some(InputKind::Checkbox) if !item.is(Flag::Checked) && toggle(item, "aria-checked") == Some(Toggle::Mixed) => {
            Some(Toggle::Mixed)
        }
        Some(InputKind::Checkbox | InputKind::Radio) => {
            Some(if item.is(Flag::Checked) { Toggle::On } else { Toggle::Off })
        }
        _ => toggle(item, "aria-checked").or(role.is_checkable().then_some(Toggle::Off)),
    };
    states.pressed = toggle(item, "aria-pressed");
    states.expanded = match dom.parent(at).filter(|_| item.tag() == "summary") {
        Some(details) => Some(dom[details].has("open")),
        None => toggle(item, "aria-expanded").map(|open| open == Toggle::On),
    };
    states.level = level(item, role);
    states.selected = item.affirms("aria-selected") || (item.tag() == "option" && item.is(Flag::Checked));
    states.current = is_set("aria-current");
    states.disabled = item.is(Flag::Disabled) || item.affirms("aria-disabled");
    states.readonly = item.affirms("aria-readonly") || (item.has("readonly") && role.is_field());
    states.required = item.affirms("aria-required") || item.has("required");
    states.invalid = is_set("aria-invalid") || item.is(Flag::Invalid);
    states
}

fn toggle(item: &Item, name: &str) -> Option<Toggle> {
    match &*item.attribute(name)?.trim_ascii().to_ascii_lowercase() {
        "true" => Some(Toggle::On),
        "false" => Some(Toggle::Off),
        "mixed" => Some(Toggle::Mixed),
        _ => None,
    }
}

pub(super) fn level(item: &Item, role: Role) -> Option<u8> {
    let stated = item.attribute("aria-level").and_then(|level| level.trim_ascii().parse().ok());
    match role {
        Role::Heading => stated.or_else(|| item.tag().strip_prefix('h')?.parse().ok()).or(Some(2)),
        Role::TreeItem | Role::Row => stated,
        _ => None,
    }
}

/// Whether a grid has rows before its last drawn one, and rows after it, that are not drawn.
pub(super) fn undrawn_rows(dom: &Dom, at: usize) -> [bool; 2] {
    let number = |at: usize, name| dom[at].attribute(name)?.trim_ascii().parse::<isize>().ok();
    let Some(count) = number(at, "aria-rowcount") else { return [false; 2] };
    let drawn: BTreeSet<isize> = (at + 1..dom.end(at)).filter_map(|row| number(row, "aria-rowindex")).collect();
    let Some(last) = drawn.last() else { return [false; 2] };
    // Some grids leave their header's row unnumbered.
    let first = drawn.first().map_or(1, |first| (*first).min(2));
    [drawn.len() <= last.abs_diff(first), count < 0 || *last < count]
}

/// What a field or gauge holds. The script in the page never reports a password.
pub(super) fn value(item: &Item, role: Role) -> Option<String> {
    let stated = || item.stated("aria-valuetext").or(item.stated("aria-valuenow"));
    let value = match item.tag() {
        "input" if item.kind() == Some(InputKind::Range) => item.stated("aria-valuetext").or(item.value()),
        _ if role.has_value() => item.value().or_else(stated),
        _ => item.value(),
    };
    value.filter(|value| !value.is_empty()).map(str::to_owned)
}

/// How a native control is built.
pub(super) fn field(item: &Item, document: u32) -> Option<Box<Field>> {
    let extra = item.extra()?;
    let attribute = |name| item.attribute(name).unwrap_or_default().to_owned();
    Some(Box::new(Field {
        kind: extra.kind?,
        autocomplete: attribute("autocomplete").to_ascii_lowercase(),
        html_name: attribute("name"),
        html_id: attribute("id"),
        input_mode: attribute("inputmode"),
        max_length: attribute("maxlength").trim().parse().ok(),
        form: extra.form.map(|element| NodeId { document, element }),
        form_action: extra.form_action.clone(),
        form_name: extra.form_name.clone(),
        concealed: extra.concealed,
        has_list: item.attribute("aria-haspopup") == Some("listbox"),
        over_mask: extra.over_mask,
        filled: item.is(Flag::Filled),
    }))
}

/// Whether the classes of a button, a link or a tab that declares no state suggest that it is the chosen one.
pub(super) fn guess_chosen(item: &Item, role: Role) -> Option<String> {
    let is_pressed = matches!(role, Role::Button | Role::Link | Role::Tab | Role::MenuItem);
    let declared = ["aria-selected", "aria-checked", "aria-pressed", "aria-current", "aria-expanded"];
    if is_pressed && item.has("class") && !declared.iter().any(|name| item.has(name)) {
        guess_among(item, &STATE_WORDS[..3])
    } else {
        None
    }
}

/// The states that the attributes and classes of a control with no role suggest, joined by commas.
pub(super) fn guess(item: &Item) -> Option<String> {
    guess_among(item, &STATE_WORDS)
}

fn guess_among(item: &Item, states: &[&str]) -> Option<String> {
    let from_attributes = item.attributes().filter_map(|(name, value)| match name {
        "data-state" | "data-status" => Some(value),
        _ => Some(name.trim_start_matches("data-").trim_start_matches("aria-")).filter(|_| value != "false"),
    });
    // `is-open` and `tab--active` tell a state; `not-active` and Tailwind's `hover:on` don't.
    let from_classes = item.classes().filter(|class| !class.contains(':')).filter_map(|class| {
        let mut parts = class.rsplit(['-', '_']);
        parts.next().filter(|_| !parts.any(|part| matches!(part, "not" | "no" | "non" | "un")))
    });
    let found: Vec<_> = from_attributes.chain(from_classes).collect();
    let words = states.iter().copied().filter(|word| found.iter().any(|other| other.eq_ignore_ascii_case(word)));
    Some(words.collect::<Vec<_>>().join(",")).filter(|words| !words.is_empty())
}
