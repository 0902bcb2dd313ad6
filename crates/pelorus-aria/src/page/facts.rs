//! What the script in a page reports of one document. `report.js` in the browser crate writes it.

use serde::Deserialize;

use super::rows::Rows;
use crate::{Details, InputKind};

/// The raw facts of one document.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Facts {
    pub(super) url: String,
    pub(super) title: String,
    /// The rendered tree in document order, then any hidden elements that names refer to.
    pub(super) items: Rows,
    /// The modal dialog that makes all else inert.
    pub(super) modal: Option<u32>,
    /// What stands on a backdrop that dims the rest.
    #[serde(default)]
    pub(super) overlay: Option<Overlay>,
    /// The element that the fragment of the address names.
    #[serde(default)]
    pub(super) anchor: Option<u32>,
    /// The frames that are shown.
    pub frames: Vec<Frame>,
    /// Whether anything matched the scope.
    pub matched: bool,
}

const SMALLEST_CANVAS: i64 = 50;

/// The elements in front of a backdrop.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct Overlay {
    /// The largest that has text.
    pub panel: u32,
    pub front: Vec<u32>,
}

/// An element that holds another document.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Frame {
    /// The element's number.
    pub element: u32,
    /// Whether it lies outside the scope, which may yet match something in it.
    pub outside: bool,
}

/// What styles and settings say of an item. The page script's `Flag` is generated from this.
#[derive(Clone, Copy, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "camelCase")]
#[expect(missing_docs, reason = "the rest are named after states in HTML")]
pub enum Flag {
    /// Not part of a line of text.
    Block = 1,
    /// Has no box, as under `display: none`.
    Unrendered = 1 << 1,
    /// Under `visibility: hidden`.
    Invisible = 1 << 2,
    /// Inside a box that has no size and cuts off its content.
    Clipped = 1 << 3,
    /// The cursor turns into a hand here.
    Pointer = 1 << 4,
    /// The cursor offers to move it.
    Grab = 1 << 5,
    Scrolls = 1 << 6,
    Focused = 1 << 7,
    Included = 1 << 8,
    Excluded = 1 << 9,
    /// Outside the scope, and reported only as an ancestor.
    Outside = 1 << 10,
    /// The `content` of `::before` or `::after`, still as CSS.
    Generated = 1 << 11,
    /// A style rule reveals something when the pointer is over it.
    Reveals = 1 << 12,
    Editable = 1 << 13,
    /// Has a `data-` attribute.
    Data = 1 << 14,
    Checked = 1 << 15,
    Mixed = 1 << 16,
    Disabled = 1 << 17,
    Invalid = 1 << 18,
    Filled = 1 << 19,
    /// Lifted over the page, as a menu is.
    Floats = 1 << 20,
    /// Text with a line through it.
    Struck = 1 << 24,
    /// Digits that touch the number before them, and are drawn higher.
    Raised = 1 << 25,
    /// Digits that touch the number before them, and are set off from it in some other way.
    Apart = 1 << 26,
}

/// An element or a text node. It comes as an array, without the fields at the end that are empty.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub(super) struct Item {
    pub depth: u32,
    /// The element's number; 0 for text.
    pub id: u32,
    /// The tag, or the text.
    pub data: String,
    #[serde(default)]
    flags: u32,
    /// Names and values in turn.
    #[serde(default)]
    attributes: Vec<String>,
    #[serde(default)]
    extra: Option<Box<Extra>>,
}

/// The facts that few elements have.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Extra {
    /// The `type` property of a form control; `password` also while a password is revealed.
    pub kind: Option<InputKind>,
    /// What a control holds; for generated content, the same with its counters worked out.
    pub value: Option<String>,
    /// Whether a dialog or a password field stands on something that covers the rest of the page.
    pub over_mask: bool,
    pub form: Option<u32>,
    pub form_action: String,
    pub form_name: String,
    /// Whether a text input is kept out of people's sight.
    pub concealed: bool,
    pub labels: Vec<u32>,
    pub labelled_by: Vec<u32>,
    pub owns: Vec<u32>,
    /// Whether this is the label of a control.
    pub labelling: bool,
    /// The types of the pointer and drag events that it listens to.
    pub listens: Vec<String>,
    /// The text of an SVG element's `title` child.
    pub title: Option<String>,
    /// How many characters are selected in the field that has the focus.
    pub selected_length: u32,
    /// The box of a canvas or an iframe, in the viewport of its document.
    pub bounds: Option<crate::Position>,
    pub text_transform: String,
    pub details: Option<Box<Details>>,
}

impl Item {
    pub fn is_text(&self) -> bool {
        self.id == 0
    }

    /// The tag; empty for text.
    pub fn tag(&self) -> &str {
        if self.is_text() { "" } else { &self.data }
    }

    pub fn is(&self, flag: Flag) -> bool {
        self.flags & flag as u32 != 0
    }

    pub fn extra(&self) -> Option<&Extra> {
        self.extra.as_deref()
    }

    /// Whether it is a canvas that is larger than an icon or a sparkline.
    pub fn is_canvas(&self) -> bool {
        let bounds = self.extra().and_then(|extra| extra.bounds);
        bounds.is_some_and(|bounds| bounds.width.min(bounds.height) >= SMALLEST_CANVAS) && self.tag() == "canvas"
    }

    pub fn kind(&self) -> Option<InputKind> {
        self.extra()?.kind
    }

    pub fn value(&self) -> Option<&str> {
        self.extra()?.value.as_deref()
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.as_chunks().0.iter().map(|[name, value]| (&**name, &**value))
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    /// The attribute's value, unless that is blank.
    pub fn stated(&self, name: &str) -> Option<&str> {
        self.attribute(name).filter(|value| !value.trim_ascii().is_empty())
    }

    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    /// Whether an ARIA attribute is `true`.
    pub fn affirms(&self, name: &str) -> bool {
        self.attribute(name).is_some_and(|value| value.trim_ascii().eq_ignore_ascii_case("true"))
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace()
    }

    /// Whether the page's author named it with ARIA.
    pub fn has_aria_name(&self) -> bool {
        self.stated("aria-label").is_some() || self.extra().is_some_and(|extra| !extra.labelled_by.is_empty())
    }

    /// Whether it listens to any of these types of event.
    pub fn listens(&self, types: &[&str]) -> bool {
        self.extra().is_some_and(|extra| extra.listens.iter().any(|kind| types.contains(&&**kind)))
    }
}
