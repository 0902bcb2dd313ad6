//! One node of a snapshot.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{InputKind, Look, Ref, Role};

/// Which DOM element a node came from. Unlike a ref, every node has one, and it outlives a renaming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId {
    /// The document's number, which a browser never issues twice; 0 in a snapshot read from a file.
    pub document: u32,
    /// The element's number in that document. Text has the number of the block that holds it.
    pub element: u32,
}

/// The state of something that can be ticked or pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Toggle {
    /// Not ticked.
    Off,
    /// Ticked.
    On,
    /// Half-ticked, which never counts as ticked.
    Mixed,
}

/// The states of an element. `None` means that the state does not apply to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "the states are independent of each other")]
pub struct States {
    /// Whether a checkbox, radio button or switch is ticked.
    pub checked: Option<Toggle>,
    /// Whether a toggle button is down.
    pub pressed: Option<Toggle>,
    /// Whether what it controls is open.
    pub expanded: Option<bool>,
    /// The level of a heading or tree item.
    pub level: Option<u8>,
    /// Chosen among options, tabs or rows.
    pub selected: bool,
    /// Takes no input.
    pub disabled: bool,
    /// Its value can't be edited.
    pub readonly: bool,
    /// Must be filled in.
    pub required: bool,
    /// The page marks its value as wrong.
    pub invalid: bool,
    /// Has the keyboard focus.
    pub focused: bool,
    /// The page marks it as still loading.
    pub busy: bool,
    /// The current page, step or date of a set.
    pub current: bool,
    /// Holds more than it shows, and scrolls.
    pub scrollable: bool,
    /// Can be dragged.
    pub draggable: bool,
    /// Takes what is dropped on it.
    pub droppable: bool,
}

/// How a form control is built. A file tells no more than `kind` and `filled`, and those not always.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent of each other")]
pub struct Field {
    /// Its `type` property.
    pub kind: InputKind,
    /// The `autocomplete` attribute, in lower case.
    pub autocomplete: String,
    /// The `name` attribute.
    pub html_name: String,
    /// The `id` attribute.
    pub html_id: String,
    /// The `inputmode` attribute.
    pub input_mode: String,
    /// The `maxlength` attribute.
    pub max_length: Option<u32>,
    /// The form that owns it.
    pub form: Option<NodeId>,
    /// The absolute address to which that form is sent.
    pub form_action: String,
    /// The `name` and `id` of that form, for an input that takes text.
    pub form_name: String,
    /// Whether it is kept out of people's sight, as a decoy for autofill or a trap for robots is.
    pub concealed: bool,
    /// Whether it says that it opens a list of options.
    pub has_list: bool,
    /// Whether it is a password field that stands on something that covers the rest of the page.
    pub over_mask: bool,
    /// Whether it holds a value, which is all that is known of a password.
    pub filled: bool,
}

/// What only the JSON form tells of an element of a live page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Details {
    /// The tag, in lower case.
    pub tag: String,
    /// CSS that matches it alone in its document; ` >>> ` steps into a shadow root.
    pub selector: String,
    /// All its attributes, with a password masked.
    pub attributes: Vec<(String, String)>,
    /// Its box, from the top left corner of its document.
    pub position: Position,
    /// The accessible name to the letter, where [`Node::name`] leaves out what only styles it.
    #[serde(skip)]
    pub exact_name: Option<String>,
}

/// A box in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The left edge.
    pub x: i64,
    /// The top edge.
    pub y: i64,
    /// The width.
    pub width: i64,
    /// The height.
    pub height: i64,
}

/// Joins what an icon is called to the text that it stands by, in a label.
pub(crate) const BESIDE: &str = ", beside ";

