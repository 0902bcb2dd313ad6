//! Finds the element that a target in words names, such as "Save" or "Cancel in the Blackwell row".

use pelorus_aria::{Layout, Ref, Role, Snapshot};
use pelorus_core::{Action, Code, Failure, Match, Use};

use super::{
    abstention::Abstention,
    candidates::Candidates,
    choice::best_fit,
    grammar::Intent,
    part::{opening_text, part_of_page},
    phrase::Phrase,
    tokens::{Token, tokenize, written},
    vocabulary::Verb,
};

/// A longer target is prose.
const MOST_WORDS: usize = 60;

/// The position of the one node that `target` names. It is a [`WordMatcher`](pelorus_core::WordMatcher).
pub fn locate(target: &str, purpose: Use, snapshot: &Snapshot) -> Result<Match<usize>, Failure> {
    let layout = &Layout::new(snapshot);
    let whole = find(target, purpose, snapshot, layout);
    // A row that happens to have all the words of a list of names is none of them.
    let is_one_name = whole.as_ref().is_ok_and(|found| found.is_exact && layout.title(found.value).contains('|'));
    let names = if is_one_name { Vec::new() } else { alternatives(target) };
    let found = names.iter().map(|name| find(name, purpose, snapshot, layout)).min_by_key(|found| match found {
        // A later name must not settle what an earlier one left open.
        Ok(Match { is_exact: true, .. }) | Err(Abstention::Ambiguous(_)) => 0,
        Ok(_) | Err(Abstention::Disabled(_)) => 1,
        Err(Abstention::Covered(_)) => 2,
        Err(Abstention::NoMatch) => 3,
    });
    found.unwrap_or(whole).map_err(|abstention| abstention.into_failure(target, layout))
}

/// The row that `target` names, if the control that it asks for is not there. Many show only under the pointer.
pub fn row_to_hover(target: &str, purpose: Use, snapshot: &Snapshot) -> Option<Ref> {
    let (_, place) = target.split_once(" in ")?;
    locate(target, purpose, snapshot).err().filter(|failure| failure.code == Code::NoMatch)?;
    let layout = &Layout::new(snapshot);
    let position = match place.parse() {
        Ok(reference) => snapshot.position(reference)?,
        Err(_) => find(place, Use::Press, snapshot, layout).ok()?.value,
    };
    let is_row = |at: usize| layout.is_item(at) || layout.nodes[at].clickable && !layout.role(at).is_dialog();
    snapshot.nodes[position].reference.filter(|_| layout.ancestors(position).chain([position]).any(is_row))
}

/// The targets that "Edit|Change in the Ada row" stands for.
fn alternatives(target: &str) -> Vec<String> {
    let (first, place) = target.split_at(target.find(" in ").unwrap_or(target.len()));
    // In "Edit in main|Edit" and "Edit in the Ada row|Ada" each stands alone, but not in "Edit in the Ada|Bob row".
    let is_each_whole = target.split('|').all(|name| name.contains(" in ") || name == first)
        || place.split_once(" row|").is_some_and(|(_, rest)| !rest.ends_with(" row"));
    let (names, place) = if is_each_whole { (target, "") } else { (first, place) };
    pelorus_aria::alternatives(names).into_iter().flatten().map(|name| format!("{name}{place}")).collect()
}

