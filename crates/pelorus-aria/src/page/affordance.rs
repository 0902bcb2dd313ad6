//! What can be done to each element, beyond what its role says.

use super::{
    dom::Dom,
    facts::{Flag, Item},
};
use crate::Role;

const PRESS_EVENTS: [&str; 10] = [
    "click",
    "dblclick",
    "auxclick",
    "contextmenu",
    "mousedown",
    "mouseup",
    "pointerdown",
    "pointerup",
    "touchstart",
    "touchend",
];
const HOVER_EVENTS: [&str; 4] = ["mouseenter", "mouseover", "pointerenter", "pointerover"];
/// Attributes by which libraries that listen on the document mark what they handle.
const ACTION_ATTRIBUTES: [&str; 9] = [
    "data-action",
    "data-toggle",
    "data-bs-toggle",
    "data-dismiss",
    "data-bs-dismiss",
    "data-href",
    "jsaction",
    "phx-click",
    "aria-haspopup",
];
/// A control of more items than this is a container.
const LARGEST_CONTROL: usize = 60;
const DROP_CLASSES: [&str; 5] = ["dropzone", "drop-zone", "droppable", "drop-target", "drop-area"];

/// Why an element gets a ref.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "the reasons are independent of each other")]
pub(super) struct Affordance {
    /// Its role is that of a control.
    pub control: bool,
    /// It reacts to the pointer with no role to say so.
    pub clickable: bool,
    pub scrollable: bool,
    pub draggable: bool,
    pub droppable: bool,
    /// A part of the page that its author set apart. Dragging by pointer events may end there, and leaves no other sign.
    pub area: bool,
}

