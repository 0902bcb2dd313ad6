//! What a step did to the page, in a form that the same step on another day should match.

use std::collections::HashSet;

use pelorus_aria::{Role, Snapshot};
use pelorus_core::{Action, Notice, Step};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    page::Layout,
    text::{clip, composed},
};

const MOST_TEXTS: usize = 3;

/// Past its message and heading, a new page shows data, which differs from day to day.
const MOST_TEXTS_OF_A_PAGE: usize = 2;

const LONGEST_TEXT: usize = 100;

/// In both `url` and `shows`, a `*` stands for a word with a digit, since ids, counts and times differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Effect {
    /// The path that the step led to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The step opened a tab, which became the current one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub opens_tab: bool,
    /// Texts that appeared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shows: Vec<String>,
    /// Texts that went away, for a step that made none appear.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hides: Vec<String>,
    /// The page changed in some way.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    changes: bool,
}

impl Effect {
    pub fn of(before: &Snapshot, step: &Step, after: &Snapshot) -> Self {
        let url = Some(path(after)).filter(|now| *now != path(before));
        // These check their own result, and change nothing if the field is already so.
        if matches!(
            step.action,
            Some(
                Action::Fill { .. }
                    | Action::Select { .. }
                    | Action::Check { .. }
                    | Action::Uncheck { .. }
                    | Action::Scroll { .. }
                    | Action::Wait { .. }
            )
        ) {
            return Self { url, ..Self::default() };
        }
        let (old, new) = (texts(before), texts(after));
        let lacking_in = |these: &[&str], those: &[&str]| {
            let those: HashSet<&str> = those.iter().copied().collect();
            let mut patterns: Vec<String> = Vec::new();
            for pattern in these.iter().filter(|text| !those.contains(*text)).map(|text| pattern(text)) {
                if patterns.len() < MOST_TEXTS && pattern.contains(char::is_alphabetic) && !patterns.contains(&pattern)
                {
                    patterns.push(pattern);
                }
            }
            patterns
        };
        let mut shows = lacking_in(&[notices(step), new.clone()].concat(), &old);
        if url.is_some() {
            shows.truncate(MOST_TEXTS_OF_A_PAGE);
        }
        let mut hides = if shows.is_empty() && url.is_none() { lacking_in(&old, &new) } else { Vec::new() };
        hides.retain(|hidden| new.iter().all(|text| pattern(text) != *hidden));
        Self { url, opens_tab: opens_tab(step), shows, hides, changes: !step.reaction.is_empty() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What the step should have done and did not.
    pub fn unmet(&self, step: &Step, after: &Snapshot) -> Option<String> {
        let present: HashSet<String> = notices(step).into_iter().chain(texts(after)).map(pattern).collect();
        let url = self.url.iter().filter(|url| **url != path(after)).map(|url| format!("lead to {url}"));
        let shows =
            self.shows.iter().filter(|text| !present.contains(&pattern(text))).map(|text| format!("show {text:?}"));
        let hides =
            self.hides.iter().filter(|text| present.contains(&pattern(text))).map(|text| format!("remove {text:?}"));
        let changes = (self.changes && step.reaction.is_empty()).then(|| "change the page".to_owned());
        let tab = (self.opens_tab && !opens_tab(step)).then(|| "open a tab".to_owned());
        url.chain(tab).chain(shows).chain(hides).chain(changes).next()
    }

    /// Drops the texts that the task's answer came from. It may be another next time.
    pub fn forget(&mut self, answer: &str) {
        let answer = pattern(answer).to_lowercase();
        let is_source = |text: &str| text.contains(&answer) || answer.contains(text);
        self.shows.retain(|text| !answer.contains(char::is_alphabetic) || !is_source(&text.to_lowercase()));
    }
}

fn opens_tab(step: &Step) -> bool {
    step.reaction.notices.iter().any(|notice| matches!(notice, Notice::TabOpened { current: true, .. }))
}

fn path(snapshot: &Snapshot) -> String {
    let segments = |url: Url| url.path().split('/').map(wildcard).collect::<Vec<_>>().join("/");
    Url::parse(&snapshot.url).map(segments).unwrap_or_default()
}

fn wildcard(word: &str) -> &str {
    if word.contains(char::is_numeric) { "*" } else { word }
}

fn pattern(text: &str) -> String {
    clip(&composed(text).split_whitespace().map(wildcard).collect::<Vec<_>>().join(" "), LONGEST_TEXT).into_owned()
}

fn notices(step: &Step) -> Vec<&str> {
    let notices = step.reaction.notices.iter();
    let texts = notices.filter_map(|notice| match notice {
        Notice::CameAndWent { text } => Some(text.as_str()),
        Notice::DialogOpened { dialog } | Notice::DialogAnswered { dialog } => Some(dialog.message.as_str()),
        _ => None,
    });
    texts.collect()
}

/// The page's texts, those that say most about a result first: its content's prose, then all the rest.
fn texts(snapshot: &Snapshot) -> Vec<&str> {
    let layout = Layout::new(snapshot);
    let is_frame = |at: usize| layout.role(at).is_page_chrome();
    let mut positions: Vec<usize> =
        (1..snapshot.nodes.len()).filter(|at| !snapshot.nodes[*at].name.is_empty()).collect();
    positions.sort_by_cached_key(|at| {
        let is_data = layout.ancestors(*at).any(|above| layout.role(above) == Role::Table || layout.is_item(above));
        (layout.ancestors(*at).chain([*at]).any(is_frame), snapshot.nodes[*at].reference.is_some(), is_data)
    });
    positions.into_iter().map(|at| snapshot.nodes[at].name.as_str()).collect()
}
