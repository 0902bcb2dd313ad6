//! Chooses among the controls that fit an instruction, or abstains.

use pelorus_aria::{Role, Snapshot};
use pelorus_core::Action;

use super::{
    command,
    deed::action_on,
    fit::{self, MARGIN},
    grammar::{Intent, intents},
    name::spellings,
    place::{LONGEST_LABEL, Places},
    tokenize,
    vocabulary::Verb,
};
use crate::page::{Layout, with_absolute_url};

/// A longer instruction is no simple one. Quoted text counts as one word.
const MOST_WORDS: usize = 60;

/// What it costs that a control is an unlikely object for the verb.
const UNLIKELY: u32 = 45;

/// What it costs to read a word as a verb, so that "Open file" is that button before it is the File menu.
const VERB: u32 = 40;

/// Why the picker leaves an instruction to a model, or to the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Abstention {
    /// The target is absent, or the instruction is negated, vague or more than one step.
    #[error("no control on the page matches all its words; use the name that the page shows, one step at a time")]
    NoMatch,
    /// These controls, and perhaps more, match equally well.
    #[error("it could mean {0}; say which by its row or section, or as in \"the second\"")]
    Ambiguous(String),
    /// The control that is meant takes no input.
    #[error("{0} is disabled")]
    Disabled(String),
}

struct Fit {
    position: usize,
    cost: u32,
    only_rivals: bool,
    action: Action,
}

/// The action that `instruction` means on this page, if that is clear from its words alone.
pub fn pick(instruction: &str, snapshot: &Snapshot) -> Result<Action, Abstention> {
    let tokens = Some(tokenize(instruction)).filter(|tokens| tokens.len() <= MOST_WORDS).ok_or(Abstention::NoMatch)?;
    let page = || on_page(&intents(&tokens), snapshot);
    Ok(match command(&tokens) {
        // The page's own "Go back" button, or its own dialog, comes first.
        Some(command @ (Action::Back | Action::Forward)) => page().unwrap_or(command),
        Some(command @ Action::Dialog { .. }) => {
            page().ok().filter(|own| is_in_dialog(own, snapshot)).unwrap_or(command)
        }
        Some(command) => with_absolute_url(command, snapshot),
        None => page()?,
    })
}

fn is_in_dialog(action: &Action, snapshot: &Snapshot) -> bool {
    let position = action.refs().pop().and_then(|reference| snapshot.position(reference));
    position.is_some_and(|position| snapshot.dialog_around(position).is_some())
}

fn on_page(intents: &[Intent], snapshot: &Snapshot) -> Result<Action, Abstention> {
    let layout = &Layout::new(snapshot);
    let places = Places::new(layout);
    let controls =
        (0..snapshot.nodes.len()).filter(|at| snapshot.nodes[*at].is_interactive() || layout.select_of(*at).is_some());
    let candidates: Vec<(usize, Vec<Vec<String>>)> = controls.map(|at| (at, names_of(layout, at))).collect();
    let fits = |intent: &Intent| {
        let fit = |(position, names): &(usize, Vec<Vec<String>>)| {
            let action = action_on(intent, layout, *position)?;
            let fit = names.iter().filter_map(|name| fit::cost(intent, name, *position, &places)).min()?;
            let reading = if intent.verb == Verb::Named { 0 } else { VERB };
            let cost = fit.total + doubt(layout.role(*position), &action) + reading;
            Some(Fit { position: *position, cost, only_rivals: fit.only_rivals, action })
        };
        candidates.iter().filter_map(fit).collect::<Vec<Fit>>()
    };

    let literal = in_front(layout, leaders(intents.iter().flat_map(fits).collect()));
    let best = if literal.is_empty() {
        let counted = |intent: &Intent| {
            let (target, number) = intent.target.without_ordinal()?;
            let by_kind = !target.has_content_in_head();
            nth(layout, leaders(fits(&Intent { target, text: intent.text.clone(), ..*intent })), number, by_kind)
        };
        sole(layout, leaders(intents.iter().filter_map(counted).collect()))?
    } else {
        sole(layout, literal)?
    };
    let is_disabled = |at: usize| layout.nodes[at].states.disabled;
    if is_disabled(best.position) || layout.select_of(best.position).is_some_and(is_disabled) {
        return Err(Abstention::Disabled(describe(layout, best.position)));
    }
    Ok(best.action)
}

/// A control that is named by a symbol also goes by its tooltip.
fn names_of(layout: &Layout<'_>, position: usize) -> Vec<Vec<String>> {
    let node = &layout.nodes[position];
    let tooltip = node.label.as_deref().filter(|_| !node.name.is_empty());
    [name_of(layout, position)].into_iter().chain(tooltip).flat_map(spellings).collect()
}

