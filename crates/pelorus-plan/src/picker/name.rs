//! What a control's name explains of a phrase.

use pelorus_aria::Role;

use super::{
    phrase::Term,
    vocabulary::{Class, WEIGHTY, are_synonyms, is_command},
};
use crate::page::words;

pub(super) const OTHER_FORM: u32 = 10;
const TAIL_IN_NAME: u32 = 25;
const SCATTERED: u32 = 35;
const REORDERED: u32 = 40;
const SYNONYM: u32 = 50;
const PARTIAL: u32 = 80;

pub(super) struct InName {
    /// For each term, what it costs to find it in the name.
    pub terms: Vec<Option<u32>>,
    /// The phrase has every word of the name.
    pub is_whole: bool,
    /// The name has a word that the phrase lacks, and that changes what the control does.
    pub says_more: bool,
    pub cost: u32,
}

impl InName {
    /// `None` if the two share words only by chance.
    pub fn new(terms: &[Term], name: &[String], role: Role) -> Option<Self> {
        let name = respell(name, terms);
        let cost_in = |term: &Term| name.iter().filter_map(|word| likeness(&term.word, word)).min();
        let mut found = Self { terms: terms.iter().map(cost_in).collect(), is_whole: false, says_more: false, cost: 0 };
        if found.terms.iter().all(Option::is_none) {
            return Some(found);
        }
        let is_name = |run: &[Term]| run.iter().zip(&name).all(|(term, word)| likeness(&term.word, word).is_some());
        let start = terms.windows(name.len()).position(is_name);
        for (index, (term, cost)) in terms.iter().zip(&mut found.terms).enumerate() {
            match start {
                // The name is used up: in "Date for Date joined", the second one says where.
                Some(start) => {
                    *cost = cost.filter(|cost| {
                        *cost == SYNONYM && term.in_head || (start..start + name.len()).contains(&index)
                    });
                }
                // A synonym stands only for what is meant: "Save as new" is not "Save and add another".
                None if !term.in_head && term.is_content() => {
                    *cost = cost.filter(|cost| *cost != SYNONYM).map(|cost| cost + TAIL_IN_NAME);
                }
                None => {}
            }
        }
        if start.is_some() {
            return Some(Self { is_whole: true, ..found });
        }

        // In "the Delete button", the last word says what it is, even if some long name has it too.
        let is_kind = |term: &Term| matches!(term.class, Class::Kind(_)) && !role.is_field() && name.len() > 3;
        terms.iter().zip(&mut found.terms).filter(|(term, _)| is_kind(term)).for_each(|(_, cost)| *cost = None);
        let place_of =
            |word: &str| terms.iter().position(|term| !is_kind(term) && likeness(&term.word, word).is_some());
        let mut content = name.iter().copied().filter(|word| !words::is_filler(word));
        let (said, unsaid): (Vec<&str>, Vec<&str>) = content.clone().partition(|word| place_of(word).is_some());
        if said.is_empty() {
            return Some(found);
        }
        let is_whole = unsaid.is_empty();
        // "Low to high" is not "high to low".
        let is_reversed = name.contains(&"to") && !said.iter().map(|word| place_of(word)).is_sorted();
        let is_pressed = !role.is_field() && !role.is_checkable();
        let places: Vec<usize> =
            content.clone().enumerate().filter(|(_, word)| place_of(word).is_some()).map(|(at, _)| at).collect();
        let gap = places.windows(2).map(|pair| pair[1] - pair[0] - 1).max().unwrap_or(0);
        // Words that stand together tell more than a lone word or scattered ones do.
        let most_unsaid = match role {
            _ if is_pressed => said.len() * if said.len() > 1 && gap == 0 { 6 } else { 3 },
            // The field "Search invoices, quotes and contacts" is not "Contact".
            _ if role.is_field() && unsaid.first() == Some(&"search") => 2,
            // Nor is "New" the choice "New mail alerts on".
            _ if role.is_checkable() && matches!(terms, [only] if is_command(&only.word)) => 1,
            _ => usize::MAX,
        };
        let is_slight = unsaid.len() > most_unsaid;
        // "Add list" asks for a command, and not for the title "Add CSV export for lists" or "List of things to add".
        let is_command_first = terms.first().is_some_and(|first| is_command(&first.word));
        let comes_late = role != Role::Button && content.position(|word| place_of(word) == Some(0)) > Some(1);
        let is_title = is_pressed && !is_whole && is_command_first && (gap > 1 || comes_late);
        // "Invoice" is not "New invoice". A longer name is a title, whatever it starts with.
        let lacks_verb = is_pressed
            && name.len() <= 4
            && name.first().is_some_and(|first| is_command(first) && unsaid.contains(first));
        let says_more = lacks_verb || (!role.is_field() && unsaid.iter().any(|word| WEIGHTY.contains(word)));
        let cost = if is_whole { REORDERED } else { PARTIAL + if gap > 0 { SCATTERED } else { 0 } };
        (!(is_reversed && is_whole || is_slight || is_title)).then_some(Self { is_whole, says_more, cost, ..found })
    }
}

/// `words`, joined or split the way that the terms spell them: "E-mail" as "email", "Username" as "user name".
pub(super) fn respell<'a>(words: &'a [String], terms: &'a [Term]) -> Vec<&'a str> {
    let joins = |whole: &str, first: &str, second: &str| whole.strip_prefix(first) == Some(second);
    let mut spelled: Vec<&str> = Vec::with_capacity(words.len());
    for word in words {
        let is_text = !word.starts_with(char::is_numeric);
        let joined = spelled.last().and_then(|last| terms.iter().find(|term| is_text && joins(&term.word, last, word)));
        match (spelled.last_mut(), joined) {
            (Some(last), Some(term)) => *last = &term.word,
            _ => match terms.windows(2).find(|pair| is_text && joins(word, &pair[0].word, &pair[1].word)) {
                Some(pair) => spelled.extend(pair.iter().map(|term| term.word.as_str())),
                None => spelled.push(word),
            },
        }
    }
    spelled
}

/// What it costs to take one word for the other.
pub(super) fn likeness(one: &str, other: &str) -> Option<u32> {
    if one == other {
        Some(0)
    } else if one.as_bytes().first() == other.as_bytes().first() && words::stem(one) == words::stem(other) {
        // "Update" does something, and "Updates" or "Saved" is a place.
        (!is_command(one) && !is_command(other)).then_some(OTHER_FORM)
    } else {
        are_synonyms(one, other).then_some(SYNONYM)
    }
}
