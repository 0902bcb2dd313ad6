//! The words that describe a target: a head that says what it is, and a tail that says where.

use pelorus_aria::Role;

use super::{
    tokens::Token,
    vocabulary::{Class, class_of, join_particles},
};
use crate::page::words;

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub word: String,
    pub class: Class,
    /// Whether it comes before the first preposition.
    pub in_head: bool,
    quoted: bool,
}

impl Term {
    pub fn is_content(&self) -> bool {
        matches!(self.class, Class::Content | Class::Logic | Class::Thing | Class::Ordinal(_))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub terms: Vec<Term>,
}

impl Phrase {
    /// `place` is all tail, as in the opening of "In the Ada row, click Edit".
    pub fn new(target: &[Token<'_>], place: &[Token<'_>]) -> Self {
        let mut terms = terms_of(target);
        // "next to" is a preposition, but "Next" is a name.
        for index in 1..terms.len() {
            if terms[index].word == "next" && terms.get(index + 1).is_some_and(|term| term.word == "to") {
                "beside".clone_into(&mut terms[index].word);
                terms[index].class = Class::Filler;
            }
        }
        let is_join = |term: &Term| !term.quoted && (words::is_preposition(&term.word) || term.word == "about");
        // With nothing after it, it is part of a name, as in "Zoom in".
        if let Some(last) = terms.last_mut().filter(|last| is_join(last)) {
            last.class = Class::Logic;
        }
        let opening = terms.iter().position(|term| term.class != Class::Filler).unwrap_or(terms.len());
        let tail = terms.iter().skip(opening).position(|term| is_join(term) && term.class == Class::Filler);
        let head = tail.map_or(terms.len(), |tail| opening + tail);
        terms.iter_mut().take(head).for_each(|term| term.in_head = true);

        // "The story about whales" is a link with "whales" in it.
        if head > 0 && terms.get(head).is_some_and(|term| term.word == "about") && terms[head - 1].class == Class::Thing
        {
            terms[head - 1].class = Class::Kind(&[Role::Link]);
        }

        read_opening_as_verb(&mut terms[opening..head]);

        let place = terms_of(place);
        let is_next_to = place.first().is_some_and(|first| first.word == "next");
        terms.extend(place.into_iter().skip(usize::from(is_next_to)));
        Self { terms }
    }

    /// The phrase without the ordinal in "the second Edit link", and that ordinal.
    pub fn without_ordinal(&self) -> Option<(Self, usize)> {
        let (index, number) = self.terms.iter().enumerate().find_map(|(index, term)| match term.class {
            Class::Ordinal(number) => Some((index, number)),
            _ => None,
        })?;
        let mut terms = self.terms.clone();
        terms.remove(index);
        Some((Self { terms }, number))
    }

    /// Whether the head says what sort of control is meant.
    pub fn has_kind(&self) -> bool {
        self.terms.iter().any(|term| term.in_head && matches!(term.class, Class::Kind(_)))
    }

    pub fn has_content_in_head(&self) -> bool {
        self.terms.iter().any(|term| term.in_head && term.is_content())
    }
}

/// Some nouns are verbs when they open a name, and then the control must have them.
fn read_opening_as_verb(head: &mut [Term]) {
    let [first, rest @ ..] = head else { return };
    match (first.class, &*rest) {
        // "Switch account" is no button "Account". Only a real switch goes by its role and name.
        (Class::Kind(_), [next, ..])
            if matches!(first.word.as_str(), "switch" | "toggle") && !matches!(next.class, Class::Kind(_)) =>
        {
            first.class = Class::Kind(&[Role::Switch]);
        }
        // "The Record Payment button" is not the link "Payments".
        (Class::Thing | Class::Part(_), [_, .., last]) if last.word == "button" => first.class = Class::Content,
        _ => {}
    }
}

fn terms_of(tokens: &[Token<'_>]) -> Vec<Term> {
    let mut terms = Vec::new();
    for token in tokens {
        let text = token.quoted.unwrap_or(&token.keyword);
        let mut words = words::split(text);
        // A name such as "+" or "»" is a word.
        // After a word, a unit's sign is part of that name, and the words of a name leave it out.
        let is_unit = matches!(text, "%" | "#" | "*" | "&" | "$" | "€" | "£")
            && terms.last().is_some_and(|last: &Term| class_of(&last.word) == Class::Content);
        if words.is_empty() && !is_unit && !matches!(text, "" | "-" | "–" | "—" | "/" | "|")
            || token.quoted == Some("-")
        {
            words.push(text.to_owned());
        }
        // The "in" of "in-review" says nothing of where, and "IT" is no pronoun.
        let is_compound = words.len() > 1 && text.contains('-');
        let term = |word: String| {
            let quoted =
                token.quoted.is_some() || token.raw.trim() == "IT" || (is_compound && words::is_preposition(&word));
            Term { word, class: Class::Content, in_head: false, quoted }
        };
        terms.extend(words.into_iter().map(term));
    }
    let mut terms = join_particles(terms, |term| &mut term.word);
    for term in &mut terms {
        term.class = match class_of(&term.word) {
            Class::Logic => Class::Logic,
            _ if term.quoted => Class::Content,
            class => class,
        };
    }
    // A lone letter after a word is a name, as in "Plan A".
    for index in 1..terms.len() {
        let ends_name = terms.get(index + 1).is_none_or(|next| !next.is_content());
        if terms[index].word == "a" && terms[index - 1].class != Class::Filler && ends_name {
            terms[index].class = Class::Content;
        }
    }
    terms
}
