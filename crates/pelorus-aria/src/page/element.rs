//! Decides which elements get a line, and describes them.

use super::{
    affordance::{self, Affordance},
    arrow,
    dom::Dom,
    facts::{Flag, Overlay},
    label::Labeller,
    layers::Layers,
    look,
    name::{self, Name},
    roles, states, words,
};
use crate::{Format, Node, NodeId, Role, SnapshotOptions};

/// A longer `title` on an empty element is data for programs.
const LONGEST_TOOLTIP: usize = 120;

/// An element with a line of its own.
pub(super) struct Described {
    pub node: Node,
    pub wants_ref: bool,
    /// Whether only the options gave it a ref.
    pub on_request: bool,
    /// Whether it is a frame outside the scope, which stays only if the scope is found in it.
    pub outside: bool,
}

impl Described {
    /// A node that gets no ref.
    pub fn plain(node: Node) -> Self {
        Self { node, wants_ref: false, on_request: false, outside: false }
    }
}

/// One document, with all that is known of its elements.
pub(super) struct Document<'a> {
    pub number: u32,
    pub dom: Dom,
    pub roles: Vec<Role>,
    /// For each item, whether a name already says what it shows.
    pub repeated: Vec<bool>,
    pub options: &'a SnapshotOptions,
    pub layers: Layers,
    affordances: Vec<Affordance>,
    holds_target: Vec<bool>,
    holds_widget: Vec<bool>,
    holds_words: Vec<bool>,
    disabled: Vec<bool>,
    /// Inside an element that reads as one piece, whatever its markup.
    in_leaf: Vec<bool>,
}

impl<'a> Document<'a> {
    pub fn new(number: u32, dom: Dom, overlay: Option<&Overlay>, options: &'a SnapshotOptions) -> Self {
        let mut roles = roles::roles(&dom);
        let layers = Layers::new(&dom, &mut roles, overlay);
        let affordances = affordance::affordances(&dom, &roles);
        let is_leaf =
            |at: usize| roles[at].is_control() && roles[at].is_named_by_content() && roles[at] != Role::TreeItem;
        Self {
            number,
            repeated: dom.any_around(|at| dom[at].is(Flag::Editable)),
            holds_target: dom.any_within(|at| affordances[at].control || affordances[at].clickable),
            holds_widget: dom
                .any_within(|at| (affordances[at].control && roles[at] != Role::Link) || affordances[at].clickable),
            holds_words: dom.any_within(|at| dom.is_words(at) || dom[at].stated("alt").is_some()),
            disabled: dom.any_around(|at| dom[at].affirms("aria-disabled")),
            in_leaf: dom.any_around(is_leaf),
            dom,
            roles,
            options,
            layers,
            affordances,
        }
    }

    /// Describes the element if it is worth a line.
    pub fn describe(&mut self, at: usize) -> Option<Box<Described>> {
        let (item, role) = (&self.dom[at], self.roles[at]);
        if item.is_text() || item.is(Flag::Outside) {
            let frame = || Box::new(Described { outside: true, ..Described::plain(self.node(at).0) });
            return (role == Role::Iframe).then(frame);
        }
        let shown = self.dom.is_shown(at);
        let included =
            item.is(Flag::Included) || (shown && self.options.include_roles.iter().any(|other| other == role.as_str()));
        let actionable = self.affordances[at].any();
        if !(included || actionable || (shown && self.tells_something(at))) {
            return None;
        }
        let (node, sources) = self.node(at);
        for source in sources {
            self.repeated[source] = true;
        }
        Some(Box::new(Described {
            node,
            wants_ref: included || actionable,
            on_request: included && !actionable,
            outside: false,
        }))
    }

    /// Whether an element that can't be acted on helps to read the page.
    fn tells_something(&self, at: usize) -> bool {
        let item = &self.dom[at];
        let is_icon =
            || !self.holds_words[at] && item.stated("title").is_some_and(|title| title.len() <= LONGEST_TOOLTIP);
        match self.roles[at] {
            Role::Iframe => true,
            Role::Img | Role::ProgressBar | Role::Meter => !self.repeated[at],
            _ if self.repeated[at] || self.in_leaf[at] => false,
            Role::None => false,
            // An item of prose and links reads as well without a line around it.
            Role::ListItem if !self.holds_widget[at] => item.has_aria_name() || item.has("aria-current"),
            Role::Generic
            | Role::Paragraph
            | Role::List
            | Role::RowGroup
            | Role::Cell
            | Role::GridCell
            | Role::RowHeader
            | Role::Caption
            | Role::Term
            | Role::Definition
            | Role::Code
            | Role::Emphasis
            | Role::Strong
            | Role::Subscript
            | Role::Superscript
            | Role::Time
            | Role::Mark
            | Role::Insertion
            | Role::Math
            | Role::Document => item.has_aria_name() || item.affirms("aria-busy") || is_icon(),
            _ => true,
        }
    }

    /// A node that only says which element it came from.
    pub fn bare_node(&self, at: usize) -> Node {
        let item = &self.dom[at];
        let details = item.extra().and_then(|extra| extra.details.clone());
        Node { id: NodeId { document: self.number, element: item.id }, details, ..Node::default() }
    }

