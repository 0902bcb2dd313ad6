//! How well a phrase describes one element, as a cost: 0 is its exact name, and `None` is no fit.

use std::collections::HashSet;

use pelorus_aria::role;

use super::{
    grammar::Intent,
    phrase::Term,
    vocabulary::{Class, PRESSABLE, Verb, WEIGHTY, are_synonyms, words_of},
};
use crate::page::{Layout, words};

/// The lead that the best fit needs over the next. Any cost below that is at least this decides by itself.
pub(super) const MARGIN: u32 = 35;

const OTHER_FORM: u32 = 10;
const SYNONYM: u32 = 50;
const REORDERED: u32 = 40;
const PARTIAL_NAME: u32 = 80;
const TAIL_IN_NAME: u32 = 25;
const HEAD_IN_SURROUNDINGS: u32 = 100;
const NO_NAME: u32 = 150;
const NEAR_KIND: u32 = 40;
const UNCONFIRMED_PART: u32 = 40;
const NEAREST_SECTION: u32 = 20;
const OUTER_SECTION: u32 = 60;
const PARTIAL_CUE: u32 = 40;
const PROSE_CUE: u32 = 60;

/// A text of more words than this is prose, which has any word by chance.
const LONGEST_LABEL: usize = 16;

/// A control, with its name in words.
pub(super) struct Candidate {
    pub position: usize,
    name: Vec<String>,
}

impl Candidate {
    pub fn new(layout: &Layout<'_>, position: usize) -> Self {
        let title = layout.title(position);
        let mut name = words_of(title);
        if name.is_empty() && !title.is_empty() {
            name.push(title.trim().to_owned());
        }
        Self { position, name }
    }
}

/// The page, for judging fits.
pub(super) struct Judge<'a> {
    pub layout: &'a Layout<'a>,
    /// The roles that occur in it.
    pub roles: HashSet<&'a str>,
}

/// What a control's name explains of a phrase.
struct InName {
    /// For each term, what it costs to find it in the name.
    terms: Vec<Option<u32>>,
    is_whole: bool,
    cost: u32,
}

