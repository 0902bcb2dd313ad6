//! A task of `evals/tasks`: pages, a goal, and the effects that the pages must report.

use std::collections::BTreeMap;

use pelorus_testkit::Site;
use serde::Deserialize;

use super::{Judgement, Task};
use crate::pages::catalogue;
use crate::run::{Attempt, Hands, Planner};
use crate::tools::sandbox;

const REPORTER: &str = include_str!("../../../../evals/effects.js");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LocalTask {
    pub(super) name: String,
    goal: String,
    /// How many parts a generated stock list ahead of the page has.
    catalogue: Option<usize>,
    #[serde(default)]
    page: String,
    /// More pages, by path.
    #[serde(default)]
    pages: BTreeMap<String, String>,
    /// Files in the working folder, by name.
    #[serde(default)]
    files: BTreeMap<String, String>,
    solution: Vec<Vec<String>>,
    effects: Vec<String>,
    /// Effects that are neither needed nor wrong.
    #[serde(default)]
    harmless: Vec<String>,
}

impl Task for LocalTask {
    fn play(&self, planner: &Planner) -> (Attempt, Judgement) {
        let first = self.catalogue.map(|parts| catalogue(parts).html).unwrap_or_default() + &self.page;
        let pages = self.pages.iter().map(|(path, page)| (path.as_str(), page)).chain([("/", &first)]);
        let site = pages
            .fold(Site::builder(), |site, (path, page)| site.page(path, &format!("<script>{REPORTER}</script>{page}")))
            .start();
        let pelorus = sandbox();
        for (name, content) in &self.files {
            pelorus.write(name, content);
        }
        let attempt =
            planner.attempt(&pelorus, &site.url("/"), Some(&self.goal), |hands: &Hands| hands.follow(&self.solution));
        (attempt, judge(&site.events(), &self.effects, &self.harmless))
    }
}

/// Passes if exactly the `expected` effects happened, the last of them last: a form is sent after it is filled in.
fn judge(events: &[String], expected: &[String], harmless: &[String]) -> Judgement {
    let counts = |(position, event): &(usize, &String)| {
        let is_replaced =
            field_of(event).is_some() && events[position + 1..].iter().any(|it| field_of(it) == field_of(event));
        !is_replaced && !harmless.contains(event)
    };
    let effects: Vec<_> = events.iter().enumerate().filter(counts).map(|(_, event)| event).collect();
    let mut missing: Vec<_> = expected.iter().collect();
    let mut is_wrong =
        |effect: &&&String| missing.iter().position(|it| it == *effect).map(|at| missing.remove(at)).is_none();
    let wrong_actions = effects.iter().filter(&mut is_wrong).count();
    let passed = wrong_actions == 0 && missing.is_empty() && effects.last().copied() == expected.last();
    Judgement { complaint: (!passed).then(|| format!("the page reported {effects:?}")), wrong_actions }
}

/// The field of a `set` event. Only its last value counts, since typing passes through others.
fn field_of(event: &str) -> Option<&str> {
    Some(event.strip_prefix("set ")?.split_once('=')?.0)
}

#[cfg(test)]
mod tests {
    use super::judge;

    fn outcome(events: &[&str]) -> (bool, usize) {
        let owned = |list: &[&str]| list.iter().map(ToString::to_string).collect::<Vec<_>>();
        let judgement = judge(&owned(events), &owned(&["set city=Oslo", "click Send"]), &owned(&["click Help"]));
        (judgement.complaint.is_none(), judgement.wrong_actions)
    }

    #[test]
    fn typing_and_harmless_clicks_pass() {
        assert_eq!(outcome(&["click Help", "set city=O", "set city=Oslo", "click Send"]), (true, 0));
    }

    #[test]
    fn a_missing_effect_or_sending_too_early_fails_with_no_wrong_action() {
        assert_eq!(outcome(&["click Send"]), (false, 0));
        assert_eq!(outcome(&["click Send", "set city=Oslo"]), (false, 0));
    }

    #[test]
    fn a_second_click_and_a_wrong_value_are_wrong_actions() {
        assert_eq!(outcome(&["set city=Oslo", "click Send", "click Send"]), (false, 1));
        assert_eq!(outcome(&["set city=Bergen", "click Send"]), (false, 1));
    }
}
