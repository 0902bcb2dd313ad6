//! Reads how a control is drawn.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{
    dom::Dom,
    facts::{Flag, Item},
};
use crate::{Look, Role};

/// How many items inside a control are looked at.
const REACH: usize = 24;
/// Parts of class names that follow the pointer, the focus or an animation, and tell no lasting state.
const PASSING: [&str; 14] = [
    "focus",
    "hover",
    "ripple",
    "wave",
    "animat",
    "transition",
    "touched",
    "dirty",
    "pristine",
    "activat",
    "pulse",
    "enter",
    "leave",
    "press",
];

/// The look of a control. A plain field has none, since its classes follow what is typed.
pub(super) fn look(dom: &Dom, at: usize, role: Role, is_target: impl Fn(usize) -> bool) -> Look {
    let item = &dom[at];
    let mut look = Look::default();
    if let Some(length) = item.extra().map(|extra| extra.selected_length).filter(|length| *length > 0) {
        look.marks = format!("a selection of {length} characters\n");
    }
    let mut hasher = FxHasher::default();
    if item.is(Flag::Editable) {
        for below in at + 1..dom.end(at) {
            let Some(format) = format_of(&dom[below]) else { continue };
            if !look.marks.contains(format) {
                look.marks.extend([format, "\n"]);
            }
            (
                format,
                dom[below].attribute("style"),
                dom.children(below).map(|text| dom[text].data.len()).sum::<usize>(),
            )
                .hash(&mut hasher);
        }
    } else if !role.is_field() {
        look.marks.extend(marks(item).flat_map(|mark| [mark, "\n"]));
        let mut below = at + 1;
        while below < dom.end(at).min(at + REACH) {
            let part = &dom[below];
            // What is added for a moment, such as a ripple, has no words and often no class of its own.
            let is_passing = part.classes().any(is_passing) && !part.classes().any(|class| class.contains(':'));
            if is_target(below) || is_passing {
                below = dom.end(below);
                continue;
            }
            if !part.is_text() && dom.is_shown(below) {
                part.tag().hash(&mut hasher);
                marks(part).chain(part.attribute("data-icon")).for_each(|mark| mark.hash(&mut hasher));
            }
            below += 1;
        }
    }
    Look { inner: hasher.finish(), ..look }
}

fn is_passing(class: &str) -> bool {
    let class = class.to_ascii_lowercase();
    PASSING.iter().any(|part| class.contains(part))
}

fn marks(item: &Item) -> impl Iterator<Item = &str> {
    let is_paint = |style: &&str| {
        ["color", "background", "border", "font", "text-", "outline", "box-shadow", "fill"]
            .iter()
            .any(|name| style.starts_with(name))
    };
    let styles = item.attribute("style").unwrap_or_default().split(';').map(str::trim).filter(is_paint);
    item.classes().filter(|class| !is_passing(class)).chain(styles.filter(|style| !style.contains("url(")))
}

fn format_of(item: &Item) -> Option<&'static str> {
    Some(match item.tag() {
        "b" | "strong" => "bold text",
        "i" | "em" => "italic text",
        "u" => "underlined text",
        "s" | "strike" | "del" => "struck text",
        "a" => "a link",
        "ul" | "ol" => "a list",
        "code" | "pre" => "code",
        "blockquote" => "a quotation",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "a heading",
        "sub" | "sup" | "font" | "mark" => "styled text",
        _ if item.has("style") => "styled text",
        _ => return None,
    })
}