impl Judge<'_> {
    pub fn cost(&self, intent: &Intent, candidate: &Candidate) -> Option<u32> {
        let (terms, position) = (&intent.target.terms, candidate.position);
        let role = self.layout.role(position);
        let in_name = in_name(terms, &candidate.name, role)?;
        let found = || terms.iter().zip(&in_name.terms);
        let has_head = intent.target.has_content_in_head();
        let is_named = found().any(|(term, cost)| {
            let counts =
                if has_head { term.in_head && term.is_content() } else { term.is_content() || in_name.is_whole };
            cost.is_some() && counts
        });
        let first_is_named = found().find(|(term, _)| term.is_content()).is_none_or(|(_, cost)| cost.is_some());
        let has_kind = terms.iter().any(|term| term.in_head && matches!(term.class, Class::Kind(_)));
        let implies_kind = matches!(intent.verb, Verb::Check | Verb::Uncheck | Verb::Fill);
        // "Tick Ada" may mean the box in her row, but "click Ada" never means her Delete button.
        let goes_by_place = if has_head {
            role::is_checkable(role) && (implies_kind || has_kind) || role::is_field(role) && candidate.name.is_empty()
        } else {
            has_kind || implies_kind && terms.iter().any(Term::is_content)
        };
        if !(is_named || goes_by_place)
            || intent.verb == Verb::Named && !(is_named && first_is_named && (has_head || in_name.is_whole))
            || (intent.is_guess || intent.verb == Verb::Opt) && !in_name.is_whole
        {
            return None;
        }

        let mut cost = if is_named { in_name.cost } else { NO_NAME };
        let mut unexplained = Vec::new();
        for (term, found) in found() {
            match (found, term.class) {
                (Some(found), _) if is_named => cost += found,
                (None, Class::Logic | Class::Ordinal(_)) => return None,
                (None, Class::Kind(roles)) if term.in_head => cost += kind_cost(roles, role)?,
                (Some(_), _) | (None, Class::Filler | Class::Kind(_)) => {}
                (None, _) => unexplained.push(term),
            }
        }
        if !unexplained.is_empty() {
            let borrows = unexplained.iter().any(|term| term.in_head && term.class == Class::Content);
            if borrows && is_named && !in_name.is_whole {
                return None;
            }
            let only_row = has_head && !is_named && role::is_checkable(role);
            cost += self.surroundings_cost(&unexplained, terms, position, only_row)?;
            cost += if borrows { HEAD_IN_SURROUNDINGS } else { 0 };
        }
        Some(cost)
    }

    /// What it costs to explain `unexplained` by the element's row, sections and landmarks.
    fn surroundings_cost(&self, unexplained: &[&Term], all: &[Term], position: usize, only_row: bool) -> Option<u32> {
        let cues = self.cues(position, all);
        let in_cues = |term: &Term| {
            let holders = cues.iter().filter(|cue| cue.words.iter().any(|word| likeness(&term.word, word).is_some()));
            let allowed = holders.filter(|cue| cue.is_row || !(only_row && term.in_head));
            allowed.map(|cue| cue.cost).min()
        };
        let within =
            |roles: &[&str]| self.layout.ancestors(position).any(|above| roles.contains(&self.layout.role(above)));
        let says_which = unexplained.iter().any(|term| term.class == Class::Content);
        let (mut worst, mut parts) = (0, 0);
        for term in unexplained {
            match term.class {
                Class::Thing if says_which => {}
                Class::Landmark(roles) | Class::Part(roles) if within(roles) => {}
                Class::Landmark(roles) => {
                    let is_unmarked = !roles.iter().any(|role| self.roles.contains(role));
                    parts += in_cues(term).or(is_unmarked.then_some(UNCONFIRMED_PART))?;
                }
                Class::Part([]) => parts += OTHER_FORM,
                Class::Part(_) => parts += UNCONFIRMED_PART,
                _ => worst = worst.max(in_cues(term)?),
            }
        }
        Some(worst + parts)
    }

    fn cues(&self, position: usize, terms: &[Term]) -> Vec<Cue> {
        let layout = self.layout;
        // An option stands wherever its drop-down does.
        let select = layout.select_of(position);
        let anchor = select.unwrap_or(position);
        let by_distance = |(index, at): (usize, usize)| (at, if index == 0 { NEAREST_SECTION } else { OUTER_SECTION });
        let label = layout.text_before(anchor).filter(|_| role::is_field(layout.role(anchor)));
        let near = select.into_iter().chain(label).chain(layout.row(anchor)).map(|at| (at, 0));
        let sections = layout.sections(anchor).into_iter().enumerate().map(by_distance);
        let captions = layout.captions(anchor).into_iter().enumerate().map(by_distance);
        let placeholder = layout.nodes[position].placeholder.as_deref().map(|text| (text, 0));
        let texts = near.chain(sections).chain(captions).map(|(at, cost)| (layout.title(at), cost)).chain(placeholder);
        // A live page has the cells of a row as one text.
        let cells = texts.flat_map(|(text, cost)| text.split(" | ").map(move |cell| (cell, cost)));
        cells.map(|(text, cost)| Cue::new(text, cost, terms)).collect()
    }
}

/// A text near an element.
struct Cue {
    words: Vec<String>,
    cost: u32,
    is_row: bool,
}

impl Cue {
    fn new(text: &str, distance: u32, terms: &[Term]) -> Self {
        let words = respell(&words_of(text), terms);
        let is_said =
            |word: &String| words::is_filler(word) || terms.iter().any(|term| likeness(&term.word, word).is_some());
        let cost = match () {
            () if words.len() > LONGEST_LABEL => PARTIAL_CUE + PROSE_CUE,
            () if words.iter().all(is_said) => 0,
            () => PARTIAL_CUE,
        };
        Self { words, cost: distance + cost, is_row: distance == 0 }
    }
}

