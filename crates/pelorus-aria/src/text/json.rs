//! Writes a snapshot as one JSON object.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::{budget, key};
use crate::{Node, NodeId, Position, Ref, Role, Snapshot, SnapshotOptions, Toggle, view::Shown};

#[derive(Serialize)]
struct Page<'a> {
    timestamp: jiff::Timestamp,
    url: &'a str,
    title: &'a str,
    elements: Vec<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<String>,
}

#[derive(Serialize)]
struct Element<'a> {
    #[serde(rename = "ref")]
    reference: Option<Ref>,
    role: &'a str,
    name: &'a str,
    label: Option<&'a str>,
    text: String,
    depth: u32,
    #[serde(flatten)]
    live: Option<Live<'a>>,
    #[serde(flatten)]
    facts: BTreeMap<&'static str, serde_json::Value>,
}

#[derive(Serialize)]
struct Live<'a> {
    tag: &'a str,
    selector: &'a str,
    attributes: BTreeMap<&'a str, &'a str>,
    position: Position,
}

pub(super) fn render(snapshot: &Snapshot, view: &[Shown<'_>], options: &SnapshotOptions) -> String {
    let (url, title) = (&snapshot.url, &snapshot.title);
    let mut page = Page { timestamp: jiff::Timestamp::now(), url, title, elements: Vec::new(), left_out: None };
    let mut budget = budget::Budget::new(options, &serde_json::to_string(&page).unwrap_or_default());
    let mut blocks = text_blocks(view);
    for (at, shown) in view.iter().enumerate().skip(options.offset) {
        let mut element = element(snapshot, shown, options);
        if shown.node.is_text() && shown.node.details.is_some() {
            let Some(text) = blocks.remove(&shown.node.id) else { continue };
            element.text = text.join(" ");
        }
        let Ok(element) = to_raw_value(&element) else { continue };
        if !budget.admits(element.get()) {
            page.left_out = Some(budget::left_out(view, at));
            break;
        }
        page.elements.push(element);
    }
    serde_json::to_string(&page).unwrap_or_default() + "\n"
}

/// The text of each block that has no node of its own. No element of the page is listed twice.
fn text_blocks<'a>(view: &[Shown<'a>]) -> FxHashMap<NodeId, Vec<&'a str>> {
    let mut blocks: FxHashMap<NodeId, Vec<&str>> = FxHashMap::default();
    for Shown { node, .. } in view.iter().filter(|shown| shown.node.is_text()) {
        blocks.entry(node.id).or_default().push(&node.name);
    }
    for Shown { node, .. } in view.iter().filter(|shown| !shown.node.is_text() && shown.node.role != Role::Root) {
        blocks.remove(&node.id);
    }
    blocks
}

fn element<'a>(snapshot: &Snapshot, shown: &Shown<'a>, options: &SnapshotOptions) -> Element<'a> {
    let node = shown.node;
    let details = node.details.as_deref();
    let name = details.and_then(|details| details.exact_name.as_deref()).unwrap_or(&node.name);
    Element {
        reference: node.reference,
        role: node.role_name(),
        name: if node.is_text() { "" } else { name },
        label: node.label.as_deref(),
        text: text(snapshot, shown),
        depth: if options.flat { 0 } else { shown.depth },
        live: details.map(|details| Live {
            tag: &details.tag,
            selector: &details.selector,
            attributes: details.attributes.iter().map(|(name, value)| (&**name, &**value)).collect(),
            position: details.position,
        }),
        facts: facts(node, options.states),
    }
}

/// The words that an element shows. The root's would be the whole page once more.
fn text(snapshot: &Snapshot, shown: &Shown<'_>) -> String {
    match shown.node {
        node if node.role == Role::Root => String::new(),
        node if node.is_text() || node.name_is_text => node.name.clone(),
        _ => {
            let below = snapshot.nodes[snapshot.descendants(shown.position)].iter();
            let parts = below.filter(|node| node.is_text() || node.name_is_text).map(|node| &*node.name);
            parts.collect::<Vec<_>>().join(" ")
        }
    }
}

fn facts(node: &Node, with_states: bool) -> BTreeMap<&'static str, serde_json::Value> {
    let mut facts = BTreeMap::new();
    for (word, text) in [("value", &node.value), ("url", &node.url), ("placeholder", &node.placeholder)] {
        facts.extend(text.as_deref().map(|text| (word, text.into())));
    }
    facts.extend(node.states.level.map(|level| ("level", level.into())));
    if !with_states {
        return facts;
    }
    for (word, toggle) in [("checked", node.states.checked), ("pressed", node.states.pressed)] {
        facts.extend(toggle.map(|toggle| (word, (toggle == Toggle::On).into())));
        facts.extend((toggle == Some(Toggle::Mixed)).then(|| ("mixed", true.into())));
    }
    facts.extend(node.states.expanded.map(|open| ("expanded", open.into())));
    facts.extend(node.holds_password().then(|| ("filled", true.into())));
    facts.extend(node.guess.as_deref().map(|guess| ("guess", guess.into())));
    for word in key::set_flags(&node.states) {
        facts.insert(if word == "active" { "focused" } else { word }, true.into());
    }
    facts
}
