//! Chooses among the controls that fit an instruction, or abstains.

use pelorus_aria::{Layout, Role, Snapshot};
use pelorus_core::{Action, Match};

use super::{
    abstention::Abstention,
    action::action_on,
    aliases::{Name, Source},
    candidates::Candidates,
    command::command,
    fit::{self, MARGIN},
    grammar::{Intent, intents},
    phrase::Term,
    place::Places,
    rows::{Need, rows_with},
    tokens::tokenize,
    vocabulary::{Class, Verb, is_command},
};
use crate::page::with_absolute_url;

/// A longer instruction is no simple one. Quoted text counts as one word.
const MOST_WORDS: usize = 60;

/// What it costs that a control is an unlikely object for the verb.
const UNLIKELY: u32 = 45;

/// What it costs to read a word as a verb, so that "Open file" is that button before it is the File menu.
const VERB: u32 = 40;

/// What it costs that a name is only one of the texts of a row.
const CELL: u32 = 50;

/// A control that an instruction describes.
pub(super) struct Fit {
    pub position: usize,
    /// The instruction has its whole name, in the very words.
    pub is_exact: bool,
    is_verbatim: bool,
    cost: u32,
    only_rivals: bool,
    action: Action,
}

/// The action that `instruction` means on this page, if that is clear from its words alone.
pub fn pick(instruction: &str, snapshot: &Snapshot) -> Result<Action, Abstention> {
    pick_match(instruction, snapshot).map(|found| found.value)
}

/// The same, and whether the instruction names its control exactly.
pub(crate) fn pick_match(instruction: &str, snapshot: &Snapshot) -> Result<Match<Action>, Abstention> {
    let tokens = tokenize(instruction);
    if tokens.len() > MOST_WORDS {
        return Err(Abstention::NoMatch);
    }
    let page = || on_page(&intents(&tokens), snapshot);
    let exact = |value| Match { value, is_exact: true };
    Ok(match command(&tokens) {
        // The page's own "Go back" button, or its own dialog, comes first.
        Some(command @ (Action::Back | Action::Forward)) => page().unwrap_or(exact(command)),
        Some(command @ Action::Dialog { .. }) => {
            page().ok().filter(|own| is_in_dialog(&own.value, snapshot)).unwrap_or(exact(command))
        }
        Some(command) => exact(with_absolute_url(command, snapshot)),
        None => page()?,
    })
}

fn is_in_dialog(action: &Action, snapshot: &Snapshot) -> bool {
    let position = action.refs().pop().and_then(|reference| snapshot.position(reference));
    position.is_some_and(|position| snapshot.dialog_around(position).is_some())
}

fn on_page(intents: &[Intent], snapshot: &Snapshot) -> Result<Match<Action>, Abstention> {
    let layout = &Layout::new(snapshot);
    let candidates = Candidates::new(layout, |at| layout.nodes[at].is_interactive() || layout.select_of(at).is_some());
    let best = best_fit(intents, &candidates, |intent, at| action_on(intent, layout, at))?;
    let is_disabled = |at: usize| layout.nodes[at].states.disabled;
    if is_disabled(best.position) || layout.select_of(best.position).is_some_and(is_disabled) {
        return Err(Abstention::Disabled(layout.list(&[best.position])));
    }
    Ok(Match { value: best.action, is_exact: best.is_exact })
}

