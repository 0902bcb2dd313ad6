//! Accessible names, by the W3C's Accessible Name and Description Computation.
//!
//! The specification recurses; this keeps a stack of its own, so no nesting can overflow the real one.

use rustc_hash::FxHashSet;

use super::{
    dom::Dom,
    facts::{Flag, Item},
    generated::Generated,
    words,
};
use crate::{InputKind, Role};

/// An element's name.
#[derive(Default)]
pub(super) struct Name {
    pub text: String,
    /// The items whose words it repeats, and which need no line of their own.
    pub sources: Vec<usize>,
}

/// How the computation came to an item.
#[derive(Clone, Copy, Default)]
struct Route {
    /// Through `aria-labelledby`, which is followed only once.
    referenced: bool,
    /// Through a reference to a hidden element, all of whose content then counts.
    hidden: bool,
    /// Through a reference to text that serves its own purpose elsewhere.
    borrowed: bool,
}

/// The sources of a name, in the order in which they are tried.
#[derive(Clone, Copy)]
enum Source {
    Own,
    Native,
    Content,
    Tooltip,
}

enum Task {
    Visit(usize, Route),
    /// Tries a source, unless words were added since the name had this length.
    Otherwise(usize, Route, Source, usize),
    Space,
}

struct Computation<'a> {
    dom: &'a Dom,
    roles: &'a [Role],
    root: usize,
    /// Whether `text-transform` and counters apply.
    styled: bool,
    name: Name,
    /// The name's length after its last word.
    worded: usize,
    /// Whether it holds text nodes.
    from_text: bool,
    visited: FxHashSet<u32>,
    tasks: Vec<Task>,
}

/// The name of the element at `root`. An element under `aria-hidden` is named all the same: a person sees it.
pub(super) fn compute(dom: &Dom, roles: &[Role], root: usize, styled: bool) -> Name {
    if dom[root].is(Flag::Unrendered) || dom[root].is(Flag::Invisible) {
        return Name::default();
    }
    let (name, visited, mut tasks) = (Name::default(), FxHashSet::default(), Vec::with_capacity(16));
    tasks.push(Task::Visit(root, Route::default()));
    let mut computation = Computation { dom, roles, root, styled, name, worded: 0, from_text: false, visited, tasks };
    while let Some(task) = computation.tasks.pop() {
        match task {
            Task::Visit(at, route) => computation.visit(at, route),
            Task::Otherwise(at, route, source, length) if computation.worded <= length => {
                computation.try_source(at, route, source);
            }
            Task::Otherwise(..) => {}
            Task::Space => computation.name.text.push(' '),
        }
    }
    let Name { text, sources } = computation.name;
    // A no-break space is part of what an author wrote into an attribute, but only pads content.
    let text = if computation.from_text { text.trim() } else { &text };
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        spaced.extend([if spaced.is_empty() { "" } else { " " }, word]);
    }
    Name { text: spaced, sources }
}

