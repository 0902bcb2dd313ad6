//! Whether a form holds anything to send, and whether an action has sent it.

use std::collections::HashSet;

use pelorus_aria::{Node, Snapshot};
use pelorus_core::{ActError, Notice, PageError, Reaction};

use super::intent::Intent;
use crate::wall::Form;

pub(super) fn node_at(snapshot: &Snapshot, position: Option<usize>) -> Option<&Node> {
    snapshot.nodes.get(position?)
}

pub(super) fn is_filled(snapshot: &Snapshot, position: Option<usize>) -> bool {
    node_at(snapshot, position)
        .is_some_and(|node| node.reference.is_some() && node.field.as_ref().is_some_and(|field| field.filled))
}

/// Whether the form holds a password or a code.
pub(super) fn is_loaded(form: &Form, snapshot: &Snapshot) -> bool {
    is_filled(snapshot, form.password.or(form.code.last().copied()))
}

pub(super) fn loaded_document(reaction: &Reaction) -> bool {
    reaction.notices.iter().any(|notice| matches!(notice, Notice::Navigated { status: Some(_), .. }))
}

/// Whether the action submitted the form. The less it was meant to, the more it takes to think so.
pub(super) fn was_sent(
    intent: Intent,
    reaction: &Reaction,
    form: &Form,
    before: &Snapshot,
    after: Option<&Snapshot>,
) -> bool {
    let asked_first = reaction.notices.iter().any(|notice| matches!(notice, Notice::DialogOpened { .. }));
    let Some(after) = after else {
        return (asked_first || reaction.sent) && matches!(intent, Intent::Send | Intent::Nearby);
    };
    let field = node_at(before, form.password.or(form.code.last().copied())).map(|node| node.id);
    let gone = !after.nodes.iter().any(|node| Some(node.id) == field);
    let answered = || {
        let told = reaction.notices.iter().any(|notice| {
            matches!(notice, Notice::RequestFailed { .. } | Notice::CameAndWent { .. } | Notice::DialogAnswered { .. })
        });
        told || !texts(after).is_subset(&texts(before))
    };
    match intent {
        Intent::Send => reaction.sent || gone || answered(),
        Intent::Nearby | Intent::Code(_) => reaction.sent && (gone || answered()),
        _ => reaction.sent && gone,
    }
}

fn texts(snapshot: &Snapshot) -> HashSet<&str> {
    snapshot.nodes.iter().filter(|node| node.reference.is_none()).map(|node| node.name.as_str()).collect()
}

/// Whether the error may have come after the page had its input, and not in place of it.
pub(super) fn may_follow_input(error: &ActError) -> bool {
    use PageError::{Crashed, Navigation, Timeout, Unresponsive};
    matches!(error, ActError::Page(Timeout(_) | Unresponsive | Crashed | Navigation { .. }))
}
