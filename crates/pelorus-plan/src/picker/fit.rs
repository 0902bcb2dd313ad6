//! How well a reading of an instruction describes one control, as a cost: 0 is its exact name.

use pelorus_aria::{Node, Role};

use super::{
    grammar::Intent,
    name::{InName, OTHER_FORM},
    phrase::Term,
    place::{Naming, Places},
    vocabulary::{Class, PRESSABLE, VALUE_NOUNS, Verb},
};

/// The lead that the best fit needs over the next. Any one cost of at least this much decides by itself.
pub(super) const MARGIN: u32 = 35;

const NEAR_KIND: u32 = 40;
const HEAD_OUTSIDE_NAME: u32 = 100;
const NO_NAME: u32 = 150;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    pub total: u32,
    /// The control is never picked, but still makes the instruction ambiguous: "filters" could be
    /// "Clear filters" as well as "Apply filters".
    pub only_rivals: bool,
    /// The phrase has the whole name in its very words, or needs no name.
    pub is_exact: bool,
    /// The words that the name explains are in it as they were said, in no other form.
    pub is_verbatim: bool,
}

/// `None` if some word of the intent is explained neither by `name` nor by where the control is.
pub(super) fn cost(intent: &Intent, name: &[String], position: usize, places: &Places<'_>) -> Option<Cost> {
    let (terms, role) = (&intent.target.terms, places.layout.role(position));
    let in_name = InName::new(terms, name, role)?;
    let is_named = is_named(intent, &in_name);
    let needs_whole_name = intent.is_guess
        || intent.verb == Verb::Go
        || matches!(intent.verb, Verb::Opt | Verb::Sort) && role == Role::Option;
    if !(is_named || goes_by_place(intent, role, name)) || needs_whole_name && !in_name.is_whole {
        return None;
    }
    if is_named && in_name.is_whole && is_only_the_place(intent, &in_name, &places.layout.nodes[position]) {
        return None;
    }

    let mut total = if is_named { in_name.cost } else { NO_NAME };
    let is_verbatim = in_name.terms.iter().flatten().all(|cost| *cost == 0);
    let mut unexplained: Vec<&Term> = Vec::new();
    for (term, found) in terms.iter().zip(&in_name.terms) {
        match (found, term.class) {
            (Some(found), _) if is_named => total += found,
            (None, Class::Kind(roles)) if term.in_head => total += kind_cost(roles, role)?,
            (Some(_), _) | (None, Class::Filler | Class::Kind(_)) => {}
            (None, _) => unexplained.push(term),
        }
    }
    if !unexplained.is_empty() {
        let naming = match (is_named, in_name.is_whole) {
            (false, _) if role.is_checkable() => Naming::ByRow,
            (true, false) => Naming::InPart,
            _ => Naming::Enough,
        };
        let by_place = places.cost(&unexplained, terms, position, naming);
        let is_in_head = |term: &&Term| term.in_head && term.class == Class::Content;
        let borrowed = if unexplained.iter().any(is_in_head) { HEAD_OUTSIDE_NAME } else { 0 };
        // Half a name and half a heading make a name that nothing on the page has.
        let has_own_name = in_name.is_whole && !in_name.terms.contains(&Some(OTHER_FORM));
        let may_borrow = borrowed == 0 || !is_named || has_own_name || role.is_checkable() && asks_for_input(intent);
        // "The return date" is the field "Return".
        let is_value_noun = matches!(unexplained[..], [noun] if VALUE_NOUNS.contains(&noun.word.as_str()));
        let as_value = (is_value_noun && in_name.is_whole && role.is_field()).then_some(OTHER_FORM);
        total += if may_borrow { by_place.or(as_value) } else { as_value }? + borrowed;
    }
    let is_exact = if is_named { in_name.is_whole && is_verbatim } else { name.is_empty() };
    Some(Cost { total, only_rivals: in_name.says_more, is_exact, is_verbatim })
}

/// Whether the name has what the phrase is about, and not just a word of where that is.
fn is_named(intent: &Intent, in_name: &InName) -> bool {
    let found = || intent.target.terms.iter().zip(&in_name.terms).map(|(term, cost)| (term, cost.is_some()));
    if !intent.target.has_content_in_head() {
        let has_content = intent.verb != Verb::Named && found().any(|(term, found)| found && term.is_content());
        return in_name.is_whole || has_content;
    }
    let mut head = found().filter(|(term, _)| term.in_head && term.is_content());
    // With no verb, the first word is the verb: "delete Ada" is not the link "Ada" beside a heading "Delete".
    if intent.verb == Verb::Named { head.next().is_some_and(|(_, found)| found) } else { head.any(|(_, found)| found) }
}

/// Whether the phrase has the control's name only to say where something else is, as "the icon next to Ada" has
/// that of the link "Ada". A field or a box, though, is next to its own label.
fn is_only_the_place(intent: &Intent, in_name: &InName, node: &Node) -> bool {
    let terms = &intent.target.terms;
    let Some(start) = terms.iter().zip(&in_name.terms).position(|(term, cost)| term.is_content() && cost.is_some())
    else {
        return false;
    };
    let is_apart = |term: &Term| {
        matches!(term.word.as_str(), "beside" | "near" | "under")
            || term.in_head && term.word == "menu" && node.states.expanded.is_none()
    };
    matches!(node.role, Role::Link | Role::Button | Role::Tab)
        && !terms[start].in_head
        && terms[..start].iter().any(is_apart)
}

/// Whether the control can be meant by its sort and place alone. "Tick Ada" may mean the box in her
/// row, but "click Ada" never means her Delete button.
fn goes_by_place(intent: &Intent, role: Role, name: &[String]) -> bool {
    let implies_kind = matches!(intent.verb, Verb::Check | Verb::Uncheck | Verb::Fill | Verb::Set)
        || intent.selects_row() && role.is_checkable();
    match intent.verb {
        Verb::Named => false,
        _ if intent.target.has_content_in_head() => {
            role.is_checkable() && (implies_kind || intent.target.has_kind())
                || role.is_field() && name.is_empty() && asks_for_input(intent)
        }
        _ => intent.target.has_kind() || implies_kind && intent.target.terms.iter().any(Term::is_content),
    }
}

/// Whether the instruction shows that it is after a box or a field. A plain click is more likely after a button that is absent.
fn asks_for_input(intent: &Intent) -> bool {
    match intent.verb {
        Verb::Named => false,
        Verb::Click | Verb::Open => intent.target.has_kind(),
        _ => true,
    }
}

/// People call a link a button if it looks like one.
fn kind_cost(roles: &[Role], role: Role) -> Option<u32> {
    if roles.contains(&role) {
        return Some(0);
    }
    let is_near = if roles.contains(&Role::Combobox) {
        roles.contains(&Role::Button) && matches!(role, Role::Generic | Role::Menu)
    } else {
        PRESSABLE.contains(&role) && roles.iter().any(|role| PRESSABLE.contains(role))
    };
    is_near.then_some(NEAR_KIND)
}
