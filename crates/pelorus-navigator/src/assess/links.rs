//! The controls that lead in and out: a link to the login, a provider's button, and a way to log out.

use pelorus_aria::{Node, Role, Snapshot};
use url::Url;

use super::{
    buttons::{caption, is_button, submits},
    layout::{content, is_short},
    vocabulary::Topic,
    words::{LOGIN, Mark, Words, is_logout_address},
};
use crate::target::same_page;

/// A longer name is a sentence about logging out.
const MOST_LOGOUT_WORDS: usize = 3;
/// No caption for logging out is longer, in bytes. Most of a page's links are passed over by this alone.
const LONGEST_LOGOUT_NAME: usize = 40;

/// Where a link leads or a button's form is sent.
fn destination(node: &Node, page: &Url) -> Option<Url> {
    let address = if node.leads_away() {
        node.url.as_deref()?
    } else if submits(node) {
        &node.field.as_ref()?.form_action
    } else {
        return None;
    };
    page.join(address).ok().filter(|address| matches!(address.scheme(), "http" | "https"))
}

/// The position of a control that logs out, which suggests that someone is logged in.
pub(super) fn logout_control(snapshot: &Snapshot, page: &Url) -> Option<usize> {
    let is_named_so = |node: &Node| {
        node.name.len() <= LONGEST_LOGOUT_NAME && {
            let said = Words::of(&node.name);
            said.has(Topic::Logout) && said.len() <= MOST_LOGOUT_WORDS && !said.has(Topic::Help)
        }
    };
    let leads_there = |node: &Node| {
        // Parsing every address of a long page would be felt, and those that matter are in English.
        let written = node.url.as_deref().or(node.field.as_ref().map(|field| field.form_action.as_str()));
        written.is_some_and(|written| ["out", "Out", "off", "Off"].iter().any(|part| written.contains(part)))
            && destination(node, page).is_some_and(|address| is_logout_address(&address) && !same_page(&address, page))
    };
    snapshot.nodes.iter().position(|node| {
        matches!(node.role, Role::Link | Role::Button | Role::MenuItem) && (is_named_so(node) || leads_there(node))
    })
}

/// Where the page's link to the login leads.
pub(super) fn login_link(snapshot: &Snapshot, page: &Url) -> Option<Url> {
    let links = snapshot.nodes.iter().filter(|node| node.leads_away());
    let links: Vec<(&str, Url)> =
        links.filter_map(|node| Some((node.name.as_str(), destination(node, page)?))).collect();
    choose_login_link(&links, page)
}

/// The link to the login, among links with their names: one that says so, or else one whose address does.
pub(crate) fn choose_login_link(links: &[(&str, Url)], page: &Url) -> Option<Url> {
    let leading_away = || links.iter().filter(|(_, address)| address != page);
    let by_name = leading_away().find(|(name, _)| Words::of(name).says_only(LOGIN));
    let by_address = || {
        leading_away()
            .find(|(name, address)| Words::of_address(address).ends_in(LOGIN) && !names_provider(&Words::of(name)))
    };
    by_name.or_else(by_address).map(|(_, address)| address.clone())
}

/// Whether a caption is like "Sign in with Acme".
fn names_provider(said: &Words) -> bool {
    said.has(Topic::With) && said.has_any(LOGIN)
}

/// The controls of the page's content that could start a login, with their words. Signing up and help are not among them.
fn candidates(snapshot: &Snapshot) -> impl Iterator<Item = (usize, &Node, Words)> {
    let controls = content(snapshot).filter(|(_, node)| {
        !node.states.disabled
            && node.reference.is_some()
            && (is_button(node) || node.leads_away() || node.role == Role::Tab)
    });
    controls.map(|(position, node)| (position, node, Words::of(caption(snapshot, position)))).filter(|(_, _, said)| {
        let is_other =
            said.has_any(&[Topic::Help, Topic::Terms, Topic::Logout, Topic::Close]) || said.mentions("cookie");
        !(is_other || said.declines() || said.mark() == Some(Mark::OtherBusiness))
    })
}

