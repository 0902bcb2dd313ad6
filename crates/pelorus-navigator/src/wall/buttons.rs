//! Which button sends a form, among those that show the password or lead to a provider.

use std::ops::Range;

use pelorus_aria::{Node, NodeId, Snapshot};

use super::markup::{Mark, Words};

#[rustfmt::skip]
const SIDE_ISSUES: &[&str] = &[
    "show", "hide", "toggle", "reveal", "visibility", "with", "via", "using", "sso", "passkey", "back", "cancel",
    "resend", "cookies",
];
pub(super) const DECLINING: &[&str] = &["reject", "decline", "deny", "refuse", "necessary", "essential"];
pub(super) const CLOSING: &[&str] = &["close", "dismiss", "gotit"];

/// The buttons of a form, as positions in the snapshot.
#[derive(Clone, Debug)]
pub(super) struct Buttons {
    /// Those that could send a sign-in, the likeliest first.
    pub ranked: Vec<usize>,
    /// Whether the first stands out.
    pub sure: bool,
    /// The one that says what the form is for, even if that is no sign-in.
    pub main: Option<usize>,
}

impl Buttons {
    /// `candidates` are the nodes from the form's last field to its end.
    pub fn among(snapshot: &Snapshot, candidates: Range<usize>, form: Option<NodeId>) -> Self {
        let mut scored: Vec<(usize, i8)> =
            candidates.filter_map(|position| Some((position, score(snapshot, position, form)?))).collect();
        scored.sort_by_key(|(_, score)| -score);
        let sure = match scored.as_slice() {
            [(_, only)] => *only >= 0,
            [(_, best), (_, second), ..] => best > second && *best > 0,
            [] => false,
        };
        let from = |least| scored.iter().filter(move |(_, score)| *score >= least).map(|(position, _)| *position);
        Self { ranked: from(0).collect(), sure, main: from(-2).next() }
    }
}

/// What a button says. One with no role has no name, and holds its text instead.
pub(super) fn caption(snapshot: &Snapshot, position: usize) -> &str {
    let own = snapshot.nodes.get(position..snapshot.descendants(position).end).unwrap_or_default();
    own.iter().map(|node| node.name.as_str()).find(|name| !name.is_empty()).unwrap_or_default()
}

/// Whether it does something on the page, as against a link that leads away.
pub(super) fn is_button(node: &Node) -> bool {
    node.role == "button" || node.clickable || (node.role == "link" && !node.leads_away())
}

fn score(snapshot: &Snapshot, position: usize, form: Option<NodeId>) -> Option<i8> {
    let node = snapshot.nodes.get(position)?;
    let kind = node.field.as_ref().map_or("", |field| &field.kind);
    let owner = node.field.as_ref().and_then(|field| field.form);
    let toggles = node.states.pressed.is_some() || node.states.expanded.is_some();
    if !is_button(node) || toggles || kind == "reset" || owner.zip(form).is_some_and(|(owner, form)| owner != form) {
        return None;
    }
    let caption = caption(snapshot, position);
    let (said, markup) = (Words::of(caption), Words::of_control(node));
    let submits = owner.is_some() && matches!(kind, "submit" | "image");
    let signs_in = (said.len() <= 2 && said.mark() == Some(Mark::SignIn))
        || markup.mark() == Some(Mark::SignIn)
        || markup.has(&["submit"]);
    let side_issue = [SIDE_ISSUES, DECLINING, CLOSING].iter().any(|words| said.has(words) || markup.has(words));
    let wordless = !caption.chars().any(char::is_alphabetic);
    let points = [
        (submits, 3),
        (node.role == "button", 1),
        (signs_in, 2),
        (wordless, -2),
        (side_issue, -5),
        (said.mark() == Some(Mark::OtherBusiness), -2),
    ];
    Some(points.into_iter().filter_map(|(holds, points)| holds.then_some(points)).sum())
}
