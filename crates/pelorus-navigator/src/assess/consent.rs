//! The page on which a provider asks whether an application may use the account.

use pelorus_aria::{Role, Snapshot};
use pelorus_core::Site;
use url::Url;

use super::{
    arrival::Arrival,
    buttons::{caption, is_button, submits},
    layout::{content, is_short},
    vocabulary::Topic,
    words::{Mark, Words},
};

const GRANTING: &[Topic] = &[Topic::Consent, Topic::Grant];

/// The position of the button that grants access, if this is a consent page.
///
/// Terms of use are no consent page: only the user may agree to those.
pub(super) fn consent_button(snapshot: &Snapshot, arrival: &Arrival, has_logout: bool) -> Option<usize> {
    let page = arrival.url;
    let nodes = || content(snapshot).map(|(_, node)| node);
    if !arrival.was_sent() || !is_short(snapshot) || nodes().any(|node| node.role.is_field() || node.states.required) {
        return None;
    }
    let action =
        nodes().filter(|node| submits(node)).find_map(|node| Url::parse(&node.field.as_ref()?.form_action).ok());
    let headings = nodes().filter(|node| node.role == Role::Heading).map(|node| Words::of(&node.name));
    let headings: Vec<Words> = headings.collect();
    let addresses: Vec<Words> = [page].into_iter().chain(&action).map(Words::of_address).collect();
    let titles = || headings.iter().chain(&addresses);
    if titles().any(|title| title.has_any(&[Topic::Terms, Topic::OtherBusiness]) || title.mentions("cookie")) {
        return None;
    }
    let buttons =
        content(snapshot).filter(|(_, node)| node.reference.is_some() && is_button(node) && !node.states.disabled);
    let offers: Vec<(usize, bool)> = buttons
        .filter_map(|(position, node)| {
            let (said, markup) = (Words::of(caption(snapshot, position)), Words::of_control(node));
            let is_other = said.mark() == Some(Mark::OtherBusiness)
                || said.has_any(&[Topic::Logout, Topic::Close, Topic::Help, Topic::Passkey])
                || said.mentions("cookie")
                || node.states.expanded.is_some();
            if said.declines() || markup.declines() || is_other {
                return None;
            }
            Some((position, said.has_any(GRANTING) || markup.has_any(GRANTING)))
        })
        .collect();
    let granting: Vec<usize> = offers.iter().filter(|(_, grants)| *grants).map(|(position, _)| *position).collect();
    let button = match (&granting[..], &offers[..]) {
        ([only], _) | ([], [(only, _)]) => *only,
        _ => return None,
    };
    let lists_scopes = nodes().any(|node| matches!(node.role, Role::List | Role::ListItem));
    let is_at_provider = arrival.target.and_then(Site::of).is_some_and(|site| !site.contains(page));
    let is_consent = if is_at_provider {
        let is_built_so = lists_scopes && !has_logout && submits(&snapshot.nodes[button]);
        is_built_so || !granting.is_empty() || titles().any(|title| title.has_any(GRANTING))
    } else {
        // The application's own pages may have one button that approves something, so it takes more here.
        addresses.iter().any(|address| address.has(Topic::Consent))
            || (!has_logout && headings.first().is_some_and(|heading| heading.has(Topic::Consent)))
    };
    is_consent.then_some(button)
}
