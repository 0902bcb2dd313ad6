//! What `act --terse` tells: only what a caller needs who wrote the steps without seeing the page.

use std::{collections::HashSet, sync::Arc};

use pelorus_aria::{Diff, Found, Node, Purpose, Ref, Role, Snapshot, Wording};
use pelorus_core::{Action, Code, Query};
use pelorus_plan::{ScriptStep, StepKind};

use super::{
    recap::{Recap, messages},
    response::StepReport,
};

/// How many lines of earlier views are kept.
const MOST_REMEMBERED: usize = 100;
/// How many places may stand in for a page.
const MOST_PLACES: usize = 2;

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
    /// The last step read the page's main content, so the caller is still finding its way.
    has_read_page: bool,
}

impl Terse {
    /// Notes the action of the report at `index`, which was taken on the page `before`.
    pub fn note(&mut self, index: usize, action: &Action, before: &Arc<Snapshot>, diff: &Diff) {
        self.has_read_page = false;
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
    pub fn note_query(&mut self, query: &Query) {
        self.has_read_page = matches!(query, Query::Read { target: None, .. });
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
        let has_message = self.messages.iter().any(|(at, _)| *at == last);
        // A dialog that did not come was not needed, so the step before has done the job.
        let awaits_dialog = |step: &ScriptStep| step.target().is_some_and(|words| words.ends_with(" dialog"));
        let view = match halt.filter(|(step, _)| has_dialog(page) || !awaits_dialog(step)) {
            // The error lists all that the caller has to choose from.
            Some((_, Code::Ambiguous)) => String::new(),
            Some((step, Code::NoMatch | Code::StaleRef)) if !matches!(step.kind, StepKind::Find(_)) => {
                // Unless the last step finished something, the name was a guess at what that step brought up.
                let brought_up = || self.new_controls(page, recap).filter(|_| !has_message && !has_dialog(page));
                let near = step.target().and_then(|words| near_miss(page, words));
                near.or_else(brought_up).unwrap_or_else(|| names(page, shown))
            }
            Some(_) => self.last_change(page, recap, Purpose::Names),
            None if self.has_read_page && !has_dialog(page) => navigation(page, shown),
            None if has_message => self.proof(page).unwrap_or_else(|| self.last_change(page, recap, Purpose::Arrival)),
            None => self.last_change(page, recap, Purpose::Arrival),
        };
        if shown.len() > MOST_REMEMBERED {
            shown.clear();
        }
        shown.extend(view.lines().map(str::to_owned));
        view
    }

    /// The page with which to compare this one. A dialog that came and went is no news, but what it changed is.
    fn before(&self, page: &Snapshot) -> Option<&Snapshot> {
        self.before_dialog.as_deref().filter(|_| !has_dialog(page)).or(self.before_news.as_deref())
    }

    /// `on_arrival` is the purpose if this is another view.
    fn last_change(&self, page: &Snapshot, recap: &Recap, on_arrival: Purpose) -> String {
        let before = self.before(page);
        let purpose = |before: &Snapshot| if before.url == page.url { Purpose::Change } else { on_arrival };
        let change = before.map(|before| recap.news(before, page).terse(page, purpose(before))).unwrap_or_default();
        // The caller may think that it has finished.
        let remark = if before.is_none_or(has_dialog) && has_dialog(page) { "# a dialog is still open" } else { "" };
        [change.trim_end(), remark].join("\n").trim_matches('\n').to_owned()
    }

    fn new_controls(&self, page: &Snapshot, recap: &Recap) -> Option<String> {
        let before = self.before(page)?;
        let added = page.nodes.iter().zip(page.added_since(before));
        let has_controls = added.filter(|(node, is_added)| *is_added && node.is_interactive()).count() > 1;
        has_controls.then(|| self.last_change(page, recap, Purpose::Names))
    }

    /// A page that a form leads to, with a message on how that went, matters only where it has what was entered.
    fn proof(&self, page: &Snapshot) -> Option<String> {
        let needs_more = page.nodes.iter().any(|node| node.modal || node.states.invalid);
        self.before(page).filter(|before| before.url != page.url && !needs_more)?;
        let places = page.find(&self.entered, Wording::Terse).places.into_iter().take(MOST_PLACES).collect();
        Some(Found { places, more: 0 }.to_string())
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
    let is_word = |name: &str| name.len() > 1 && name.contains(char::is_lowercase);
    let button = buttons.next().filter(|button| buttons.next().is_none() && is_word(&button.name))?;
    Some((button.reference?, button.name.clone()))
}

/// The few places that some words come close to: the rows that they name, or the controls whose caption starts with them.
fn near_miss(page: &Snapshot, words: &str) -> Option<String> {
    let row = words.split_once(" in the ").and_then(|(_, place)| place.strip_suffix(" row"));
    let places_of = |text: &str| {
        let mut places = page.find(text, Wording::Terse).places;
        let opens_with_it = |line: &str| {
            let rest =
                line.get(..text.len()).filter(|start| start.eq_ignore_ascii_case(text)).map(|_| &line[text.len()..]);
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        places.retain(|place| !place.refs.is_empty() && (row.is_some() || opens_with_it(&place.line)));
        (1..=MOST_PLACES).contains(&places.len()).then(|| Found { places, more: 0 }.to_string())
    };
    row.unwrap_or(words).split('|').filter(|_| !has_dialog(page)).find_map(places_of)
}

/// The page, less the lines that the caller has been shown.
fn names(page: &Snapshot, shown: &HashSet<String>) -> String {
    let all = Diff::of_page(page, None).terse(page, Purpose::Names);
    let (known, mut lines): (Vec<&str>, Vec<&str>) = all.lines().partition(|line| shown.contains(*line));
    lines.extend(known.iter().any(|line| !line.starts_with('#')).then_some("# the rest is as shown before"));
    lines.join("\n")
}

/// The page's menus, less those that the caller has been shown.
fn navigation(page: &Snapshot, shown: &HashSet<String>) -> String {
    let all = Diff::of_page(page, None).terse(page, Purpose::Navigation);
    all.lines().filter(|line| !shown.contains(*line)).collect::<Vec<_>>().join("\n")
}
