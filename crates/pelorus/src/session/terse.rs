//! What `act --terse` tells: only what a caller needs who wrote the steps without seeing the page.

use std::{collections::HashSet, sync::Arc};

use pelorus_aria::{Diff, Node, Purpose, Ref, Role, Snapshot, Wording};
use pelorus_core::{Action, Code};
use pelorus_plan::{ScriptStep, StepKind};

use super::{
    recap::{Recap, messages},
    response::StepReport,
};

/// How many lines of earlier views are kept.
const MOST_REMEMBERED: usize = 100;

#[derive(Default)]
pub(super) struct Terse {
    /// The page before the last action that brought news, unless a `find` or `read` has followed.
    before_news: Option<Arc<Snapshot>>,
    /// The last such page that had no modal dialog over it.
    before_dialog: Option<Arc<Snapshot>>,
    /// The messages that steps brought up, by the index of their report.
    messages: Vec<(usize, String)>,
    /// The buttons that belong to a field that was filled, and have not been pressed.
    unpressed: Vec<(usize, Ref, String)>,
    /// The longest text that was entered.
    entered: String,
}

impl Terse {
    /// Notes the action of the report at `index`, which was taken on the page `before`.
    pub fn note(&mut self, index: usize, action: &Action, before: &Arc<Snapshot>, diff: &Diff) {
        self.messages.extend(messages(diff).map(|text| (index, text)));
        match action {
            Action::Fill { r#ref, text } => {
                self.unpressed.extend(own_button(before, *r#ref).map(|(button, name)| (index, button, name)));
                if text.len() > self.entered.len() {
                    self.entered.clone_from(text);
                }
            }
            Action::Press { .. } => self.unpressed.retain(|(filled, ..)| filled + 1 < index),
            Action::Click { r#ref, .. } => {
                let name = before.target(*r#ref).map(|target| target.node().name.clone());
                self.unpressed.retain(|(_, button, own)| button != r#ref && name.as_ref() != Some(own));
            }
            _ => {}
        }
        // What a value brings about belongs with the form that it went into.
        let is_value = matches!(action, Action::Fill { .. } | Action::Check { .. } | Action::Uncheck { .. });
        if !(is_value || diff.is_empty()) || self.before_news.is_none() {
            self.before_news = Some(Arc::clone(before));
            if !has_dialog(before) {
                self.before_dialog = Some(Arc::clone(before));
            }
        }
    }

    /// Notes a `find` or `read`, by which the caller has said what it wants to see.
    pub fn note_query(&mut self) {
        (self.before_news, self.before_dialog) = (None, None);
    }

    /// What to show of `page`. `halt` is the step that failed, if one did, and `shown` has the lines of earlier views.
    pub fn view(
        &self,
        page: &Snapshot,
        recap: &Recap,
        halt: Option<(&ScriptStep, Code)>,
        last: usize,
        shown: &mut HashSet<String>,
    ) -> String {
        let view = match halt {
            // The error lists all that the caller has to choose from.
            Some((_, Code::Ambiguous)) => String::new(),
            Some((step, Code::NoMatch | Code::StaleRef)) if !matches!(step.kind, StepKind::Find(_)) => {
                step.target().and_then(|words| near_miss(page, words)).unwrap_or_else(|| names(page, shown))
            }
            _ => self.last_change(page, recap, halt.is_none() && self.messages.iter().any(|(at, _)| *at == last)),
        };
        if shown.len() > MOST_REMEMBERED {
            shown.clear();
        }
        shown.extend(view.lines().map(str::to_owned));
        view
    }

    fn last_change(&self, page: &Snapshot, recap: &Recap, has_message: bool) -> String {
        // A dialog that came and went is no news, but what it changed is.
        let before = self.before_dialog.as_ref().filter(|_| !has_dialog(page)).or(self.before_news.as_ref());
        match before {
            None => String::new(),
            // The caller may think that it has finished.
            Some(before) if has_dialog(before) && has_dialog(page) => {
                let change = recap.news(before, page).terse(page, Purpose::Change);
                format!("{change}\n# a dialog is still open").trim_start().to_owned()
            }
            Some(before) if before.url == page.url => recap.news(before, page).terse(page, Purpose::Change),
            // A page that a form leads to, with a message on how that went, matters only where it has what was entered.
            Some(_) if has_message && !has_dialog(page) && !page.nodes.iter().any(|node| node.states.invalid) => {
                let mut found = page.find(&self.entered, Wording::Terse);
                (found.places, found.more) = (found.places.into_iter().take(2).collect(), 0);
                found.to_string()
            }
            Some(before) => recap.news(before, page).terse(page, Purpose::Arrival),
        }
    }

    /// Adds to the reports what neither their notices nor `view` tell.
    pub fn remark(self, page: &Snapshot, view: &str, reports: &mut [StepReport]) {
        let messages = self.messages.into_iter().filter(|(_, text)| page.mentions(text) && !view.contains(text));
        let messages = messages.map(|(index, text)| (index, format!("message: {text:?}")));
        let is_left = |(_, _, name): &(usize, Ref, String)| !view.contains(name);
        let unpressed = self.unpressed.into_iter().filter(is_left).map(|(index, _, name)| {
            (index, format!("step {}: the field has a button {name:?}, which was not pressed", index + 1))
        });
        for (index, remark) in messages.chain(unpressed) {
            reports.get_mut(index).into_iter().for_each(|report| report.remarks.push(remark.clone()));
        }
    }
}

fn has_dialog(page: &Snapshot) -> bool {
    page.nodes.iter().any(|node| node.modal)
}

/// The lone button right after a field, as "Apply" is after a voucher's code. Two buttons are those of the whole form.
fn own_button(page: &Snapshot, field: Ref) -> Option<(Ref, String)> {
    let position = page.position(field)?;
    let is_button = |node: &&Node| node.role == Role::Button && node.depth == page.nodes[position].depth;
    let mut buttons = page.nodes.iter().skip(page.descendants(position).end).take_while(is_button);
    let button =
        buttons.next().filter(|button| buttons.next().is_none() && button.name.contains(char::is_lowercase))?;
    Some((button.reference?, button.name.clone()))
}

/// The one place that some words come close to: the row that they name, or the controls beside a text that is all of them.
fn near_miss(page: &Snapshot, words: &str) -> Option<String> {
    let row = words.split_once(" in the ").and_then(|(_, place)| place.strip_suffix(" row"));
    let is_caption = |node: &Node| node.is_text() && node.name.eq_ignore_ascii_case(words);
    let text = row.or(page.nodes.iter().any(is_caption).then_some(words)).filter(|_| !has_dialog(page))?;
    let found = page.find(text, Wording::Terse);
    matches!(&found.places[..], [place] if !place.refs.is_empty()).then(|| found.to_string())
}

/// The page, less the lines that the caller has been shown.
fn names(page: &Snapshot, shown: &HashSet<String>) -> String {
    let all = Diff::of_page(page, None).terse(page, Purpose::Names);
    let (known, mut lines): (Vec<&str>, Vec<&str>) = all.lines().partition(|line| shown.contains(*line));
    lines.extend(known.iter().any(|line| !line.starts_with('#')).then_some("# the rest is as shown before"));
    lines.join("\n")
}