/// A sentence that happens to stand before a field is no name for it.
fn name_of<'a>(layout: &'a Layout<'_>, position: usize) -> &'a str {
    let (node, title) = (&layout.nodes[position], layout.title(position));
    let is_guess = node.name.is_empty() && node.role.is_field();
    if is_guess && (title.split(' ').count() > LONGEST_LABEL || title.ends_with('…')) { "" } else { title }
}

/// The fits that the best one does not lead by the margin.
fn leaders(mut fits: Vec<Fit>) -> Vec<Fit> {
    let best = fits.iter().map(|fit| fit.cost).min().unwrap_or_default();
    fits.retain(|fit| fit.cost < best + MARGIN);
    fits
}

/// Of equal fits, those in a modal dialog, if any are.
fn in_front(layout: &Layout<'_>, mut fits: Vec<Fit>) -> Vec<Fit> {
    let is_in_modal =
        |fit: &Fit| !fit.only_rivals && layout.ancestors(fit.position).any(|above| layout.nodes[above].modal);
    if fits.iter().any(is_in_modal) {
        fits.retain(is_in_modal);
    }
    fits
}

/// The best fit, if all the others come to the same.
fn sole(layout: &Layout<'_>, mut fits: Vec<Fit>) -> Result<Fit, Abstention> {
    fits.sort_by_key(|fit| fit.cost);
    let mut fits = fits.into_iter();
    let best = fits.next().ok_or(Abstention::NoMatch)?;
    let is_same = |other: &Fit| {
        let (one, other_one) = (best.position, other.position);
        let nested = layout.subtree(one).contains(&other_one) || layout.subtree(other_one).contains(&one);
        let is_pointer = matches!(best.action, Action::Click { .. } | Action::Hover { .. })
            && best.action.verb() == other.action.verb();
        best.action == other.action
            || selects(layout, &best, other)
            || selects(layout, other, &best)
            || is_pointer
                && (layout.lead_to_one_place(one, other_one) || nested && layout.title(one) == layout.title(other_one))
    };
    match fits.find(|other| !is_same(other)) {
        Some(other) => Err(Abstention::Ambiguous([best, other].map(|fit| describe(layout, fit.position)).join(" or "))),
        None if best.only_rivals => Err(Abstention::NoMatch),
        None => Ok(best),
    }
}

/// Whether one fit selects, by way of its drop-down, the very option that the other presses.
fn selects(layout: &Layout<'_>, by_list: &Fit, by_option: &Fit) -> bool {
    let mut around = layout.ancestors(by_option.position).take(3);
    matches!(&by_list.action, Action::Select { options, .. } if options[..] == [layout.title(by_option.position)])
        && layout.select_of(by_option.position).is_none()
        && around.any(|above| layout.role(above) == Role::Listbox)
}

/// The `number`th of a series, or the last for 0.
fn nth(layout: &Layout<'_>, series: Vec<Fit>, number: usize, by_kind: bool) -> Option<Fit> {
    let first = series.first()?.position;
    let opening = |position: usize| layout.title(position).split(' ').next();
    // "First name" is not the first of "User name" and "Company name".
    let is_series = series.len() > 1 && (by_kind || series.iter().all(|fit| opening(fit.position) == opening(first)));
    // Whether the box that selects all rows is the first, or comes before it, is anyone's guess.
    let is_header = |above: usize| layout.subtree(above).take(20).any(|at| layout.role(at) == Role::ColumnHeader);
    let starts_in_header =
        layout.ancestors(first).find(|above| layout.role(*above) == Role::Row).is_some_and(is_header);
    let index = number.checked_sub(1).unwrap_or(series.len() - 1);
    series.into_iter().nth(index).filter(|_| is_series && (number == 0 || !starts_in_header))
}

/// People seldom mean to click a field, or the wrapper or label of a real control.
fn doubt(role: Role, action: &Action) -> u32 {
    let is_unlikely = role.is_field() || !role.is_control();
    if is_unlikely && !matches!(action, Action::Fill { .. } | Action::Select { .. }) { UNLIKELY } else { 0 }
}

fn describe(layout: &Layout<'_>, position: usize) -> String {
    let node = &layout.nodes[position];
    let reference = node.reference.map(|reference| format!(" ({reference})")).unwrap_or_default();
    format!("{} {:?}{reference}", node.role, crate::text::clip(layout.title(position), 60))
}
