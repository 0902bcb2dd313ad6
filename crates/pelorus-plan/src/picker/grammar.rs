//! Reads an instruction in every way that it could be meant. The page then decides among them.

use super::{
    command::command,
    phrase::Phrase,
    tokens::{Token, after, without_lead_in, written},
    vocabulary::{DESCRIPTIONS, VERBS, Verb},
};
use crate::page::words;

/// One way to read an instruction.
#[derive(Debug)]
pub(super) struct Intent {
    pub verb: Verb,
    pub target: Phrase,
    /// What to fill in, or what a tick is to mark the target as.
    pub text: String,
    /// The value was told from the target by a guess, so the target must be a field's whole name.
    pub is_guess: bool,
}

impl Intent {
    pub fn selects_row(&self) -> bool {
        self.verb == Verb::Choose && self.target.terms.iter().any(|term| term.word == "row")
    }
}

/// An instruction without its lead-in.
struct Sentence<'t, 'a> {
    /// An opening such as "In the Ada row,".
    place: &'t [Token<'a>],
    body: &'t [Token<'a>],
}

/// Whether the instruction opens with a verb for working a control, such as "click" or "type".
pub(crate) fn starts_with_verb(tokens: &[Token<'_>]) -> bool {
    verb_of(Sentence::new(tokens).body).is_some_and(|(verb, _)| !matches!(verb, Verb::View | Verb::Go))
        || command(tokens).is_some()
}

pub(super) fn intents(tokens: &[Token<'_>]) -> Vec<Intent> {
    let sentence = Sentence::new(tokens);
    // A verb may be part of a name, as in "Select all".
    let mut intents = vec![sentence.intent(Verb::Named, sentence.body)];
    match verb_of(sentence.body) {
        Some((Verb::Fill, rest)) => intents.extend(sentence.fills(rest)),
        Some((Verb::Set, rest)) => intents.extend(sentence.settings(rest, &["to", "with", "as", "="])),
        Some((Verb::Choose, rest)) => {
            intents.push(sentence.intent(Verb::Choose, rest));
            let drawn =
                splits(rest, &["from", "in", "as", "for"]).filter_map(|(value, target)| sentence.fill(target, value));
            intents.extend(drawn.map(|intent| Intent { verb: Verb::DropDown, ..intent }));
        }
        Some((Verb::Check, [target @ .., joint, state]))
            if joint.is(&["as"]) && state.is(&["done", "complete", "completed", "checked"]) =>
        {
            intents.push(Intent { text: state.keyword.clone(), ..sentence.intent(Verb::Check, target) });
        }
        Some((verb, rest)) => intents.push(sentence.intent(verb, rest)),
        None => intents.extend(sentence.entry()),
    }
    intents.extend(sentence.switching());
    intents.extend(sentence.statement());
    intents
}

fn verb_of<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(Verb, &'t [Token<'a>])> {
    let find =
        |(verb, phrases): &(Verb, &[&str])| Some((*verb, phrases.iter().find_map(|phrase| after(tokens, phrase))?));
    VERBS.iter().find_map(find).filter(|(_, rest)| !rest.is_empty())
}

impl<'t, 'a> Sentence<'t, 'a> {
    fn new(tokens: &'t [Token<'a>]) -> Self {
        let tokens = without_lead_in(tokens);
        let opens_with_place =
            tokens.first().is_some_and(|first| first.keyword != "to" && words::is_preposition(&first.keyword))
                || after(tokens, "next to").is_some();
        let starts = 2..if opens_with_place { tokens.len() } else { 0 };
        let after_comma = starts.clone().find(|start| tokens[start - 1].ends_with(&[',']));
        let start = after_comma.or_else(|| starts.clone().find(|start| verb_of(&tokens[*start..]).is_some()));
        let (place, body) = tokens.split_at(start.unwrap_or(0));
        Self { place, body: without_lead_in(body) }
    }

    fn intent(&self, verb: Verb, target: &[Token<'_>]) -> Intent {
        Intent { verb, target: Phrase::new(target, self.place), text: String::new(), is_guess: false }
    }

    fn fill(&self, target: &[Token<'_>], value: &[Token<'_>]) -> Option<Intent> {
        let intent = self.intent(Verb::Fill, target);
        let text = literal(value)?;
        // "Enter password in Password" tells what to enter, and does not spell it.
        let in_target = |word: &String| intent.target.terms.iter().any(|term| term.word == *word);
        let echoes = text.chars().all(|c| c.is_alphabetic() || c == ' ') && words::split(&text).iter().any(in_target);
        (!echoes || value[0].quoted.is_some() || !text.starts_with(char::is_lowercase))
            .then_some(Intent { text, ..intent })
    }

    /// The readings of what follows "type", "enter" or "fill".
    fn fills(&self, rest: &[Token<'_>]) -> Vec<Intent> {
        let rest = after(rest, "in").filter(|_| self.body[0].is(&["type", "write", "put"])).unwrap_or(rest);
        let joints = splits(rest, &["in", "into", "as", "for", "on", "to", "under", "inside"]);
        let mut intents: Vec<Intent> = joints.filter_map(|(value, target)| self.fill(target, value)).collect();
        intents.extend(self.settings(rest, &["with", "as", "="]));
        match rest {
            // In "Under Billing, enter 12", the place names the field or a part that has only one.
            [_, ..] if !self.place.is_empty() && intents.is_empty() => {
                intents.extend(Sentence { place: &[], body: self.body }.fill(&self.place[1..], rest));
                intents.extend(self.fill(&[], rest).filter(|_| rest.len() == 1));
            }
            [target @ .., value] if intents.is_empty() && !target.is_empty() && is_like_a_value(value) => {
                let fill = self.fill(target, std::slice::from_ref(value));
                intents.extend(fill.map(|fill| Intent { is_guess: value.quoted.is_none(), ..fill }));
            }
            _ => {}
        }
        intents
    }

    /// The readings of "TARGET joint VALUE".
    fn settings(&self, tokens: &[Token<'_>], joints: &[&str]) -> Vec<Intent> {
        splits(tokens, joints).flat_map(|(target, value)| self.setting(target, value)).collect()
    }

    /// The value goes into a field, or is one of the target's options.
    fn setting(&self, target: &[Token<'_>], value: &[Token<'_>]) -> impl Iterator<Item = Intent> + use<> {
        let option =
            Intent { target: Phrase::new(value, &[target, self.place].concat()), ..self.intent(Verb::Opt, &[]) };
        // The value may be followed by a place: "set Name to Ada in the Billing form".
        let placed = splits(value, &["in", "on", "under", "for"])
            .next()
            .and_then(|(text, _)| self.fill(&[target, &value[text.len()..]].concat(), text));
        let verb = if verb_of(self.body).is_some_and(|(verb, _)| verb == Verb::Fill) { Verb::Fill } else { Verb::Set };
        let entries = self.fill(target, value).into_iter().chain(placed);
        entries.map(move |intent| Intent { verb, ..intent }).chain([option])
    }

    /// A field's whole name and a value, with no verb that says so: `rename the deck to "Q1"`, "make the size 12",
    /// "give it a weight of 5", "name it backup" or "start date 2031-02-15".
    fn entry(&self) -> Option<Intent> {
        let body = ["make", "give it"].iter().find_map(|verb| after(self.body, verb)).unwrap_or(self.body);
        let has_digit = |value: &Token<'_>| value.raw.contains(char::is_numeric);
        let (target, value) = match body {
            [field, it, value @ ..] if field.is(&["name", "title", "label"]) && it.is(&["it"]) => {
                return Some(Intent { is_guess: true, ..self.fill(&body[..1], value)? });
            }
            [target @ .., joint, value] if joint.is(&["to", "of"]) => (target, value),
            [target @ .., value] => (target, value),
            [] => return None,
        };
        let fill = self.fill(target, std::slice::from_ref(value))?;
        (!target.is_empty() && (value.quoted.is_some() || has_digit(value)))
            .then_some(Intent { is_guess: true, ..fill })
    }

    /// The readings of "turn Sound off": a box "Sound", or the choice "Sound off".
    fn switching(&self) -> Vec<Intent> {
        let [verb, rest @ ..] = self.body else { return Vec::new() };
        match rest {
            [target @ .., state] if verb.is(&["turn", "switch"]) && !target.is_empty() && state.is(&["on", "off"]) => {
                let tick = if state.is(&["on"]) { Verb::Check } else { Verb::Uncheck };
                vec![self.intent(tick, target), self.intent(Verb::Opt, rest)]
            }
            _ => Vec::new(),
        }
    }

    /// The readings of "Email: x", "Email = x", "Email should be x" and "my email is x".
    fn statement(&self) -> Vec<Intent> {
        let body = self.body;
        let colon = body.iter().position(|token| token.ends_with(&[':'])).map(|at| body.split_at(at + 1));
        let should = splits(body, &["should"]).find_map(|(target, rest)| Some((target, after(rest, "be")?)));
        let is = splits(body, &["is"]).find(|(_, value)| matches!(value, [value] if is_like_a_value(value)));
        let parts = splits(body, &["="]).next().or(colon).or(should).or(is);
        let Some((target, value)) = parts.filter(|(_, value)| !value.is_empty()) else { return Vec::new() };
        let target =
            verb_of(target).filter(|(verb, _)| matches!(verb, Verb::Fill | Verb::Set)).map_or(target, |(_, rest)| rest);
        self.setting(target, value).collect()
    }
}

/// The tokens on either side of each of `joints`.
fn splits<'t, 'a>(
    tokens: &'t [Token<'a>],
    joints: &'t [&str],
) -> impl Iterator<Item = (&'t [Token<'a>], &'t [Token<'a>])> {
    let inner = 1..tokens.len().saturating_sub(1);
    inner.filter(|at| tokens[*at].is(joints)).map(|at| (&tokens[..at], &tokens[at + 1..]))
}