/// The one control that fits any of the readings best. `action_on` says what a reading would do to a control.
pub(super) fn best_fit(
    intents: &[Intent],
    candidates: &Candidates<'_>,
    action_on: impl Fn(&Intent, usize) -> Option<Action>,
) -> Result<Fit, Abstention> {
    let layout = candidates.layout;
    let places = Places::new(layout);
    let fits_among = |candidates: &Candidates<'_>, intent: &Intent| {
        let fit = |(position, names): &(usize, Vec<Name<'_>>)| {
            let action = action_on(intent, *position)?;
            let cost_of = |name: &Name<'_>| {
                let mut fit = fit::cost(intent, &name.words, *position, &places)?;
                let is_part = name.source == Source::Cell;
                fit.total += if is_part { CELL } else { 0 };
                // Only a control's own name, or the caption of what takes a value, counts in part. With no verb a row's text is not what to do.
                let takes_value = matches!(intent.verb, Verb::Fill | Verb::DropDown) && fit.is_verbatim;
                (name.source == Source::Own
                    || (name.source == Source::Caption && takes_value)
                    || (fit.is_exact && !(is_part && intent.verb == Verb::Named)))
                    .then_some(fit)
            };
            let fit =
                names.iter().filter_map(cost_of).min().filter(|fit| fit.is_exact || !layout.is_pane(*position))?;
            let reading = if intent.verb == Verb::Named { 0 } else { VERB };
            let cost = fit.total + doubt(layout.role(*position), &action) + reading;
            Some(Fit {
                position: *position,
                is_exact: fit.is_exact,
                is_verbatim: fit.is_verbatim,
                cost,
                only_rivals: fit.only_rivals,
                action,
            })
        };
        candidates.controls.iter().filter_map(fit).collect::<Vec<Fit>>()
    };
    let fits = |intent: &Intent| fits_among(candidates, intent);

    let literal = in_front(candidates, leaders(intents.iter().flat_map(fits).collect()));
    // Who names what a dialog covers has overlooked the dialog, and does not mean something like it in there.
    if !literal.iter().any(|fit| fit.is_verbatim) {
        let covered = Candidates::covered(layout);
        if let Some(fit) = intents.iter().flat_map(|intent| fits_among(&covered, intent)).find(|fit| fit.is_exact) {
            return Err(Abstention::Covered(layout.short_title(fit.position)));
        }
    }
    if !literal.is_empty() {
        return sole(layout, literal);
    }
    let counted = |intent: &Intent| {
        let (target, number) = intent.target.without_ordinal().filter(|_| !quotes_ordinal(intent, layout))?;
        let by_kind = !target.has_content_in_head();
        nth(layout, leaders(fits(&Intent { target, text: intent.text.clone(), ..*intent })), number, by_kind)
    };
    let counted: Vec<Fit> = intents.iter().filter_map(counted).collect();
    if !counted.is_empty() {
        return sole(layout, leaders(counted));
    }
    intents
        .iter()
        .find_map(|intent| row_with_words(intent, candidates, &places, &action_on))
        .unwrap_or(Err(Abstention::NoMatch))
}

/// Whether the ordinal and the word after it may be the page's own words, as in a row that says "Second reminder".
fn quotes_ordinal(intent: &Intent, layout: &Layout<'_>) -> bool {
    let is_counted = |[ordinal, next]: &&[Term; 2]| {
        matches!(ordinal.class, Class::Ordinal(_)) && matches!(next.class, Class::Content | Class::Thing)
    };
    let Some([ordinal, next]) = intent.target.terms.array_windows().find(is_counted) else { return false };
    let words = format!("{} {}", ordinal.word, next.word);
    // A sentence that gives the task has them too, but does not start with them.
    layout.nodes.iter().any(|node| node.name.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(&words)))
}

/// The row that is meant by some of its words, as in "open the Q1 roadmap email", if any has them all.
fn row_with_words(
    intent: &Intent,
    candidates: &Candidates<'_>,
    places: &Places<'_>,
    action_on: impl Fn(&Intent, usize) -> Option<Action>,
) -> Option<Result<Fit, Abstention>> {
    let terms = &intent.target.terms;
    // "Delete in the Ada row" asks for a control, though the row may have the word in its text.
    let asks_for_control = terms.iter().any(|term| !term.in_head && term.word == "row");
    if asks_for_control || matches!(intent.verb, Verb::Named | Verb::Fill | Verb::Set | Verb::DropDown | Verb::Check) {
        return None;
    }
    // So does "the Save button", but a title may have such a word too: "Button overlaps the menu".
    let has_kind = terms.iter().any(|term| matches!(term.class, Class::Kind(_)));
    let has_number = terms.iter().any(|term| term.word.contains(char::is_numeric));
    let is_definite = terms.iter().any(|term| term.word == "the");
    let is_said = |(index, term): &(usize, &Term)| match term.class {
        Class::Content | Class::Logic | Class::Ordinal(_) | Class::Kind(_) => true,
        // A row is no table, menu or form, unless it has that word. It may be "the Ada card", but not "Next page".
        Class::Part(roles) => term.in_head && !(roles.is_empty() && is_definite) && term.word != "row",
        // It is a verb in "Record payment", and says what the row is in "invoice 17".
        Class::Thing => *index == 0 && terms.get(1).is_some_and(|next| next.in_head) && !has_number,
        Class::Filler | Class::Landmark(_) => false,
    };
    let said: Vec<&str> = terms.iter().enumerate().filter(is_said).map(|(_, term)| term.word.as_str()).collect();
    let opens_with_command = said.first().is_some_and(|first| is_command(first));
    let need = match terms[..] {
        _ if has_kind || opens_with_command => Need::Phrase,
        // One word by itself may as well be a guess at a button. "The Report email" is none, and nor is a number.
        [_] if !has_number => Need::Name,
        _ => Need::Words,
    };
    let mut rows = rows_with(candidates, &said, need);
    // "Confirm in the dialog" is not the message behind it that has that word.
    let is_there = |row: usize, term: &Term| match term.class {
        Class::Landmark(roles) if !term.in_head => places.may_be_in(row, roles),
        _ => true,
    };
    rows.retain(|row| terms.iter().all(|term| is_there(*row, term)));
    if rows.is_empty() || (has_kind && said.len() < 3) || (opens_with_command && said.len() < 2) {
        return None;
    }
    Some(candidates.sole(candidates.in_front(rows)).and_then(|position| {
        let action = action_on(intent, position).ok_or(Abstention::NoMatch)?;
        Ok(Fit { position, is_exact: said.len() > 1, is_verbatim: true, cost: 0, only_rivals: false, action })
    }))
}