/// An element, or a run of page text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent of each other")]
pub struct Node {
    /// Where it came from.
    pub id: NodeId,
    /// How many ancestors it has.
    pub depth: u32,
    /// What kind of thing it is.
    pub role: Role,
    /// The name of its role, if that is [`Role::Unknown`].
    pub unknown_role: Option<Box<str>>,
    /// The exact accessible name; for text, the text.
    pub name: String,
    /// A description guessed from nearby text, for an element with no name.
    pub label: Option<String>,
    /// What a field holds. A password has none.
    pub value: Option<String>,
    /// For a heading whose box on the page ends before its parent does, how many nodes follow it there.
    pub section_length: Option<u32>,
    /// A link's address.
    pub url: Option<String>,
    /// Present on whatever can be acted on.
    pub reference: Option<Ref>,
    /// Its states.
    pub states: States,
    /// Present on native inputs, buttons, selects and text areas.
    pub field: Option<Box<Field>>,
    /// The hint in an empty field, where it differs from the name.
    pub placeholder: Option<String>,
    /// States guessed from the classes and attributes of a control with no role, such as `selected`.
    pub guess: Option<String>,
    /// Whether the name is the text that the element shows, which no child then repeats.
    pub name_is_text: bool,
    /// Whether it reacts to the pointer although its role doesn't say so.
    pub clickable: bool,
    /// Whether it is a dialog on a backdrop, which keeps the rest of the page out of reach.
    pub modal: bool,
    /// Whether it has a ref only because Playwright gives one to nearly everything.
    pub passive: bool,
    /// For text in a row: each block that is part of it, with a hash of its text.
    pub cells: Vec<(NodeId, u64)>,
    /// Whether a modal dialog's backdrop lies over it.
    pub is_covered: bool,
    /// Whether it is part of a menu or a panel that floats over the page for the moment.
    pub is_popup: bool,
    /// Whether the options' `include` matched it.
    pub is_included: bool,
    /// Whether it is a field whose name is only its placeholder.
    pub is_named_by_placeholder: bool,
    /// Whether its markup says that it opens a list: by `aria-haspopup`, a class, or an icon of an arrow.
    pub has_arrow: bool,
    /// Whether it is a grid that says that it has rows before, and after, those that it draws.
    pub undrawn_rows: [bool; 2],
    /// A row's number in its grid. With pinned columns, a row is drawn in several parts that share it.
    pub row_index: Option<u32>,
    /// The box of a canvas or an iframe of a live page, in the viewport of its tab.
    pub bounds: Option<Box<Position>>,
    /// How a control is drawn.
    pub look: Look,
    /// Which of the snapshot's [`blocks`](crate::Snapshot::blocks) it is in.
    pub blocks: Range<usize>,
    /// Present in a live snapshot taken for the JSON form.
    pub details: Option<Box<Details>>,
}

impl Node {
    /// A run of page text.
    pub fn text(text: impl Into<String>, depth: u32) -> Self {
        Self { role: Role::Text, name: text.into(), depth, ..Self::default() }
    }

    /// The name of its role, also of one that pelorus does not know.
    pub fn role_name(&self) -> &str {
        self.unknown_role.as_deref().unwrap_or(self.role.as_str())
    }

    /// Whether this is something to act on.
    pub fn is_interactive(&self) -> bool {
        self.reference.is_some() && !self.passive
    }

    /// Whether this is a run of page text.
    pub fn is_text(&self) -> bool {
        self.role == Role::Text
    }

    /// Whether this is a link to another place, and not one that only runs a script.
    pub fn leads_away(&self) -> bool {
        let is_place = |url: &String| !url.is_empty() && !url.ends_with('#') && !url.starts_with("javascript:");
        self.role == Role::Link && self.url.as_ref().is_some_and(is_place)
    }

    /// Whether this is an input of a live page that opens a list of options, whatever its role.
    pub fn opens_list(&self) -> bool {
        let is_input = |field: &Field| matches!(field.kind, InputKind::Text | InputKind::Search);
        self.id.document != 0
            && self
                .field
                .as_ref()
                .is_some_and(|field| is_input(field) && (field.has_list || self.role == Role::Combobox))
    }

    /// Whether this is a `select` element, whose options the browser draws.
    pub fn is_native_select(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.kind.is_select())
    }

    /// Whether a control with no role is on or off, if its classes or attributes say either.
    pub fn guessed_toggle(&self) -> Option<Toggle> {
        self.guess.as_deref()?.split(',').find_map(|word| match word {
            "checked" | "on" => Some(Toggle::On),
            "unchecked" | "off" => Some(Toggle::Off),
            _ => None,
        })
    }

    /// What its markup calls an icon whose label goes on to say what it is beside.
    pub fn icon_name(&self) -> Option<&str> {
        Some(self.label.as_deref()?.split_once(BESIDE)?.0)
    }

    /// Whether this is a button that sends its form.
    pub fn sends_form(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.kind == InputKind::Submit && field.form.is_some())
    }

    /// What people call a field that nothing names, where its kind says what it takes: "password" or "date".
    pub fn kind_as_name(&self) -> Option<&'static str> {
        let is_nameless = self.name.is_empty() && self.label.is_none();
        self.field.as_ref().filter(|field| is_nameless && field.kind.is_notable()).map(|field| field.kind.as_str())
    }

    /// Whether this is a password field.
    pub fn is_password(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.kind == InputKind::Password)
    }

    /// Lets `edit` rewrite every string that came from the page.
    pub(crate) fn edit_text(&mut self, mut edit: impl FnMut(&mut String)) {
        edit(&mut self.name);
        let optional = [&mut self.label, &mut self.value, &mut self.url, &mut self.placeholder];
        optional.into_iter().flatten().for_each(&mut edit);
        if let Some(field) = &mut self.field {
            edit(&mut field.form_action);
        }
        if let Some(details) = &mut self.details {
            edit(&mut details.selector);
            details.exact_name.iter_mut().for_each(&mut edit);
            details.attributes.iter_mut().flat_map(|(name, value)| [name, value]).for_each(&mut edit);
        }
        if !self.look.marks.is_empty() {
            edit(&mut self.look.marks);
        }
    }

    /// Whether this is a password field with something in it.
    pub(crate) fn holds_password(&self) -> bool {
        self.is_password() && self.field.as_ref().is_some_and(|field| field.filled)
    }
}
