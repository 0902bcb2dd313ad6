//! Cuts an instruction at its spaces, keeping what is in quotes together.

use super::vocabulary::LEAD_INS;

const QUOTES: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('`', '`')];

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    /// As it was written, with its punctuation and the spaces after it.
    pub raw: &'a str,
    /// What is between the quotes, if it is quoted.
    pub quoted: Option<&'a str>,
    /// In lower case and without punctuation around it. Quoted text has none, so it is never grammar.
    pub keyword: String,
}

impl Token<'_> {
    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.contains(&self.keyword.as_str())
    }

    pub fn ends_with(&self, marks: &[char]) -> bool {
        self.raw.trim_end().ends_with(marks)
    }
}

pub(crate) fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (quoted, after_quotes) = quotation(rest).map_or((None, rest), |(inside, after)| (Some(inside), after));
        let after = after_quotes.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        let raw = &rest[..rest.len() - after.len()];
        let bare = raw.trim_end().trim_matches(['.', ',', ';', ':', '!', '?', '(', ')']);
        let keyword = if quoted.is_some() { String::new() } else { bare.to_lowercase() };
        tokens.push(Token { raw, quoted, keyword });
        rest = after;
    }
    tokens
}

/// The quotation that `text` opens with, and what follows it. An apostrophe inside a word closes nothing.
fn quotation(text: &str) -> Option<(&str, &str)> {
    let (inside, close) = QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(*open)?, *close)))?;
    let split = |(end, mark): (usize, &str)| (&inside[..end], &inside[end + mark.len()..]);
    inside.match_indices(close).map(split).find(|(_, after)| !after.starts_with(char::is_alphanumeric))
}

/// The tokens as they were written.
pub(super) fn written(tokens: &[Token<'_>]) -> String {
    tokens.iter().map(|token| token.raw).collect::<String>().trim_end().to_owned()
}

/// What follows `phrase`, if the tokens start with it.
pub(super) fn after<'t, 'a>(tokens: &'t [Token<'a>], phrase: &str) -> Option<&'t [Token<'a>]> {
    phrase.split(' ').try_fold(tokens, |rest, word| Some(rest.split_first().filter(|(first, _)| first.is(&[word]))?.1))
}

/// The tokens after any lead-in, such as "please" or "Next,".
pub(super) fn without_lead_in<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    loop {
        let is_aside = tokens.first().is_some_and(|first| first.is(&["first", "next"]) && first.ends_with(&[',']));
        let rest = if is_aside { tokens.get(1..) } else { LEAD_INS.iter().find_map(|phrase| after(tokens, phrase)) };
        match rest.filter(|rest| !rest.is_empty()) {
            Some(rest) => tokens = rest,
            None => return tokens,
        }
    }
}