/// `None` if the name says something that the phrase can't have meant.
fn in_name(terms: &[Term], name: &[String], role: &str) -> Option<InName> {
    let name = respell(name, terms);
    let cost_in = |term: &Term| name.iter().filter_map(|word| likeness(&term.word, word)).min();
    let mut costs: Vec<Option<u32>> = terms.iter().map(cost_in).collect();
    if costs.iter().all(Option::is_none) {
        return Some(InName { terms: costs, is_whole: false, cost: 0 });
    }
    let is_name = |run: &[Term]| run.iter().zip(&name).all(|(term, word)| likeness(&term.word, word).is_some());
    let start = terms.windows(name.len()).position(is_name);
    for (index, (term, cost)) in terms.iter().zip(&mut costs).enumerate() {
        match start {
            Some(start) if (start..start + name.len()).contains(&index) => {}
            // The name is used up: in "Date for Date joined", the second one says where.
            Some(_) => *cost = None,
            None if term.in_head || !term.is_content() => {}
            None => *cost = cost.map(|cost| cost + TAIL_IN_NAME),
        }
    }
    if start.is_some() {
        return Some(InName { terms: costs, is_whole: true, cost: 0 });
    }

    let place_of = |word: &String| terms.iter().position(|term| likeness(&term.word, word).is_some());
    let content = name.iter().filter(|word| !words::is_filler(word));
    let (said, unsaid): (Vec<&String>, Vec<&String>) = content.partition(|word| place_of(word).is_some());
    // "Low to high" is not "high to low".
    let is_reversed = name.iter().any(|word| word == "to") && !said.iter().map(|word| place_of(word)).is_sorted();
    let is_pressed = !role::is_field(role) && !role::is_checkable(role);
    let is_weighty = !role::is_field(role) && unsaid.iter().any(|word| WEIGHTY.contains(&word.as_str()));
    let is_slight = is_pressed && unsaid.len() > if said.len() > 1 { 6 * said.len() } else { 3 };
    let is_whole = unsaid.is_empty() && !said.is_empty();
    if is_reversed && is_whole || !said.is_empty() && (is_weighty || is_slight) {
        return None;
    }
    Some(InName { terms: costs, is_whole, cost: if is_whole { REORDERED } else { PARTIAL_NAME } })
}

/// `words`, joined or split the way that the terms spell them: "E-mail" as "email", "Checkout" as "check out".
fn respell(words: &[String], terms: &[Term]) -> Vec<String> {
    let joins = |whole: &str, first: &str, second: &str| whole.strip_prefix(first) == Some(second);
    let mut spelled: Vec<String> = Vec::with_capacity(words.len());
    for word in words {
        let is_text = !word.starts_with(char::is_numeric);
        match spelled.last_mut() {
            Some(last) if is_text && terms.iter().any(|term| joins(&term.word, last, word)) => last.push_str(word),
            _ => match terms.windows(2).find(|pair| is_text && joins(word, &pair[0].word, &pair[1].word)) {
                Some(pair) => spelled.extend(pair.iter().map(|term| term.word.clone())),
                None => spelled.push(word.clone()),
            },
        }
    }
    spelled
}

fn likeness(one: &str, other: &str) -> Option<u32> {
    match () {
        () if one == other => Some(0),
        () if one.as_bytes().first() == other.as_bytes().first() && words::stem(one) == words::stem(other) => {
            Some(OTHER_FORM)
        }
        () => are_synonyms(one, other).then_some(SYNONYM),
    }
}

/// People call a link a button if it looks like one.
fn kind_cost(roles: &[&str], role: &str) -> Option<u32> {
    if roles.contains(&role) {
        return Some(0);
    }
    (PRESSABLE.contains(&role) && roles.iter().any(|role| PRESSABLE.contains(role))).then_some(NEAR_KIND)
}