fn is_like_a_value(token: &Token<'_>) -> bool {
    token.quoted.is_some() || token.raw.contains(|c: char| c.is_uppercase() || c.is_numeric() || "@{".contains(c))
}

/// The text that the tokens spell out, unless they describe a text or run on into another step.
fn literal(tokens: &[Token<'_>]) -> Option<String> {
    if let [introduction @ .., last] = tokens
        && let Some(quoted) = last.quoted
        && introduction.iter().all(|token| token.is(&["the", "text", "value", "word", "number"]))
    {
        return Some(quoted.to_owned());
    }
    let first = tokens.first()?;
    // In "change the labels to show text", what follows is the purpose.
    let describes = (first.is(DESCRIPTIONS) || verb_of(tokens).is_some()) && first.raw.starts_with(char::is_lowercase);
    let runs_on = |at: usize| {
        let rest = &tokens[at + 1..];
        let is_clause = verb_of(rest).is_some()
            || rest
                .iter()
                .any(|token| token.is(&["to", "with", "as", "in", "into", "=", "is"]) || token.ends_with(&[':']));
        let is_lower = rest.first().is_some_and(|next| next.raw.starts_with(char::is_lowercase));
        tokens[at].is(&["then", "if", "unless", "but", "or"])
            || tokens[at].is(&["and"]) && (is_clause || is_lower)
            || tokens[at].ends_with(&[',', ';', '.']) && is_clause
    };
    // "Set Name to Ada in the Billing form" may or may not be about "Ada".
    let has_place = splits(tokens, &["in", "on", "under", "for"])
        .any(|(_, rest)| rest[0].is(&["the"]) || rest[0].raw.starts_with(char::is_uppercase));
    if describes || has_place || tokens.iter().any(|token| token.quoted.is_some()) || (0..tokens.len()).any(runs_on) {
        return None;
    }
    let text = written(tokens);
    let text = text.strip_suffix(" please").unwrap_or(&text);
    Some(text.strip_suffix(['.', ',']).unwrap_or(text).to_owned())
}
