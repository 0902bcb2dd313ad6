//! Splits a task into instructions.

use crate::picker::{Token, starts_with_verb, tokenize};

/// The instructions of a task.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Items {
    pub texts: Vec<String>,
    /// The user set them apart by lines, numbers or semicolons, and did not just write a sentence.
    pub is_marked: bool,
}

impl Items {
    /// `None` if the task is not written as instructions: "Subscribe to the news" is a goal, which one
    /// click on Subscribe may not meet.
    pub fn of(task: &str) -> Option<Self> {
        let lines: Vec<Vec<Token<'_>>> = task.lines().map(tokenize).collect();
        let marked: Vec<&[Token<'_>]> = lines.iter().flat_map(|line| marked_items(line)).collect();
        let is_marked = marked.len() > 1;
        let clauses: Vec<&[Token<'_>]> = marked.into_iter().flat_map(clauses).collect();
        let with_verb = clauses.iter().filter(|clause| starts_with_verb(clause)).count();
        let is_list = with_verb > 0 && (is_marked || starts_with_verb(clauses[0]));
        let text = |tokens: &&[Token<'_>]| {
            let text: String = tokens.iter().map(|token| token.raw).collect();
            text.trim_end().trim_end_matches([';', ',']).to_owned()
        };
        is_list.then(|| Self { texts: clauses.iter().map(text).collect(), is_marked })
    }
}

/// The parts of a line between its semicolons, bullets and numbers.
fn marked_items<'t, 'a>(line: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let number = |token: &Token<'_>| token.raw.trim_end().strip_suffix(['.', ')'])?.parse::<u32>().ok();
    let mut next_number = line.first().and_then(number);
    let mut items = Vec::new();
    let mut start = 0;
    for (at, token) in line.iter().enumerate() {
        let is_number =
            next_number.is_some() && number(token) == next_number && (at == 0 || starts_with_verb(&line[at + 1..]));
        if is_number || at == start && token.is(&["-", "*", "•"]) {
            next_number = next_number.map(|number| number.saturating_add(u32::from(is_number)));
            items.push(&line[start..at]);
            start = at + 1;
        } else if token.ends_with(&[';']) {
            items.push(&line[start..=at]);
            start = at + 1;
        }
    }
    items.push(&line[start..]);
    items.retain(|item| item.iter().any(|token| token.quoted.is_some() || !token.keyword.is_empty()));
    items
}

/// The parts of an item between "then", and between "and", commas and full stops that a verb follows.
fn clauses<'t, 'a>(item: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut clauses = Vec::new();
    let mut start = 0;
    for at in 1..item.len() {
        let is_then =
            item[at].is(&["then"]) || item[at].is(&["and"]) && item.get(at + 1).is_some_and(|next| next.is(&["then"]));
        let is_joint = item[at].is(&["and"]) || item[at - 1].ends_with(&[',', '.']);
        // "In the Ada row, click Edit" is one instruction, and so is "If it is there, then click it".
        if (is_then || is_joint && starts_with_verb(&item[at..])) && starts_with_verb(&item[start..at]) {
            clauses.push(&item[start..at]);
            start = at;
        }
    }
    clauses.push(&item[start..]);
    clauses
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(task: &str) -> Vec<String> {
        Items::of(task).map(|items| items.texts).unwrap_or_default()
    }

    #[test]
    fn a_list_splits_the_same_however_it_is_marked() {
        for task in [
            "click Users\r\n\r\nset Name to Ada\r\n",
            "click Users; set Name to Ada;",
            "- click Users\n- set Name to Ada",
            "1. click Users\n2) set Name to Ada",
            "1. click Users 2. set Name to Ada",
            "click Users, set Name to Ada",
        ] {
            assert_eq!(split(task), ["click Users", "set Name to Ada"], "{task:?}");
        }
    }

    #[test]
    fn names_quotations_and_places_stay_whole() {
        assert_eq!(split("click Save and add another"), ["click Save and add another"]);
        assert_eq!(
            split(r#"type "a; then click b" in Notes, then save"#),
            [r#"type "a; then click b" in Notes"#, "then save"]
        );
        assert_eq!(split("In the Ada row, click Edit. Click Save."), ["In the Ada row, click Edit.", "Click Save."]);
    }

    #[test]
    fn a_goal_is_no_list() {
        for task in ["Subscribe to the newsletter", "Find the cheapest flight and click Book", "", ";"] {
            assert_eq!(Items::of(task), None, "{task:?}");
        }
    }
}
