//! The buttons that put away a notice, such as one about cookies, that keeps a sign-in form out of reach.

use std::ops::Range;

use pelorus_aria::Snapshot;

use super::{
    buttons::{CLOSING, DECLINING, caption, is_button},
    markup::{Mark, Words},
};

const CROSSES: [&str; 5] = ["×", "✕", "✖", "x", "X"];

/// Their positions: first those that decline, and then those that close. `form` runs from its first field to its button.
pub(super) fn closers(snapshot: &Snapshot, form: Range<usize>) -> Vec<usize> {
    // The form may be in a dialog of its own, which has to stay.
    let own = snapshot.dialog_around(form.start).unwrap_or(form);
    let buttons = snapshot.nodes.iter().enumerate().filter(|(position, node)| {
        node.reference.is_some() && is_button(node) && !node.states.disabled && !own.contains(position)
    });
    let buttons: Vec<_> = buttons.collect();
    let mut ranked: Vec<(u8, usize)> = buttons
        .iter()
        .filter_map(|&(position, node)| {
            let caption = caption(snapshot, position);
            let (said, markup) = (Words::of(caption), Words::of_control(node));
            let has = |known| said.has(known) || markup.has(known);
            // As "Close account" is.
            if said.mark() == Some(Mark::OtherBusiness) {
                None
            } else if has(DECLINING) {
                Some((0, position))
            } else {
                (has(CLOSING) || CROSSES.contains(&caption)).then_some((1, position))
            }
        })
        .collect();
    ranked.sort_unstable();
    match buttons[..] {
        // A notice about cookies that offers no choice can only be acknowledged.
        [(only, _)] if ranked.is_empty() && is_in_dialog_on_cookies(snapshot, only) => vec![only],
        _ => ranked.into_iter().map(|(_, position)| position).collect(),
    }
}

fn is_in_dialog_on_cookies(snapshot: &Snapshot, button: usize) -> bool {
    let dialog = snapshot.dialog_around(button).and_then(|span| snapshot.nodes.get(span));
    dialog.into_iter().flatten().any(|node| Words::of(&node.name).mention("cookie"))
}