impl Affordance {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// The affordance of each item.
pub(super) fn affordances(dom: &Dom, roles: &[Role]) -> Vec<Affordance> {
    let is_control = |at: usize| roles[at].is_control() && dom.is_shown(at);
    // A click anywhere on these goes to one control.
    let claimed = dom.any_around(|at| (is_control(at) && !holds_items(roles[at])) || is_label(&dom[at]));
    let holds_control = dom.any_within(is_control);
    let holds_free_words = dom.any_within(|at| !claimed[at] && dom.is_words(at));

    let mut all = vec![Affordance::default(); dom.len()];
    for at in (1..dom.end(0)).filter(|at| !dom[*at].is_text() && dom.is_shown(*at)) {
        let (item, role) = (&dom[at], roles[at]);
        let found = &mut all[at];
        found.control = is_control(at) || (!holds_control[at] && role == Role::GridCell);
        found.scrollable = item.is(Flag::Scrolls);
        // The root of a React application listens to everything, on behalf of its content.
        if item.tag() == "body" || role == Role::Iframe || item.listens(&["gotpointercapture"]) {
            continue;
        }
        found.draggable = item.affirms("draggable") || item.is(Flag::Grab);
        found.droppable = takes_drops(item) && !role.is_field();
        found.area = is_area(item, role) && !claimed[at];
        found.clickable = match () {
            () if found.control || is_label(item) => false,
            () if claimed[at] => item.listens(&PRESS_EVENTS) && is_part_of_its_own(dom, at, &claimed),
            () if holds_control[at] => holds_free_words[at] && (is_pressable(item, role) || answers_hover(item)),
            () => is_pressable(item, role) || invites(item, role),
        };
    }
    delegate(dom, roles, &mut all);
    all
}

/// Whether an element in a control shows something, and not all that the control does, as the cross on a tab does.
fn is_part_of_its_own(dom: &Dom, at: usize, claimed: &[bool]) -> bool {
    let is_icon = |at: usize| match dom[at].tag() {
        "svg" | "img" | "i" => true,
        "" | "slot" => dom[at].is(Flag::Generated),
        _ => dom.end(at) == at + 1 && dom[at].has("class"),
    };
    let content = |at: usize| {
        let inside = || (at..dom.end(at)).take(LARGEST_CONTROL);
        (inside().filter(|at| dom.is_words(*at)).count(), inside().filter(|at| is_icon(*at)).count())
    };
    let control = dom.ancestors(at).take(LARGEST_CONTROL).take_while(|above| claimed[*above]).last().unwrap_or(at);
    match (content(at), content(control)) {
        _ if dom.end(control) - control > LARGEST_CONTROL => true,
        ((0, icons), (words, all_icons)) => icons > 0 && (words > 0 || icons < all_icons),
        ((words, _), (all_words, _)) => words < all_words,
    }
}

fn holds_items(role: Role) -> bool {
    matches!(role, Role::Listbox | Role::TreeItem | Role::Combobox)
}

fn is_label(item: &Item) -> bool {
    item.extra().is_some_and(|extra| extra.labelling)
}

fn is_pressable(item: &Item, role: Role) -> bool {
    item.is(Flag::Pointer) || item.listens(&PRESS_EVENTS) || (role == Role::Row && item.has("aria-selected"))
}

fn answers_hover(item: &Item) -> bool {
    item.is(Flag::Reveals) || item.listens(&HOVER_EVENTS)
}

/// The weaker signs, which count only where no control inside explains them.
fn invites(item: &Item, role: Role) -> bool {
    let in_tab_order = item.attribute("tabindex").is_some_and(|index| !index.trim_ascii().starts_with('-'));
    answers_hover(item)
        || ACTION_ATTRIBUTES.iter().any(|name| item.has(name))
        || (in_tab_order
            && !item.is(Flag::Scrolls)
            && !matches!(role, Role::TabPanel | Role::Region | Role::Dialog | Role::Main))
        || (matches!(item.tag(), "video" | "audio") && item.has("controls"))
        || role == Role::Scrollbar
}

fn takes_drops(item: &Item) -> bool {
    item.listens(&["drop", "dragover", "dragenter"])
        || item.attribute("aria-dropeffect").is_some_and(|effect| effect != "none")
        || item.classes().any(|class| DROP_CLASSES.iter().any(|word| class.ends_with(word)))
}

fn is_area(item: &Item, role: Role) -> bool {
    match role {
        _ if item.is_canvas() => true,
        Role::Region | Role::Application => true,
        Role::Group | Role::List | Role::ListItem | Role::Article | Role::Figure | Role::Cell => item.has_aria_name(),
        Role::Generic => item.has_aria_name() && item.is(Flag::Block),
        _ => false,
    }
}

/// A list that listens for its items makes each of them clickable: a click on its middle would hit one by chance.
fn delegate(dom: &Dom, roles: &[Role], all: &mut [Affordance]) {
    let holds_target = dom.any_within(|at| all[at].control || all[at].clickable);
    for at in 1..dom.end(0) {
        let listens = dom[at].listens(&PRESS_EVENTS) && !dom[at].listens(&["gotpointercapture"]);
        if !(all[at].clickable && (listens || dom[at].is(Flag::Pointer))) || roles[at] == Role::Row {
            continue;
        }
        let Some(items) = items_of(dom, at) else { continue };
        let listed =
            items.iter().all(|item| matches!(roles[*item], Role::ListItem | Role::Row) || dom[*item].is(Flag::Data));
        // A hand over the whole of something that is no list means one target, such as a card.
        if !listed && dom[at].is(Flag::Pointer) {
            continue;
        }
        all[at].clickable = !listed;
        for item in items {
            let cells: Vec<_> = dom.children(item).filter(|cell| roles[*cell].is_cell()).collect();
            let by_cell = !cells.is_empty() && cells.iter().all(|cell| dom[*cell].is(Flag::Data));
            for target in if by_cell { cells } else { vec![item] } {
                all[target].clickable |= !holds_target[target];
            }
        }
    }
}

/// The children, below any lone wrappers, if there are several and all of one kind.
fn items_of(dom: &Dom, mut at: usize) -> Option<Vec<usize>> {
    for _ in 0..4 {
        let is_content = |child: &usize| match dom[*child].tag() {
            "" => dom.is_words(*child),
            "thead" | "tfoot" | "caption" | "colgroup" | "br" | "hr" => false,
            _ => dom.is_shown(*child),
        };
        let children: Vec<_> = dom.children(at).filter(is_content).collect();
        let kind = |child: usize| match dom[child].tag() {
            tag @ ("li" | "tr") => (tag, None),
            tag => (tag, dom[child].classes().next()),
        };
        match children[..] {
            [only] if dom[only].tag() != "svg" => at = only,
            [first, _, ..] if !dom[first].is_text() && children.iter().all(|child| kind(*child) == kind(first)) => {
                return Some(children);
            }
            _ => break,
        }
    }
    None
}
