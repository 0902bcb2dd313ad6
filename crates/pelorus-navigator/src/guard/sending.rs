//! Whether a form holds anything to send, whether an action has sent it, and whether the server could judge it.

use std::collections::HashSet;

use pelorus_aria::{Node, Snapshot};
use pelorus_core::{
    ActError, NetError, NetRequest, Notice, Outage, PageError, Reaction, Realm, RequestState, ResourceKind,
};
use url::Url;

use super::intent::Intent;
use crate::{assess::Form, health::OwnSite};

pub(super) fn node_at(snapshot: &Snapshot, position: Option<usize>) -> Option<&Node> {
    snapshot.nodes.get(position?)
}

pub(super) fn is_filled(snapshot: &Snapshot, position: Option<usize>) -> bool {
    node_at(snapshot, position)
        .is_some_and(|node| node.reference.is_some() && node.field.as_ref().is_some_and(|field| field.filled))
}

/// Whether the form holds a password or a code.
pub(super) fn is_loaded(form: &Form, snapshot: &Snapshot) -> bool {
    // The text field that stands in for a password holds the word "Password".
    let is_stand_in = node_at(snapshot, form.password).is_some_and(|node| !node.is_password());
    !is_stand_in && is_filled(snapshot, form.password.or(form.code.last().copied()))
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
        return (asked_first || reaction.sent) && matches!(intent, Intent::Send | Intent::Nearby | Intent::Dismiss);
    };
    let field = node_at(before, form.password.or(form.code.last().copied()).or(form.name)).map(|node| node.id);
    let gone = !after.nodes.iter().any(|node| Some(node.id) == field);
    let answered = || {
        let told = reaction.notices.iter().any(|notice| {
            matches!(notice, Notice::RequestFailed { .. } | Notice::CameAndWent { .. } | Notice::DialogAnswered { .. })
        });
        told || !texts(after).is_subset(&texts(before))
    };
    match intent {
        Intent::Send => reaction.sent || gone || answered(),
        Intent::Nearby | Intent::Dismiss | Intent::Code(_) => reaction.sent && (gone || answered()),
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

/// How the server failed on the `requests` of a submission from `page`, if it did.
///
/// The requests that most likely carried the login decide: pages and the site's own writes, or else writes to another
/// site, such as a hosted login service, or else the site's own reads. So a tracker that is down is no outage. A 4xx
/// among them is the server's judgement of the credentials, whatever else failed.
pub(super) fn outage(requests: &[NetRequest], page: &Url) -> Option<Outage> {
    let site = OwnSite::of([page]);
    let rank = |request: &NetRequest| match (request.kind, request.method != "GET", site.contains(&request.url)) {
        (ResourceKind::Document, is_write, _) => (is_write || request.realm == Realm::Page).then_some(0),
        (ResourceKind::Fetch, true, true) => Some(0),
        // With no answer at all, it is more likely a tracker that this network blocks.
        (ResourceKind::Fetch, true, false) => request.status.map(|_| 1),
        (ResourceKind::Fetch, false, true) => Some(2),
        _ => None,
    };
    let likeliest = requests.iter().filter_map(rank).min()?;
    let relevant = || requests.iter().filter(|request| rank(request) == Some(likeliest));
    if relevant().any(|request| matches!(request.status, Some(400..=428 | 430..=499))) {
        return None;
    }
    if likeliest == 0 && relevant().all(|request| request.state == RequestState::Pending && request.status.is_none()) {
        return Some(Outage::Unfinished);
    }
    relevant().find_map(|request| match request.status {
        Some(status @ (429 | 500..)) => Some(Outage::Status(status)),
        None if request.error().is_some_and(NetError::may_pass) => Some(Outage::NoAnswer),
        _ => None,
    })
}
