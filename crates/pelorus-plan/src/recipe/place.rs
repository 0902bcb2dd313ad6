//! Names an element in a way that outlives its ref: by role, name and what stands around it.

use std::{fmt, sync::LazyLock};

use pelorus_aria::{Identity, Role};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::markup::Markup;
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
    pub role: String,
    #[serde(default)]
    pub name: String,
    /// Texts of its row or card. They are kept even for a lone element, whose row may be another next time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<String>,
    /// Its headings and named containers, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub under: Vec<String>,
    /// A field's `name` attribute, where nothing that shows tells it apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// Nothing told it from a look-alike, so it is never replayed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ambiguous: bool,
    #[serde(default, skip_serializing_if = "Markup::is_plain")]
    pub markup: Markup,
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
        let Described { role, name, lasting_row, row, sections, named_sections } = Described::of(layout, position);
        // The main heading speaks for the page, and often holds a count or a greeting.
        let is_local =
            layout.named_sections(position).next().is_some_and(|at| layout.nodes[at].states.level != Some(1));
        let most_texts = if is_its_own_subject(layout, position) { 0 } else { MOST_ROW_TEXTS };
        let mut place = Self {
            role: role.to_string(),
            name,
            row: lasting_row.into_iter().filter(|text| !MOMENT.is_match(text)).take(most_texts).collect(),
            under: named_sections.iter().take(usize::from(is_local)).cloned().collect(),
            markup: Markup::of(layout, position),
            ..Self::default()
        };
        // More is said only for as long as that leaves a doubt.
        while place.find(layout).is_err() {
            if let Some(section) = named_sections.get(place.under.len()) {
                place.under.push(section.clone());
            } else if place.row != row {
                place.row.clone_from(&row);
            } else if place.under != sections {
                place.under.clone_from(&sections);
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
        let is_like = layout.nodes[position].reference.is_some()
            && layout.role(position) == self.role.as_str()
            && kept(layout.title(position)) == self.name
            && self.field.as_deref().is_none_or(|field| field_of(layout, position) == Some(field));
        if !is_like {
            return false;
        }
        let Described { row, sections, named_sections, .. } = Described::of(layout, position);
        let mut row = row.iter();
        // In order, since "Ada | Bob" is not the row "Bob | Ada".
        self.row.iter().all(|wanted| row.any(|text| text == wanted))
            && (named_sections.starts_with(&self.under) || sections.starts_with(&self.under))
    }
}

/// An element's [`Identity`], in the form that a file keeps.
struct Described {
    role: Role,
    name: String,
    lasting_row: Vec<String>,
    /// With the values in it too. They may be all that tells two rows apart, and a recipe of version 1 has them.
    row: Vec<String>,
    /// With those that have no name too.
    sections: Vec<String>,
    named_sections: Vec<String>,
}

impl Described {
    fn of(layout: &Layout<'_>, position: usize) -> Self {
        let Identity { role, name, row: mut lasting_row, sections: named_sections } = Identity::of(layout, position);
        let mut row = layout.cells(layout.row(position));
        if row.is_empty() && !role.is_field() && !role.is_checkable() {
            let is_subject = |at: &usize| {
                let text = layout.title(*at);
                text.chars().count() <= LONGEST_SUBJECT && !text.ends_with(['.', '!', '?'])
            };
            let beside = [layout.text_before(position), layout.text_after(position)];
            row = layout.cells(beside.into_iter().flatten().find(is_subject));
            lasting_row.clone_from(&row);
        }
        let all = |texts: Vec<&str>| texts.into_iter().map(kept).collect();
        let sections = layout.sections(position).into_iter().map(|at| layout.title(at)).collect();
        Self {
            role,
            name: kept(name),
            lasting_row: all(lasting_row),
            row: all(row),
            sections: all(sections),
            named_sections: all(named_sections),
        }
    }
}

/// Whether the element's name says which thing it is, as that of one link in a list of links does. What stands around
/// it is then no part of it. A button's name only says what is done to its row.
fn is_its_own_subject(layout: &Layout<'_>, position: usize) -> bool {
    let role = layout.role(position);
    if role == Role::Button || layout.title(position).is_empty() || layout.look_alikes(position).len() > 1 {
        return false;
    }
    match layout.ancestors(position).find(|above| layout.is_item(*above)) {
        Some(item) => leads_marked_item(layout, position, item),
        // Else only a text beside it could be its subject.
        None => {
            leads_plain_item(layout, position)
                || layout.text_before(position).or_else(|| layout.text_after(position)).is_none()
        }
    }
}

/// Whether the element starts its row, as one of its like starts another.
fn leads_marked_item(layout: &Layout<'_>, position: usize, item: usize) -> bool {
    let leader = |item: usize| layout.descendants(item).find(|at| !layout.title(*at).is_empty());
    let is_peer = |at: usize| at != position && layout.role(at) == layout.role(position);
    let mut items = layout.siblings(item).filter(|at| layout.is_item(*at));
    leader(item) == Some(position) && items.any(|other| leader(other).is_some_and(is_peer))
}

/// The tree leaves out the items of a plain list, so each of them starts with one of the element's like.
fn leads_plain_item(layout: &Layout<'_>, position: usize) -> bool {
    let is_like = |at: &usize| layout.role(*at) == layout.role(position);
    let likes = || layout.siblings(position).filter(is_like);
    layout.parent(position).is_some_and(|parent| layout.role(parent) == Role::List && is_like(&(parent + 1)))
        && likes().count() > 2
        && likes().all(|at| layout.look_alikes(at).len() == 1)
}

/// A text as a recipe keeps it.
fn kept(text: &str) -> String {
    clip(&composed(text), LONGEST_TEXT).into_owned()
}

fn field_of<'a>(layout: &Layout<'a>, position: usize) -> Option<&'a str> {
    let field = layout.nodes[position].field.as_ref()?;
    [&field.html_name, &field.html_id].into_iter().map(String::as_str).find(|name| !name.is_empty())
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
