//! Names an element in a way that outlives its ref: by role, name and what stands around it.

use std::{fmt, sync::LazyLock};

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::{
    page::Layout,
    text::{clip, composed},
};

const LONGEST_TEXT: usize = 200;
const MOST_ROW_TEXTS: usize = 8;

/// A text beside a button is its subject, as in "Invoice 17", if it is this short and no sentence.
const LONGEST_SUBJECT: usize = 40;

/// Times and dates, which differ from run to run.
#[expect(clippy::expect_used, reason = "the pattern is a constant")]
static MOMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\d:\d\d|\d{4}-\d\d-\d\d|\d/\d\d?/\d|\d, \d{4}|\d [A-Za-z]{3,9} \d{4}| ago$|^just now$";
    Regex::new(pattern).expect("a valid pattern")
});

/// An element is the one meant only if everything here is true of it, and of no other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Place {
    role: String,
    #[serde(default)]
    name: String,
    /// Texts of its row or card. They are kept even for a lone element, whose row may be another next time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    row: Vec<String>,
    /// Its headings and named containers, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    under: Vec<String>,
    /// A field's `name` attribute, where nothing that shows tells it apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// Nothing told it from a look-alike, so it is never replayed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ambiguous: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Miss {
    #[error("is not on the page")]
    Absent,
    #[error("can't be told from its look-alikes")]
    Ambiguous,
}

impl Place {
    pub fn of(layout: &Layout<'_>, position: usize) -> Self {
        let row = row_texts(layout, position);
        let sections = section_texts(layout, position);
        // The main heading speaks for the page, and often holds a count or a greeting.
        let is_local = layout.sections(position).first().is_some_and(|at| layout.nodes[*at].states.level != Some(1));
        let mut place = Self {
            role: layout.role(position).to_string(),
            name: kept(layout.title(position)),
            row: row.iter().filter(|text| !MOMENT.is_match(text)).take(MOST_ROW_TEXTS).cloned().collect(),
            under: sections.iter().take(usize::from(is_local)).cloned().collect(),
            ..Self::default()
        };
        // More is said only for as long as that leaves a doubt.
        while place.find(layout).is_err() {
            if let Some(section) = sections.get(place.under.len()) {
                place.under.push(section.clone());
            } else if place.row != row {
                place.row.clone_from(&row);
            } else if let (None, Some(field)) = (&place.field, field_of(layout, position)) {
                place.field = Some(field.to_owned());
            } else {
                place.ambiguous = true;
                break;
            }
        }
        place
    }

    pub fn find(&self, layout: &Layout<'_>) -> Result<usize, Miss> {
        let mut matches = (0..layout.nodes.len()).filter(|position| self.matches(layout, *position));
        let first = matches.next().ok_or(Miss::Absent)?;
        let is_alone = matches.all(|other| layout.lead_to_one_place(first, other));
        (is_alone && !self.ambiguous).then_some(first).ok_or(Miss::Ambiguous)
    }

    fn matches(&self, layout: &Layout<'_>, position: usize) -> bool {
        let is_in_row = || {
            let mut row = row_texts(layout, position).into_iter();
            // In order, since "Ada | Bob" is not the row "Bob | Ada".
            self.row.iter().all(|wanted| row.any(|text| text == *wanted))
        };
        layout.nodes[position].reference.is_some()
            && layout.role(position) == self.role.as_str()
            && kept(layout.title(position)) == self.name
            && self.field.as_deref().is_none_or(|field| field_of(layout, position) == Some(field))
            && section_texts(layout, position).starts_with(&self.under)
            && is_in_row()
    }
}

/// A text as a recipe keeps it.
fn kept(text: &str) -> String {
    clip(&composed(text), LONGEST_TEXT).into_owned()
}

fn field_of<'a>(layout: &Layout<'a>, position: usize) -> Option<&'a str> {
    let field = layout.nodes[position].field.as_ref()?;
    [&field.html_name, &field.html_id].into_iter().map(String::as_str).find(|name| !name.is_empty())
}

fn row_texts(layout: &Layout<'_>, position: usize) -> Vec<String> {
    let mut row = layout.row(position);
    if row.is_empty() && !layout.role(position).is_field() && !layout.role(position).is_checkable() {
        let is_subject = |at: &usize| {
            let text = layout.title(*at);
            text.chars().count() <= LONGEST_SUBJECT && !text.ends_with(['.', '!', '?'])
        };
        row.extend(
            layout.text_before(position).filter(is_subject).or_else(|| layout.text_after(position).filter(is_subject)),
        );
    }
    let cells = row.into_iter().flat_map(|at| layout.title(at).split(" | "));
    let cells = cells.map(|cell| cell.trim_matches([' ', '|'])).filter(|cell| cell.contains(char::is_alphanumeric));
    cells.map(kept).collect()
}

fn section_texts(layout: &Layout<'_>, position: usize) -> Vec<String> {
    layout.sections(position).into_iter().map(|at| kept(layout.title(at))).collect()
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.role, self.name)?;
        if !self.row.is_empty() {
            write!(f, " in the row {:?}", self.row.join(" | "))?;
        }
        self.under.iter().try_for_each(|section| write!(f, " under {section:?}"))
    }
}
