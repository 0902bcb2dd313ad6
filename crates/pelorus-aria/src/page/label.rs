//! Guesses a description for an element that has no name.

use super::{affordance::Affordance, dom::Dom, facts::Flag, words};
use crate::{InputKind, Role};

/// How many items away a label may be. With `LEVELS`, this keeps the cost of a guess constant.
const REACH: usize = 40;
/// How many ancestors up a label may be.
const LEVELS: usize = 5;
/// Longer text is prose, and no label.
const LONGEST: usize = 120;
/// What icon libraries start their classes with.
const ICON_PREFIXES: [&str; 9] =
    ["ui-icon-", "glyphicon-", "icon-", "fa-", "bi-", "mdi-", "lucide-", "octicon-", "ti-"];
const ICON_STYLES: [&str; 10] = ["solid", "regular", "light", "brands", "fw", "lg", "sm", "xs", "only", "button"];

pub(super) struct Labeller<'a> {
    pub dom: &'a Dom,
    pub roles: &'a [Role],
    pub affordances: &'a [Affordance],
}

impl Labeller<'_> {
    /// The heading that the element opens with, directly or inside plain wrappers.
    pub fn opening_heading(&self, at: usize) -> Option<String> {
        let is_wrapper = |below: usize| {
            matches!(self.roles[below], Role::Generic | Role::None | Role::Banner) || self.dom[below].tag() == "hgroup"
        };
        let is_content = |below: &usize| match self.roles[*below] {
            Role::Text => self.dom.is_words(*below),
            _ => !is_wrapper(*below) && self.dom.is_shown(*below),
        };
        let first = (at + 1..self.dom.end(at)).take(REACH).find(is_content)?;
        (self.roles[first] == Role::Heading)
            .then(|| words::shown_text(self.dom, first, REACH))
            .filter(|text| !text.is_empty())
    }

    /// For a field: its placeholder or the text beside it, which follows a box that is ticked and precedes others.
    pub fn for_field(&self, at: usize) -> Option<String> {
        let placeholder = ["placeholder", "data-placeholder"].iter().find_map(|name| self.dom[at].stated(name));
        placeholder.map(words::tidy).or_else(|| self.beside(at, self.roles[at].is_checkable()))
    }

    /// For a control that shows no text: what its icon is called, or else the text beside it.
    pub fn for_icon(&self, at: usize) -> Option<String> {
        let inside = || (at..self.dom.end(at)).take(REACH).map(|below| &self.dom[below]);
        let named = inside().find_map(|item| {
            let by_class = item.classes().find_map(|class| {
                let name = ICON_PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix));
                // In `el-icon` and `btn--icon`, what comes first is a library or a component.
                let stem = class.strip_suffix("-icon").filter(|stem| stem.len() > 2 && !stem.ends_with('-'));
                name.or(stem).filter(|name| !ICON_STYLES.contains(name))
            });
            item.stated("data-icon").or(by_class).or(item.stated("title"))
        });
        let item = &self.dom[at];
        let own = || item.stated("id").or(item.stated("class"));
        if named.is_some() || self.roles[at] == Role::Link {
            return named.map(words::tidy);
        }
        let is_generic = self.roles[at] == Role::Generic;
        let beside = if is_generic && self.follows_a_checkbox(at) { None } else { self.beside(at, false) };
        match (beside, own()) {
            (Some(text), Some(own)) if is_generic && own.len() < 30 => Some(format!("{own}, beside {text}")),
            (text, own) => text.or(own.filter(|own| own.len() < 50).map(words::tidy)),
        }
    }

    /// The track of a switch is beside that switch, and not beside the next field's label.
    fn follows_a_checkbox(&self, at: usize) -> bool {
        self.dom.parent(at).is_some_and(|parent| {
            self.dom
                .children(parent)
                .take(3)
                .any(|other| other < at && self.dom[other].kind() == Some(InputKind::Checkbox))
        })
    }

    /// The nearest text, with no other control in between. A closer common ancestor counts for more than the side.
    pub fn beside(&self, at: usize, after_first: bool) -> Option<String> {
        self.dom.ancestors(at).take(LEVELS).find_map(|above| {
            let before = || self.nearest((above + 1..at).rev(), at);
            let after = || self.nearest(self.dom.end(at)..self.dom.end(above), at);
            if after_first { after().or_else(before) } else { before().or_else(after) }
        })
    }

    /// The heading just before an element.
    pub fn heading_before(&self, at: usize) -> Option<String> {
        let text = (0..at).rev().take(REACH).find(|before| self.dom.is_words(*before))?;
        let heading = self.dom.ancestors(text).take(LEVELS).find(|above| self.roles[*above] == Role::Heading)?;
        Some(words::shown_text(self.dom, heading, REACH))
    }

    fn nearest(&self, side: impl Iterator<Item = usize>, at: usize) -> Option<String> {
        let dom = self.dom;
        let is_rival = |other: usize| self.roles[other].is_control() && self.roles[other] != Role::Link;
        let is_wordy = |other: usize| dom.is_words(other) && dom[other].data.contains(char::is_alphanumeric);
        let found =
            side.take(REACH).find(|other| is_wordy(*other) || (is_rival(*other) && !dom.contains(*other, at)))?;
        let apart = || dom.ancestors(found).take_while(|above| !dom.contains(*above, at)).take(LEVELS);
        // A link may say what a box in its row is for, but hardly what to type.
        let is_foreign = |above: usize| self.roles[above] == Role::Link && self.roles[at].is_field();
        let is_taken = |above: usize| {
            is_foreign(above)
                || is_rival(above)
                || self.affordances[above].clickable
                || dom[above].extra().is_some_and(|extra| extra.labelling)
        };
        if !dom[found].is_text() || apart().any(is_taken) {
            return None;
        }
        let holder = apart().find(|above| dom[*above].is(Flag::Block)).or(apart().last()).unwrap_or(found);
        let holds_rival = (holder..dom.end(holder)).take(REACH).any(is_rival);
        let text = words::shown_text(dom, if holds_rival { found } else { holder }, REACH);
        (text.chars().count() <= LONGEST).then_some(text)
    }
}