    /// The element as a node, and the items that its line repeats.
    pub fn node(&self, at: usize) -> (Node, Vec<usize>) {
        let (item, affordance) = (&self.dom[at], self.affordances[at]);
        let role = match (self.roles[at], item.tag()) {
            (Role::Generic, "section") => Role::Region,
            (Role::None, "img") => Role::Img,
            (Role::None | Role::Generic, _) if item.is_canvas() => Role::Img,
            (Role::None | Role::Emphasis | Role::Strong | Role::Insertion, _) => Role::Generic,
            (role, _) => role,
        };
        let exact = self.options.format == Format::Json;
        let Name { text, mut sources } =
            if self.shows_name(at) { name::compute(&self.dom, &self.roles, at, false) } else { Name::default() };
        let mut node = Node {
            url: item.attribute("href").filter(|_| role == Role::Link).map(|href| href.trim().to_owned()),
            role,
            name: words::tidy(&text),
            value: states::value(item, role),
            states: states::states(&self.dom, at, role),
            field: states::field(item, self.number),
            name_is_text: sources.iter().any(|source| self.dom.is_shown(*source))
                || (role == Role::Img && !text.is_empty()),
            clickable: affordance.clickable,
            bounds: item
                .extra()
                .and_then(|extra| extra.bounds)
                .filter(|_| role == Role::Iframe || item.is_canvas())
                .map(Box::new),
            modal: role.is_dialog() && item.extra().is_some_and(|extra| extra.over_mask),
            guess: if affordance.clickable { states::guess(item) } else { states::guess_chosen(item, role) },
            ..self.bare_node(at)
        };
        if affordance.control || affordance.clickable {
            node.look = look::look(&self.dom, at, role, |below| self.is_target(below));
            node.has_arrow = role != Role::Link && arrow::has_arrow(&self.dom, at);
        }
        node.undrawn_rows = states::undrawn_rows(&self.dom, at);
        node.row_index = item
            .attribute("aria-rowindex")
            .filter(|_| role == Role::Row)
            .and_then(|index| index.trim_ascii().parse().ok());
        node.is_included = item.is(Flag::Included);
        node.is_named_by_placeholder =
            role.is_field() && item.stated("placeholder").is_some_and(|hint| words::tidy(hint) == node.name);
        node.states.disabled |= affordance.control && self.disabled[at];
        node.states.scrollable = affordance.scrollable;
        node.states.draggable = affordance.draggable;
        node.states.droppable = affordance.droppable;
        node.placeholder =
            item.stated("placeholder").map(words::tidy).filter(|text| role.is_field() && *text != node.name);
        if role.is_field() && node.field.is_none() && node.value.is_none() && !self.holds_targets_below(at) {
            node.value = Some(words::shown_text(&self.dom, at, usize::MAX)).filter(|text| !text.is_empty());
            sources.extend(at + 1..self.dom.end(at));
        }
        if let Some(details) = &mut node.details {
            details.exact_name = Some(name::compute(&self.dom, &self.roles, at, true).text);
        }
        let has_name = node
            .details
            .as_ref()
            .and_then(|details| details.exact_name.as_ref())
            .is_some_and(|name| !words::tidy(name).is_empty());
        if node.name.is_empty() && !has_name {
            node.label = self.label(at, exact).or_else(|| node.has_arrow.then(|| self.labeller().column_header(at))?);
        } else if affordance.control && !node.name.contains(char::is_alphanumeric) {
            node.label = item.stated("title").map(words::tidy).filter(|title| *title != node.name);
        }
        (node, sources)
    }

    /// Whether the item is a control, by its role or by its listeners.
    pub fn is_target(&self, at: usize) -> bool {
        self.affordances[at].control || self.affordances[at].clickable
    }

    pub fn holds_targets_below(&self, at: usize) -> bool {
        self.dom.children(at).any(|child| self.holds_target[child])
    }

    /// The name of a row or a cell would only repeat the lines below it.
    fn shows_name(&self, at: usize) -> bool {
        self.dom[at].has_aria_name()
            || match self.roles[at] {
                Role::Row => false,
                role if role.is_cell() || role == Role::Tooltip => !self.holds_targets_below(at),
                _ => true,
            }
    }

    fn labeller(&self) -> Labeller<'_> {
        Labeller { dom: &self.dom, roles: &self.roles, affordances: &self.affordances }
    }

    /// In YAML a label has to earn its tokens: it goes to what is acted on and has no text to know it by.
    fn label(&self, at: usize, exact: bool) -> Option<String> {
        let (role, affordance) = (self.roles[at], self.affordances[at]);
        let labeller = self.labeller();
        let is_place = affordance.area || affordance.scrollable || affordance.droppable;
        if role.is_field() || role.is_checkable() || role == Role::Listbox {
            labeller.for_field(at)
        } else if (affordance.control || affordance.clickable || affordance.draggable)
            && !is_place
            && !self.holds_words[at]
        {
            labeller.for_icon(at)
        } else if is_place || exact || self.dom[at].is(Flag::Included) {
            let empty = || (is_place && !self.holds_words[at]).then(|| labeller.beside(at, false)).flatten();
            labeller.opening_heading(at).or_else(|| labeller.heading_before(at)).or_else(empty)
        } else {
            None
        }
    }
}
