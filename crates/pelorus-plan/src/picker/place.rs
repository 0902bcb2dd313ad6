//! What a control's row, sections and landmarks explain of a phrase.

use std::collections::HashSet;

use pelorus_aria::Role;

use super::{
    grammar::starts_with_verb,
    name::{OTHER_FORM, likeness, respell},
    phrase::Term,
    tokens::tokenize,
    vocabulary::{Class, LONGEST_LABEL, is_command, words_of},
};
use crate::page::{Layout, words};

const NEAREST_SECTION: u32 = 20;
const OUTER_SECTION: u32 = 60;
const UNCONFIRMED_PART: u32 = 40;
const PARTIAL_CUE: u32 = 40;
const PROSE_CUE: u32 = 100;

/// How many nodes before a radio button its question may stand.
const NEAR_RADIOS: usize = 12;
/// How many bytes of a text are read. Every control near it reads it again.
const LONGEST_CUE: usize = 1000;

pub(super) struct Places<'a> {
    pub layout: &'a Layout<'a>,
    /// The roles that occur on the page.
    roles: HashSet<Role>,
}

/// How far the phrase names the control itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    /// Not at all, so its head must be in the control's row.
    ByRow,
    /// By some words of its name. "The New invoice button" is not "New quote".
    InPart,
    Enough,
}

/// A text near a control.
struct Cue {
    words: Vec<String>,
    cost: u32,
    is_row: bool,
    /// The phrase has every word of it.
    is_whole: bool,
}

impl<'a> Places<'a> {
    pub fn new(layout: &'a Layout<'a>) -> Self {
        Self { layout, roles: layout.nodes.iter().map(|node| node.role).collect() }
    }

    /// What it costs to explain some of a phrase's terms by where the control is.
    pub fn cost(&self, unexplained: &[&Term], phrase: &[Term], position: usize, naming: Naming) -> Option<u32> {
        let (layout, by_row) = (self.layout, naming == Naming::ByRow);
        let cues = self.cues(position, phrase);
        let in_cues = |term: &Term, wholly: bool| {
            let holders = cues.iter().filter(|cue| cue.words.iter().any(|word| likeness(&term.word, word).is_some()));
            let allowed = holders.filter(|cue| (cue.is_row || !(by_row && term.in_head)) && (cue.is_whole || !wholly));
            allowed.map(|cue| cue.cost).min()
        };
        let quoted_in_row =
            |term: &Term| cues.iter().filter(|cue| cue.is_row && cue.quotes(term, phrase)).map(|cue| cue.cost).min();
        let within = |roles: &[Role]| roles.contains(&layout.role(position)) || self.is_inside(position, roles);
        // Other words say which, in "delete comment by Ada" and "the Red Kite post", but not in "add new user".
        let is_definite = phrase.iter().any(|term| matches!(term.word.as_str(), "the" | "this"));
        let says_which =
            (is_definite && naming != Naming::InPart) || unexplained.iter().any(|term| term.class == Class::Content);
        // A drop-down with no label is known by its options: "Japan from the country list".
        let is_nameless = layout.select_of(position).is_some_and(|select| layout.nodes[select].name.is_empty());
        let is_called_a_list =
            |term: &Term| !term.in_head && matches!(term.word.as_str(), "list" | "dropdown" | "menu");
        let mut spare = usize::from(is_nameless && phrase.iter().any(is_called_a_list));
        let (mut worst, mut parts) = (0, 0);
        for term in unexplained {
            match term.class {
                Class::Thing if says_which => {}
                Class::Landmark(roles) | Class::Part(roles) if within(roles) => {}
                Class::Landmark(roles) => {
                    // Who says "close the dialog" sees one, and a second Close would do no harm.
                    let is_closed = term.in_head && likeness(&phrase.first()?.word, "close").is_some();
                    let is_likely = self.may_be_in(position, roles) || (is_closed && self.lacks(roles));
                    parts += in_cues(term, false).or(is_likely.then_some(UNCONFIRMED_PART))?;
                }
                // "Add list" is not "New board", and the "Comparison table" is not the link "Data comparison".
                Class::Part(_) if term.in_head && naming == Naming::InPart && !is_definite => return None,
                Class::Part([]) => parts += OTHER_FORM,
                Class::Part(_) => parts += UNCONFIRMED_PART,
                // These are plain words only inside a label that is given in full, such as "Last login", or in a quotation.
                Class::Logic | Class::Ordinal(_) if term.in_head => return None,
                Class::Logic => worst = worst.max(in_cues(term, true).or_else(|| quoted_in_row(term))?),
                Class::Ordinal(_) => worst = worst.max(in_cues(term, true)?),
                _ if says_what_to_do(term, phrase, layout.role(position)) => worst = worst.max(in_cues(term, true)?),
                _ => {
                    let guess = || (!term.in_head && std::mem::take(&mut spare) > 0).then_some(PROSE_CUE);
                    worst = worst.max(in_cues(term, false).or_else(guess)?);
                }
            }
        }
        Some(worst + parts)
    }

    /// Whether the node is in such a landmark, or the page marks none. With no dialog open, though, "Delete in the
    /// dialog" is not the page's Delete, which may take the next record.
    pub fn may_be_in(&self, position: usize, roles: &[Role]) -> bool {
        self.is_inside(position, roles)
            || self.lacks(roles) && (!roles.contains(&Role::Dialog) || self.layout.nodes[position].is_popup)
    }