/// The positions of the controls that say, by caption, markup or address, that they start a login.
pub(super) fn providers(snapshot: &Snapshot, page: &Url) -> Vec<usize> {
    let topics = [Topic::Login, Topic::LocalLogin, Topic::Authentication, Topic::Passkey];
    let mut seen = Vec::new();
    let mut found = Vec::new();
    for (position, node, said) in candidates(snapshot) {
        let address = destination(node, page);
        let by_address = address.as_ref().is_some_and(|address| {
            let words = Words::of_address(address);
            !same_page(address, page) && words.has_any(&topics) && words.mark() != Some(Mark::OtherBusiness)
        });
        let by_caption = said.has_any(&topics) || continues_with(&said);
        let is_repeat = node.leads_away() && seen.contains(&address);
        if (by_caption || by_address || Words::of_control(node).has_any(&topics)) && !is_repeat {
            seen.push(address);
            found.push(position);
        }
    }
    found
}

/// Whether one of the `providers` is offered in so many words, as against a plain "Log in" that any page may have.
pub(super) fn offers_provider_by_name(snapshot: &Snapshot, providers: &[usize]) -> bool {
    providers.iter().any(|position| names_provider(&Words::of(caption(snapshot, *position))))
}

/// The same, or as "Continue with Acme", which only a form beside it shows to be no step of a checkout.
pub(super) fn may_offer_provider(snapshot: &Snapshot, providers: &[usize]) -> bool {
    offers_provider_by_name(snapshot, providers)
        || providers.iter().any(|position| continues_with(&Words::of(caption(snapshot, *position))))
}

fn continues_with(said: &Words) -> bool {
    said.has(Topic::With) && said.has(Topic::Politeness)
}

/// The only way on from a page, in whatever language: its one button, or with no button its one link.
pub(super) fn only_control(snapshot: &Snapshot) -> Option<usize> {
    let (links, buttons): (Vec<_>, Vec<_>) = candidates(snapshot).partition(|(_, node, _)| node.leads_away());
    let has_fields = content(snapshot).any(|(_, node)| node.role.is_field());
    match (&buttons[..], &links[..]) {
        ([(only, ..)], _) | ([], [(only, ..)]) if !has_fields => Some(*only),
        _ => None,
    }
}

/// The same, if that is a button on a short page.
pub(crate) fn only_button(snapshot: &Snapshot) -> Option<usize> {
    only_control(snapshot).filter(|position| is_button(&snapshot.nodes[*position]) && is_short(snapshot))
}

/// The controls whose caption holds `text`, whatever its case. Those that start a login go before the others, and
/// among them one that says exactly that.
pub(crate) fn controls_named(snapshot: &Snapshot, page: &Url, text: &str) -> Vec<usize> {
    let wanted = text.trim().to_lowercase();
    let caption = |position| caption(snapshot, position).to_lowercase();
    let named: Vec<usize> =
        candidates(snapshot).map(|(at, ..)| at).filter(|at| caption(*at).contains(&wanted)).collect();
    let providers = providers(snapshot, page);
    let (starting, others): (Vec<usize>, Vec<usize>) = named.into_iter().partition(|at| providers.contains(at));
    let best = if starting.is_empty() { others } else { starting };
    match best.iter().find(|at| caption(**at) == wanted) {
        Some(exact) => vec![*exact],
        None => best,
    }
}

/// The control that logs in with a passkey.
pub(crate) fn passkey_control(snapshot: &Snapshot) -> Option<usize> {
    candidates(snapshot)
        .find(|(_, node, said)| {
            let sets_one_up = said.has(Topic::AccountPage);
            (said.has(Topic::Passkey) || Words::of_control(node).has(Topic::Passkey)) && !sets_one_up
        })
        .map(|(position, ..)| position)
}

/// The control that brings up the site's own form, such as "Use a password" or "Continue with email".
pub(crate) fn password_control(snapshot: &Snapshot) -> Option<usize> {
    let saying =
        |topic| candidates(snapshot).filter(move |(_, _, said)| said.has(topic)).map(|(position, ..)| position);
    let is_address = |position: &usize| caption(snapshot, *position).contains('@');
    saying(Topic::Password).chain(saying(Topic::Mail)).find(|position| !is_address(position))
}