/// The fits that the best one does not lead by the margin. An exact name beats a near one that is no better placed.
fn leaders(mut fits: Vec<Fit>) -> Vec<Fit> {
    if let Some(exact) = fits.iter().filter(|fit| fit.is_exact).map(|fit| fit.cost).min() {
        fits.retain(|fit| fit.is_exact || fit.cost + UNLIKELY <= exact);
    }
    let best = fits.iter().map(|fit| fit.cost).min().unwrap_or_default();
    fits.retain(|fit| fit.cost < best + MARGIN);
    fits
}

/// Of equal fits, those in an open menu or a modal dialog, if any are.
fn in_front(candidates: &Candidates<'_>, mut fits: Vec<Fit>) -> Vec<Fit> {
    let real: Vec<usize> = fits.iter().filter(|fit| !fit.only_rivals).map(|fit| fit.position).collect();
    let front = candidates.in_front(real);
    let layout = candidates.layout;
    let is_layered =
        |at: &usize| layout.nodes[*at].is_popup || layout.ancestors(*at).any(|above| layout.nodes[above].modal);
    let keeps_rivals = !front.iter().any(is_layered);
    fits.retain(|fit| front.contains(&fit.position) || (fit.only_rivals && keeps_rivals));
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
        // A click on a part of a row that has no role is a click on the row.
        let are_plain = !layout.role(one).is_control() && !layout.role(other_one).is_control();
        best.action == other.action
            || selects(layout, &best, other)
            || selects(layout, other, &best)
            || is_pointer
                && (layout.lead_to_one_place(one, other_one)
                    || nested && (are_plain || layout.title(one) == layout.title(other_one)))
    };
    let mut rivals: Vec<usize> = fits.filter(|other| !is_same(other)).map(|other| other.position).collect();
    if !rivals.is_empty() {
        rivals.push(best.position);
        rivals.sort_unstable();
        rivals.dedup();
        return Err(Abstention::Ambiguous(layout.list(&rivals)));
    }
    if best.only_rivals { Err(Abstention::NoMatch) } else { Ok(best) }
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
    let is_alike = |fit: &Fit| opening(fit.position) == opening(first);
    // Nor is "the last entry in the Settings list" the last of all that is called "Settings".
    let is_placed = |fit: &Fit| !fit.is_exact || layout.title(fit.position).is_empty();
    let is_series = series.len() > 1 && series.iter().all(|fit| if by_kind { is_placed(fit) } else { is_alike(fit) });
    // Whether the box that selects all rows is the first, or comes before it, is anyone's guess.
    let is_header = |above: usize| layout.subtree(above).take(20).any(|at| layout.role(at) == Role::ColumnHeader);
    let starts_in_header =
        layout.ancestors(first).find(|above| layout.role(*above) == Role::Row).is_some_and(is_header);
    let is_miscounted = layout.ancestors(first).any(|above| {
        let [before, after] = layout.nodes[above].undrawn_rows;
        before || (after && number == 0)
    });
    if !is_series || is_miscounted || (number > 0 && starts_in_header) {
        return None;
    }
    let index = number.checked_sub(1).unwrap_or(series.len() - 1);
    series.into_iter().nth(index)
}

/// People seldom mean to click a field, or the wrapper or label of a real control.
fn doubt(role: Role, action: &Action) -> u32 {
    let is_unlikely = role.is_field() || !role.is_control();
    if is_unlikely && !matches!(action, Action::Fill { .. } | Action::Select { .. }) { UNLIKELY } else { 0 }
}
