//! Finds the rows and cards that some words mean by their content.

use pelorus_aria::Role;

use super::{candidates::Candidates, vocabulary::words_of};
use crate::page::words;

/// A text of more words in a row is a preview of its content.
const LONGEST_TITLE: usize = 11;

/// A text of no more words is a name, such as a person's, and goes by either of them.
const LONGEST_NAME: usize = 2;

/// How a row must have the words, where none has them as a phrase. The likelier they mean a control, the stricter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// Anywhere among its telling words.
    Words,
    /// As a whole name: "Tynemouth", but not the "Report" of "Pilotage Report".
    Name,
    /// Only a phrase will do.
    Phrase,
}

/// The rows and cards that can be clicked and that say all these words: as a phrase if any does.
pub(super) fn rows_with(candidates: &Candidates<'_>, said: &[&str], need: Need) -> Vec<usize> {
    let layout = candidates.layout;
    let is_row = |at: &usize| {
        let node = &layout.nodes[*at];
        // A part of the page that has a name, such as a bar of links, is meant by that and not by its content.
        let goes_by_content = || node.name.is_empty() || node.role == Role::Generic || layout.is_item(*at);
        !node.role.is_control()
            && node.clickable
            && (2..100).contains(&layout.descendants(*at).len())
            && goes_by_content()
    };
    let rows = candidates.controls.iter().map(|(at, _)| *at).filter(is_row);
    let content = |text: &str| words_of(text).into_iter().filter(|word| !words::is_filler(word));
    let has_phrase = |at: &usize| {
        let all: Vec<String> = layout.texts_in(*at).into_iter().flat_map(content).collect();
        said.len() > 1 && all.windows(said.len()).any(|run| run == said)
    };
    let has_words = |at: &usize| {
        let telling_in =
            |text| if need == Need::Name { whole_names(text) } else { telling_words(text, said.len() == 1) };
        let telling: Vec<String> =
            layout.texts_in(*at).into_iter().flat_map(|text| content(&telling_in(text))).collect();
        !said.is_empty() && said.iter().all(|word| telling.iter().any(|it| it == word))
    };
    let with_phrase: Vec<usize> = rows.clone().filter(has_phrase).collect();
    if need == Need::Phrase || !with_phrase.is_empty() { with_phrase } else { rows.filter(has_words).collect() }
}

/// The words by which a text may be meant. Prose has any word by chance, and a title any lone one, so there only names count.
fn telling_words(text: &str, is_lone: bool) -> String {
    let words: Vec<&str> = match text.split(' ').count() {
        length if length > LONGEST_TITLE => {
            sentences(text).flat_map(|sentence| sentence.split(' ').skip(1)).filter(is_name).collect()
        }
        4.. if is_lone => text.split(' ').filter(is_name).collect(),
        _ => vec![text],
    };
    words.join(" ")
}

/// The names of one word in a text. A capital proves nothing at the start of a sentence, or beside another.
fn whole_names(text: &str) -> String {
    if text.split(' ').count() <= LONGEST_NAME {
        return text.to_owned();
    }
    let is_capital = |word: &&str| word.starts_with(char::is_uppercase);
    let in_sentence = |sentence| {
        let words: Vec<&str> = str::split(sentence, ' ').collect();
        let is_whole = |at: usize| at > 0 && !is_capital(&words[at - 1]) && !words.get(at + 1).is_some_and(is_capital);
        (0..words.len()).filter(|at| is_name(&words[*at]) && is_whole(*at)).map(|at| words[at]).collect::<Vec<_>>()
    };
    sentences(text).flat_map(in_sentence).collect::<Vec<_>>().join(" ")
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(['.', '!', '?']).map(|sentence| sentence.trim_start_matches([' ', '-']))
}

fn is_name(word: &&str) -> bool {
    word.starts_with(|first: char| !first.is_lowercase())
}
