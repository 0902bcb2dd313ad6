//! The buttons that put away a notice, such as one about cookies, that keeps a login out of reach.

use std::ops::Range;

use pelorus_aria::Snapshot;

use super::{
    buttons::{caption, is_button},
    vocabulary::Topic,
    words::{Mark, Words},
};

const CROSSES: [&str; 5] = ["×", "✕", "✖", "x", "X"];

/// Their positions: first those that decline, and then those that close. `login` is the login's own nodes.
pub(crate) fn dismiss_buttons(snapshot: &Snapshot, login: Range<usize>) -> Vec<usize> {
    // The login may be in a dialog of its own, which has to stay.
    let own = snapshot.dialog_around(login.start).unwrap_or(login);
    let buttons = snapshot.nodes.iter().enumerate().filter(|(position, node)| {
        node.reference.is_some() && is_button(node) && !node.states.disabled && !own.contains(position)
    });
    let buttons: Vec<usize> = buttons.map(|(position, _)| position).collect();
    let mut ranked: Vec<(u8, usize)> =
        buttons.iter().filter_map(|&position| Some((rank(snapshot, position)?, position))).collect();
    ranked.sort_unstable();
    match buttons[..] {
        // A notice about cookies that offers no choice can only be acknowledged.
        [only] if ranked.is_empty() && is_in_dialog_on_cookies(snapshot, only) => vec![only],
        _ => ranked.into_iter().map(|(_, position)| position).collect(),
    }
}

/// Whether the button says that it declines or closes something.
pub(crate) fn dismisses(snapshot: &Snapshot, position: usize) -> bool {
    rank(snapshot, position).is_some()
}

fn rank(snapshot: &Snapshot, position: usize) -> Option<u8> {
    let caption = caption(snapshot, position);
    let (said, markup) = (Words::of(caption), Words::of_control(snapshot.nodes.get(position)?));
    let says = |topic| said.has(topic) || markup.has(topic);
    if said.mark() == Some(Mark::OtherBusiness) {
        // "Close account" closes no notice.
        None
    } else if says(Topic::Decline) {
        Some(0)
    } else {
        (says(Topic::Close) || CROSSES.contains(&caption)).then_some(1)
    }
}

fn is_in_dialog_on_cookies(snapshot: &Snapshot, button: usize) -> bool {
    let dialog = snapshot.dialog_around(button).and_then(|span| snapshot.nodes.get(span));
    dialog.into_iter().flatten().any(|node| Words::of(&node.name).mentions("cookie"))
}
