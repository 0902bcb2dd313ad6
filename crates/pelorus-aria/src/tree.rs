//! The snapshot tree. It is a flat list in document order, so no depth can overflow the stack.

use std::{borrow::Cow, ops::Range};

use serde::{Deserialize, Serialize};

use crate::Ref;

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
pub struct Field {
    /// Its `type` property: `text`, `password`, `submit`, `select-one`, `textarea` and so on.
    pub kind: String,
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
    /// Its box.
    pub position: Position,
    /// The accessible name to the letter, where [`Node::name`] leaves out what only styles it.
    #[serde(skip)]
    pub exact_name: Option<String>,
}

/// A box in CSS pixels, from the top left corner of its document.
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

/// An element, or a run of page text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// Where it came from.
    pub id: NodeId,
    /// How many ancestors it has.
    pub depth: u32,
    /// The ARIA role, or [`Node::TEXT`].
    pub role: Cow<'static, str>,
    /// The exact accessible name; for text, the text.
    pub name: String,
    /// A description guessed from nearby text, for an element with no name.
    pub label: Option<String>,
    /// What a field holds. A password has none.
    pub value: Option<String>,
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
    /// Whether it has a ref only because Playwright gives one to nearly everything.
    pub passive: bool,
    /// For text in a row: each block that is part of it, with a hash of its text.
    pub cells: Vec<(NodeId, u64)>,
    /// Present in a live snapshot taken for the JSON form.
    pub details: Option<Box<Details>>,
}

impl Node {
    /// The role of a run of page text.
    pub const TEXT: &'static str = "text";

    /// The role of a page's root.
    pub const ROOT: &'static str = "WebArea";

    /// A run of page text.
    pub fn text(text: impl Into<String>, depth: u32) -> Self {
        Self { role: Self::TEXT.into(), name: text.into(), depth, ..Self::default() }
    }

    /// Whether this is something to act on.
    pub fn is_interactive(&self) -> bool {
        self.reference.is_some() && !self.passive
    }

    /// Whether this is a run of page text.
    pub fn is_text(&self) -> bool {
        self.role == Self::TEXT
    }

    /// Whether this is a password field.
    pub fn is_password(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.kind == "password")
    }

    /// Whether this is a password field with something in it.
    pub(crate) fn holds_password(&self) -> bool {
        self.is_password() && self.field.as_ref().is_some_and(|field| field.filled)
    }
}

/// One document of the page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameInfo {
    /// Its number, as in [`NodeId::document`].
    pub document: u32,
    /// Its origin as the browser reports it, such as `https://example.com`, or `null` if opaque.
    pub origin: String,
}

/// What a page showed at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The page's address.
    pub url: String,
    /// The page's title.
    pub title: String,
    /// Every node, each directly followed by its descendants.
    pub nodes: Vec<Node>,
    /// The documents that the nodes came from.
    pub frames: Vec<FrameInfo>,
    /// Elements whose ref an earlier snapshot showed and this one doesn't: included on request, or inert now.
    pub aside: Vec<Node>,
    /// The text of a live page in reading order, with the punctuation that the nodes leave out.
    pub prose: String,
}

impl Snapshot {
    /// The position of the node that has this ref.
    pub fn position(&self, reference: Ref) -> Option<usize> {
        self.nodes.iter().position(|node| node.reference == Some(reference))
    }

    /// The element that a ref names, if it is in this snapshot.
    pub fn target(&self, reference: Ref) -> Option<Target> {
        let node = self.nodes.iter().chain(&self.aside).find(|node| node.reference == Some(reference))?;
        let frame = self.frames.iter().find(|frame| frame.document == node.id.document);
        Some(Target { reference, node: node.clone(), origin: frame.map(|frame| frame.origin.clone()) })
    }

    /// The positions of a node's descendants.
    pub fn descendants(&self, position: usize) -> Range<usize> {
        let depth = self.nodes.get(position).map_or(0, |node| node.depth);
        let below = self.nodes.iter().skip(position + 1).take_while(|node| node.depth > depth);
        position + 1..position + 1 + below.count()
    }

    /// The position of each node's parent.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut path: Vec<(usize, u32)> = Vec::new();
        let parent_of = |(position, node): (usize, &Node)| {
            while path.pop_if(|(_, depth)| *depth >= node.depth).is_some() {}
            let parent = path.last().map(|(parent, _)| *parent);
            path.push((position, node.depth));
            parent
        };
        self.nodes.iter().enumerate().map(parent_of).collect()
    }

    /// Whether the page shows these words, however its markup splits or spaces them.
    pub fn shows(&self, text: &str) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        let parts = self.nodes.iter().flat_map(|node| [Some(&node.name), node.value.as_ref()]);
        let page: String = parts.flatten().map(|part| squeeze(part)).collect();
        let wanted = squeeze(text);
        // Styles may show in capitals what was not written so.
        let holds = |page: String| {
            page.contains(&wanted) || (!wanted.contains(char::is_lowercase) && page.to_uppercase().contains(&wanted))
        };
        holds(page) || holds(squeeze(&self.prose))
    }

    /// Lets `edit` rewrite every string that came from the page. This is how secrets leave the tree.
    pub fn edit_text(&mut self, mut edit: impl FnMut(&mut String)) {
        edit(&mut self.url);
        edit(&mut self.title);
        edit(&mut self.prose);
        for node in self.nodes.iter_mut().chain(&mut self.aside) {
            edit(&mut node.name);
            let optional = [&mut node.label, &mut node.value, &mut node.url, &mut node.placeholder];
            optional.into_iter().flatten().for_each(&mut edit);
            if let Some(field) = &mut node.field {
                edit(&mut field.form_action);
            }
            if let Some(details) = &mut node.details {
                edit(&mut details.selector);
                details.exact_name.iter_mut().for_each(&mut edit);
                details.attributes.iter_mut().flat_map(|(name, value)| [name, value]).for_each(&mut edit);
            }
        }
    }
}

/// An element to act on. Only [`Snapshot::target`] makes one, so an invented ref reaches no browser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    reference: Ref,
    node: Node,
    origin: Option<String>,
}

impl Target {
    /// Its ref.
    pub fn reference(&self) -> Ref {
        self.reference
    }

    /// The node as the snapshot had it.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The origin of the document that holds it.
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }
}

impl std::fmt::Display for Target {
    /// As a step names it: `role:button "Subscribe"`. A guessed label is no name, and is left out.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "role:{}", self.node.role)?;
        match self.node.name.as_str() {
            "" => Ok(()),
            name => write!(f, " {name:?}"),
        }
    }
}