    fn is_inside(&self, position: usize, roles: &[Role]) -> bool {
        self.layout.ancestors(position).any(|above| roles.contains(&self.layout.role(above)))
    }

    fn lacks(&self, roles: &[Role]) -> bool {
        !roles.iter().any(|role| self.roles.contains(role))
    }

    fn cues(&self, position: usize, phrase: &[Term]) -> Vec<Cue> {
        let layout = self.layout;
        // An option stands wherever its drop-down does.
        let select = layout.select_of(position);
        let anchor = select.unwrap_or(position);
        let by_distance = |(index, at): (usize, usize)| (at, if index == 0 { NEAREST_SECTION } else { OUTER_SECTION });
        let is_label = |at: &usize| layout.title(*at).split(' ').nth(LONGEST_LABEL).is_none();
        let is_nameless_group =
            |above: &usize| layout.role(*above) == Role::RadioGroup && layout.title(*above).is_empty();
        let field =
            Some(anchor).filter(|at| layout.role(*at).is_field()).or(layout.parent(anchor).filter(is_nameless_group));
        let label = field.and_then(|field| layout.text_before(field)).filter(is_label);
        // Radio buttons with no group around them follow their caption, and perhaps a note under that.
        let is_radio = |at: &usize| layout.role(*at).is_radio();
        let before_radios =
            (0..position).rev().take(if is_radio(&position) { NEAR_RADIOS } else { 0 }).skip_while(is_radio);
        let question = before_radios.take_while(|at| layout.nodes[*at].is_text()).take(2).filter(is_label);
        let near = select.into_iter().chain(label).chain(question).chain(layout.row(anchor)).map(|at| (at, 0));
        // A pane with no name goes by its first texts, and those may be of another row.
        let has_own_title = |at: &usize| !layout.nodes[*at].name.is_empty() || !layout.is_pane(*at);
        let sections = layout.sections(anchor).into_iter().filter(has_own_title);
        let sections = sections.enumerate().map(by_distance);
        let captions = layout.captions(anchor).into_iter().enumerate().map(by_distance);
        // The first link of a bar is no caption for the others.
        let is_peer = |at: usize| layout.role(at) == layout.role(anchor) && layout.parent(at) == layout.parent(anchor);
        let captions =
            captions.filter(|(at, _)| is_label(at) && !(is_peer(*at) && self.is_inside(anchor, &[Role::Navigation])));
        let placeholder = layout.nodes[position].placeholder.as_deref().map(|text| (text, 0));
        let texts = near.chain(sections).chain(captions).map(|(at, cost)| (layout.title(at), cost)).chain(placeholder);
        // A live page has the cells of a row as one text.
        let cells = texts.flat_map(|(text, cost)| {
            text[..text.floor_char_boundary(LONGEST_CUE)].split(" | ").map(move |cell| (cell, cost))
        });
        // What a row says is never the task, though it may have all its words.
        let is_in_row = self.is_inside(anchor, &[Role::Row]);
        let cue = |(text, cost)| {
            Some(Cue::new(text, cost, phrase)).filter(|cue| (is_in_row && cue.is_row) || !cue.states_task(text, phrase))
        };
        cells.filter_map(cue).collect()
    }
}

/// Whether the term says what the control does, and so hardly where it is. "New invoice" is not the link "Invoice" beside
/// a button "New quote", and "Save as draft" is not the "Save" under "Draft invoice".
fn says_what_to_do(term: &Term, phrase: &[Term], role: Role) -> bool {
    let follows_as = || phrase.array_windows().any(|[joint, next]| joint.word == "as" && next.word == term.word);
    term.in_head && is_command(&term.word) || matches!(role, Role::Button | Role::Link | Role::MenuItem) && follows_as()
}

impl Cue {
    fn new(text: &str, distance: u32, phrase: &[Term]) -> Self {
        let words: Vec<String> = respell(&words_of(text), phrase).into_iter().map(str::to_owned).collect();
        let is_said = |word: &String| phrase.iter().any(|term| likeness(&term.word, word).is_some());
        let is_whole = words.iter().all(|word| words::is_filler(word) || is_said(word));
        let cost = match words.len() {
            length if length > 2 * LONGEST_LABEL => PROSE_CUE,
            _ if is_whole => 0,
            _ => PARTIAL_CUE,
        };
        Self { words, cost: distance + cost, is_row: distance == 0, is_whole }
    }

    /// Whether it has `term` right after the word that comes before it in the phrase, as in "daily before breakfast".
    fn quotes(&self, term: &Term, phrase: &[Term]) -> bool {
        let mut pairs = phrase.array_windows().filter(|[first, next]| first.is_content() && next.word == term.word);
        pairs.any(|[first, next]| {
            self.words.array_windows().any(|[one, other]| (one, other) == (&first.word, &next.word))
        })
    }

    /// Whether `text`, of which this is made, is a sentence that says the whole phrase. That is about the task, and places nothing.
    fn states_task(&self, text: &str, phrase: &[Term]) -> bool {
        let has = |term: &Term| self.words.iter().any(|word| likeness(&term.word, word).is_some());
        phrase.iter().any(|term| term.in_head && term.is_content())
            && phrase.iter().filter(|term| term.is_content()).all(has)
            && (self.words.len() >= 5 && text.ends_with(['.', '!', '?']) || starts_with_verb(&tokenize(text)))
    }
}