fn find(target: &str, purpose: Use, snapshot: &Snapshot, layout: &Layout<'_>) -> Result<Match<usize>, Abstention> {
    let tokens = tokenize(target);
    if tokens.len() > MOST_WORDS {
        return Err(Abstention::NoMatch);
    }
    // In "Delete in e51", the place is a ref.
    let (tokens, within) = match &tokens[..] {
        [name @ .., joint, place]
            if joint.is(&["in", "of"])
                && !name.is_empty()
                && let Ok(place) = place.keyword.parse() =>
        {
            (name, layout.subtree(row_of(place, snapshot, layout)?))
        }
        all => (all, 0..layout.nodes.len()),
    };
    let name = match tokens {
        [Token { quoted: Some(name), .. }] => (*name).to_owned(),
        _ => written(tokens),
    };
    if matches!(purpose, Use::Read | Use::Move)
        && let Some(part) = part_of_page(&name, purpose, layout)
    {
        return part.map(|value| Match { value, is_exact: true });
    }
    let candidates = Candidates::new(layout, |at| within.contains(&at) && suits(purpose, layout, at));
    if let Some(found) = candidates.named_exactly(&name, purpose) {
        return found.map(|value| Match { value, is_exact: true });
    }
    if let Some(value) = (purpose == Use::Read).then(|| opening_text(&name, layout)).flatten() {
        return Ok(Match { value, is_exact: layout.nodes[value].is_text() });
    }
    let verb = match purpose {
        Use::Check => Verb::Check,
        Use::Fill => Verb::Fill,
        Use::Select => Verb::DropDown,
        Use::Press | Use::Move | Use::Read => Verb::Click,
    };
    let intent = Intent { verb, target: Phrase::new(tokens, &[]), text: String::new(), is_guess: false };
    let stand_in = |_: &Intent, at: usize| {
        let node = &layout.nodes[at];
        let r#ref = node.reference?;
        let is_list =
            matches!(node.role, Role::Combobox | Role::Listbox) || node.states.expanded.is_some() || node.opens_list();
        Some(match purpose {
            // What shows no sign of being a drop-down is tried as one only by its exact name.
            Use::Select if !is_list && !layout.looks_like_drop_down(at) => return None,
            Use::Check => Action::Check { r#ref },
            Use::Fill => Action::Fill { r#ref, text: String::new() },
            Use::Select => Action::Select { r#ref, options: Vec::new() },
            Use::Press | Use::Move | Use::Read => Action::click(r#ref),
        })
    };
    match best_fit(&[intent], &candidates, stand_in) {
        // Any words that name a row name its box.
        Err(Abstention::NoMatch) if purpose == Use::Check => {
            let row = find(target, Use::Press, snapshot, layout).map_err(|_| Abstention::NoMatch)?;
            Ok(Match { value: layout.box_of_row(row.value).ok_or(Abstention::NoMatch)?, ..row })
        }
        Err(Abstention::Ambiguous(_)) if let Some(value) = candidates.listed_as(&name) => {
            Ok(Match { value, is_exact: true })
        }
        fit => fit.map(|fit| Match { value: fit.position, is_exact: fit.is_exact }),
    }
}

/// The row that a ref names or stands in.
fn row_of(reference: Ref, snapshot: &Snapshot, layout: &Layout<'_>) -> Result<usize, Abstention> {
    let position = snapshot.position(reference).ok_or(Abstention::NoMatch)?;
    let holds_controls = layout.descendants(position).any(|at| layout.nodes[at].is_interactive());
    let row = layout.ancestors(position).find(|above| layout.is_item(*above));
    Ok(if holds_controls { position } else { row.unwrap_or(position) })
}

fn suits(purpose: Use, layout: &Layout<'_>, position: usize) -> bool {
    let node = &layout.nodes[position];
    let is_pressable = node.role.is_control() || node.clickable || node.role == Role::GridCell;
    node.is_interactive()
        && match purpose {
            Use::Press => is_pressable,
            Use::Check => node.states.checked.or(node.states.pressed).is_some() || node.guessed_toggle().is_some(),
            Use::Fill => node.role.is_field() && !node.is_native_select(),
            Use::Select => {
                let is_other = node.role.is_checkable() || matches!(node.role, Role::Option | Role::Tab | Role::Slider);
                let is_in_navigation = || layout.ancestors(position).any(|it| layout.role(it) == Role::Navigation);
                let leads_away = node.leads_away()
                    || (node.role == Role::Generic && !layout.looks_like_drop_down(position) && is_in_navigation());
                is_pressable && !is_other && !leads_away
            }
            Use::Move | Use::Read => node.role != Role::Root,
        }
}

/// Whether some text on the page is just `name`, and no such text is a part of a control or the caption of one.
fn is_plain_text(name: &str, layout: &Layout<'_>) -> bool {
    let says_it = |at: &usize| {
        let node = &layout.nodes[*at];
        !node.is_covered && node.name.split(" | ").any(|cell| cell.eq_ignore_ascii_case(name))
    };
    let takes_input = |at: usize| layout.nodes.get(at).is_some_and(|it| it.is_interactive() && it.role != Role::Root);
    let is_plain = |at: usize| !layout.ancestors(at).chain([at, at + 1]).any(takes_input);
    let mut texts = (0..layout.nodes.len()).filter(says_it).peekable();
    texts.peek().is_some() && texts.all(is_plain)
}

impl Abstention {
    /// The failure for a caller who said `text`. It names what comes closest, which saves a look at the page.
    pub(crate) fn into_failure(self, text: &str, layout: &Layout<'_>) -> Failure {
        match self {
            Self::Ambiguous(list) => {
                Failure::new(Code::Ambiguous, format!("{text:?} could mean {list}; give its ref, row or section"))
            }
            Self::Disabled(_) => Failure::new(Code::Disabled, self),
            // The dialog may be about to close, so this is worth another look.
            Self::Covered(_) => Failure::new(Code::NoMatch, self),
            Self::NoMatch => {
                let candidates =
                    Candidates::new(layout, |at| layout.nodes[at].is_interactive() && layout.role(at) != Role::Root);
                let closest = candidates.closest(text);
                let is_blocked = layout.nodes.iter().any(|node| node.modal);
                let place = if is_blocked { "in the open dialog" } else { "on the page" };
                let is_way_out = |at: &usize| {
                    layout.role(*at) == Role::Button
                        && !layout.nodes[*at].is_covered
                        && layout.nodes[*at].is_interactive()
                };
                let buttons: Vec<usize> = (0..layout.nodes.len()).filter(|at| is_blocked && is_way_out(at)).collect();
                let hint = match (&closest[..], &buttons[..]) {
                    _ if layout.nodes.len() < 2 => "; the page is empty".to_owned(),
                    _ if is_plain_text(text, layout) => "; there it is plain text, and no control".to_owned(),
                    ([], []) => String::new(),
                    ([], buttons) => format!("; it has {}", layout.list_names(buttons)),
                    (closest, _) => format!("; the closest: {}", layout.list(closest)),
                };
                Failure::new(Code::NoMatch, format!("nothing {place} suits {text:?}{hint}"))
            }
        }
    }
}
