//! Which button sends a form, among those that show the password or lead to a provider.

use std::ops::Range;

use pelorus_aria::{InputKind, Node, NodeId, Role, Snapshot};

use super::{
    vocabulary::Topic,
    words::{LOGIN, Mark, Words},
};

/// The buttons of a form, as positions in the snapshot.
#[derive(Clone, Debug)]
pub(super) struct Buttons {
    /// Those that could send a login, the likeliest first.
    pub ranked: Vec<usize>,
    /// Whether the first stands out.
    pub sure: bool,
    /// The one that says what the form is for, even if that is no login.
    pub main: Option<usize>,
    /// False if the Enter key would press a submit button that does something else.
    pub enter_submits: bool,
}

impl Buttons {
    /// `candidates` are the nodes from the form's last field to its end.
    pub fn among(snapshot: &Snapshot, candidates: Range<usize>, form: Option<NodeId>) -> Self {
        let mut scored: Vec<(usize, i8)> =
            candidates.filter_map(|position| Some((position, score(snapshot, position, form)?))).collect();
        let default = scored.iter().find(|(position, _)| submits(&snapshot.nodes[*position])).copied();
        scored.sort_by_key(|(_, score)| -score);
        let sure = match scored.as_slice() {
            [(_, only)] => *only >= 0,
            [(_, best), (_, second), ..] => best > second && *best > 0,
            [] => false,
        };
        let enter_submits = default.zip(scored.first()).is_none_or(|((_, score), (_, best))| score == *best);
        let from = |least| scored.iter().filter(move |(_, score)| *score >= least).map(|(position, _)| *position);
        Self { ranked: from(0).collect(), sure, main: from(-2).next(), enter_submits }
    }
}

/// What a button says. One with no role has no name, and holds its text instead.
pub(crate) fn caption(snapshot: &Snapshot, position: usize) -> &str {
    let own = snapshot.nodes.get(position..snapshot.descendants(position).end).unwrap_or_default();
    own.iter().map(|node| node.name.as_str()).find(|name| !name.is_empty()).unwrap_or_default()
}

/// Whether it does something on the page, as against a link that leads away.
pub(super) fn is_button(node: &Node) -> bool {
    node.role == Role::Button || node.clickable || (node.role == Role::Link && !node.leads_away())
}

/// Whether it is a submit button of a `<form>`.
pub(super) fn submits(node: &Node) -> bool {
    let field = node.field.as_deref();
    field.is_some_and(|field| field.form.is_some() && matches!(field.kind, InputKind::Submit | InputKind::Image))
}

fn score(snapshot: &Snapshot, position: usize, form: Option<NodeId>) -> Option<i8> {
    let node = snapshot.nodes.get(position)?;
    let field = node.field.as_deref();
    let resets = field.is_some_and(|field| field.kind == InputKind::Reset);
    let is_foreign = field.and_then(|field| field.form).zip(form).is_some_and(|(owner, form)| owner != form);
    let toggles = node.states.pressed.is_some() || node.states.expanded.is_some();
    if !is_button(node) || toggles || resets || is_foreign {
        return None;
    }
    let caption = caption(snapshot, position);
    let (said, markup) = (Words::of(caption), Words::of_control(node));
    let says = |topics| said.has_any(topics) || markup.has_any(topics);
    let signs_in = (said.len() <= 2 && (said.mark() == Some(Mark::SignIn) || said.has_any(LOGIN)))
        || markup.mark() == Some(Mark::SignIn)
        || markup.has(Topic::Submit);
    let names_provider = said.has(Topic::With) && !said.has(Topic::Password);
    let is_side_issue = names_provider
        || said.declines()
        || says(&[Topic::SideIssue, Topic::Decline, Topic::Close, Topic::Passkey, Topic::Help]);
    let points = [
        (submits(node), 3),
        (node.role == Role::Button, 1),
        (signs_in, 2),
        (!caption.chars().any(char::is_alphabetic), -2),
        (is_side_issue, -5),
        (said.mark() == Some(Mark::OtherBusiness) || markup.mark() == Some(Mark::OtherBusiness), -2),
    ];
    Some(points.into_iter().filter_map(|(holds, points)| holds.then_some(points)).sum())
}