impl Computation<'_> {
    fn visit(&mut self, at: usize, route: Route) {
        let item = &self.dom[at];
        let styled = self.dom.styled(at);
        let is_root = item.id == self.dom[self.root].id;
        if !route.hidden && !is_root && (styled.is(Flag::Unrendered) || item.affirms("aria-hidden")) {
            return;
        }
        if item.is(Flag::Block) {
            self.name.text.push(' ');
            self.tasks.push(Task::Space);
        }
        if !route.hidden && styled.is(Flag::Invisible) {
            // A descendant may be visible again.
            return self.push_children(at, route);
        }
        if item.is_text() {
            return self.add_text(at, route);
        }
        let targets = item.extra().filter(|_| !route.referenced).map_or(&[][..], |extra| &extra.labelled_by);
        self.otherwise(at, route, Source::Own);
        self.push_references(targets, Route { referenced: true, ..route });
    }

    fn otherwise(&mut self, at: usize, route: Route, source: Source) {
        self.tasks.push(Task::Otherwise(at, route, source, self.name.text.len()));
    }

    fn push_references(&mut self, ids: &[u32], route: Route) {
        let dom = self.dom;
        for target in ids.iter().rev().filter_map(|id| dom.find(*id)) {
            let is_hidden = |at: usize| dom[at].is(Flag::Unrendered) || dom[at].affirms("aria-hidden");
            let hidden = is_hidden(target)
                || dom[target].is(Flag::Invisible)
                || dom.ancestors(target).any(|above| is_hidden(above) && !dom.contains(above, self.root));
            let borrowed = dom[target].tag() != "label" && !dom.contains(self.root, target);
            let route = Route { hidden: hidden || route.hidden, borrowed: borrowed || route.borrowed, ..route };
            self.tasks.extend([Task::Space, Task::Visit(target, route), Task::Space]);
        }
    }

    fn push_children(&mut self, at: usize, route: Route) {
        // The items below a tree item or a menu item are not part of its name.
        let opens = matches!(self.roles[self.root], Role::TreeItem | Role::MenuItem);
        let wanted = |child: &usize| !(opens && matches!(self.roles[*child], Role::Group | Role::Menu | Role::Tree));
        let start = self.tasks.len();
        self.tasks.extend(self.dom.children(at).filter(wanted).map(|child| Task::Visit(child, route)));
        self.tasks[start..].reverse();
    }

    fn try_source(&mut self, at: usize, route: Route, source: Source) {
        let (item, role) = (&self.dom[at], self.roles[at]);
        let is_root = item.id == self.dom[self.root].id;
        match source {
            Source::Own => {
                if !self.visited.insert(item.id) || (!is_root && self.add_embedded(at, route)) {
                    return;
                }
                match item.stated("aria-label").filter(|_| item.tag() != "slot") {
                    Some(label) => self.add_attribute(at, route, label),
                    None if role == Role::None => self.try_source(at, route, Source::Content),
                    None => {
                        self.otherwise(at, route, Source::Native);
                        self.push_references(&self.native_labels(at), route);
                    }
                }
            }
            Source::Native => match native_text(item) {
                Some(text) => self.add_attribute(at, route, text),
                None => self.try_source(at, route, Source::Content),
            },
            Source::Content => {
                self.otherwise(at, route, Source::Tooltip);
                if !is_root || route.referenced || role.is_named_by_content() {
                    self.push_children(at, route);
                }
            }
            Source::Tooltip if role == Role::None => {}
            Source::Tooltip => self.add_attribute(at, route, last_resort(item).unwrap_or_default()),
        }
    }

    /// The elements that the host language names this one by.
    fn native_labels(&self, at: usize) -> Vec<u32> {
        let caption = match self.dom[at].tag() {
            "fieldset" => "legend",
            "table" => "caption",
            "figure" => "figcaption",
            _ => return self.dom[at].extra().map(|extra| extra.labels.clone()).unwrap_or_default(),
        };
        let children = self.dom.children(at).map(|child| &self.dom[child]);
        children.filter(|child| child.tag() == caption).map(|child| child.id).take(1).collect()
    }

    /// A control inside another's name stands for its value. Returns whether this is such a control.
    fn add_embedded(&mut self, at: usize, route: Route) -> bool {
        let (dom, item) = (self.dom, &self.dom[at]);
        let route = Route { borrowed: true, ..route };
        match (self.roles[at], item.value()) {
            (Role::Slider | Role::SpinButton | Role::ProgressBar | Role::Meter | Role::Scrollbar, value) => {
                let stated = item.stated("aria-valuetext").or(item.stated("aria-valuenow"));
                self.add_attribute(at, route, stated.or(value).unwrap_or_default());
            }
            (Role::Textbox | Role::Searchbox | Role::Combobox | Role::Listbox, Some(value)) => {
                self.add_attribute(at, route, value);
            }
            (role @ (Role::Textbox | Role::Searchbox | Role::Combobox | Role::Listbox), None) => {
                let options: Vec<_> = (at..dom.end(at)).filter(|below| self.roles[*below] == Role::Option).collect();
                if options.is_empty() && role != Role::Listbox {
                    self.push_children(at, route);
                }
                for option in options.into_iter().rev().filter(|option| dom[*option].affirms("aria-selected")) {
                    self.tasks.extend([Task::Space, Task::Visit(option, route), Task::Space]);
                }
            }
            (Role::Menu, _) => {}
            _ => return false,
        }
        true
    }

    fn add_text(&mut self, at: usize, route: Route) {
        let item = &self.dom[at];
        self.from_text = true;
        let counted = item.value().filter(|_| self.styled);
        let generated = item.is(Flag::Generated).then(|| Generated::read(counted.unwrap_or(&item.data)));
        match (&generated, self.dom.styled(at).extra()) {
            (Some(Generated { alternative: Some(text), .. }), _) => self.add_attribute(at, route, text),
            (Some(Generated { shown, .. }), _) => self.add(at, route, shown),
            (None, Some(extra)) if self.styled => {
                self.add(at, route, &words::transform(&item.data, &extra.text_transform, &self.name.text));
            }
            (None, _) if self.styled => self.add(at, route, &item.data),
            (None, _) => {
                // A box that is ticked off keeps its name, and so its ref.
                let mark_struck = !self.roles[self.root].is_checkable();
                words::push_as_drawn(&mut self.name.text, item, &item.data, mark_struck);
                self.note_words(at, route, &item.data);
            }
        }
    }

    fn add_attribute(&mut self, at: usize, route: Route, text: &str) {
        if !text.is_empty() {
            self.name.text.push(' ');
            self.add(at, route, text);
            self.name.text.push(' ');
        }
    }

    fn add(&mut self, at: usize, route: Route, text: &str) {
        self.name.text.push_str(text);
        self.note_words(at, route, text);
    }

    fn note_words(&mut self, at: usize, route: Route, text: &str) {
        if !text.trim_ascii().is_empty() {
            self.worded = self.name.text.len();
            self.name.sources.extend((!route.borrowed && at != self.root).then_some(at));
        }
    }
}

/// The name that the host language gives in an attribute.
fn native_text(item: &Item) -> Option<&str> {
    match (item.tag(), item.kind()) {
        ("input", Some(InputKind::Button)) => item.stated("value"),
        ("input", Some(InputKind::Submit)) => item.stated("value").or((!item.has("value")).then_some("Submit")),
        ("input", Some(InputKind::Reset)) => item.stated("value").or((!item.has("value")).then_some("Reset")),
        ("input", Some(InputKind::Image)) | ("img" | "area", _) => item.stated("alt"),
        ("option" | "optgroup", _) => item.stated("label"),
        _ => item.extra()?.title.as_deref().or(item.stated("xlink:title")),
    }
}

fn last_resort(item: &Item) -> Option<&str> {
    let placeholder = item.stated("placeholder").filter(|_| matches!(item.tag(), "input" | "textarea"));
    item.stated("title").or(placeholder).or(item.stated("aria-placeholder")).or(match item.kind() {
        Some(InputKind::Image) => item.stated("value").or(Some("Submit")),
        Some(InputKind::File) => Some("Choose File"),
        _ => None,
    })
}
