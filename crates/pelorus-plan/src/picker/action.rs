//! What a reading of an instruction would do to a control.

use pelorus_aria::{InputKind, Node, Ref, Role, Toggle};
use pelorus_core::{Action, MouseButton};

use super::{
    grammar::{Intent, intents},
    tokens::tokenize,
    vocabulary::{UNFOLDING, Verb},
};
use crate::page::{Layout, words};

/// What `instruction` does to a control that something else has chosen for it. Without a verb and a
/// value that are beyond doubt, that is to click the control or to tick it.
pub(crate) fn action_for(instruction: &str, layout: &Layout<'_>, position: usize) -> Option<Action> {
    let intents = intents(&tokenize(instruction));
    let (named, with_verb) = intents.split_first()?;
    let mut actions =
        with_verb.iter().filter(|intent| !intent.is_guess).filter_map(|intent| action_on(intent, layout, position));
    let Some(action) = actions.next() else {
        // The wish may be to untick a ticked box.
        let is_ticked = layout.nodes[position].states.checked == Some(Toggle::On);
        return if with_verb.is_empty() && !is_ticked { action_on(named, layout, position) } else { None };
    };
    actions.all(|other| other == action).then_some(action)
}

/// `None` if the verb does not suit the control.
pub(super) fn action_on(intent: &Intent, layout: &Layout<'_>, position: usize) -> Option<Action> {
    let node = &layout.nodes[position];
    if let Some(select) = layout.select_of(position) {
        let sorts = intent.verb == Verb::Sort && layout.title(select).to_lowercase().contains("sort");
        if !(sorts || matches!(intent.verb, Verb::Choose | Verb::Opt)) {
            return None;
        }
        return Some(Action::Select { r#ref: layout.nodes[select].reference?, options: vec![node.name.clone()] });
    }
    let role = layout.role(position);
    // A scrollable area or the page itself has a ref, and is no button.
    if !(role.is_control() || node.clickable || role == Role::GridCell) {
        return None;
    }
    let r#ref = node.reference?;
    let is_checkable = role.is_checkable();
    let heads_a_column =
        || layout.ancestors(position).take(3).chain([position]).any(|at| layout.role(at) == Role::ColumnHeader);
    let is_in_navigation =
        || role == Role::Generic && layout.ancestors(position).any(|above| layout.role(above) == Role::Navigation);
    let is_drawn = is_drawn_drop_down(node) || (!role.is_field() && layout.looks_like_drop_down(position));
    // To set such a field is to choose the option that the text brings up. A search's suggestions are not its value.
    let suggests = node.opens_list() && !intent.text.contains("{{") && !is_for_searching(layout, position);
    let is_pressed = node.states.pressed == Some(Toggle::On);
    let has_options = || layout.subtree(position).take(4).any(|at| layout.select_of(at) == Some(position));
    let select = || Action::Select { r#ref, options: vec![intent.text.clone()] };
    let click = |double, button| Action::Click { r#ref, double, button, modifiers: Vec::new() };
    Some(match intent.verb {
        Verb::Fill | Verb::Set | Verb::DropDown if is_drawn => select(),
        Verb::Set | Verb::DropDown if suggests => select(),
        Verb::Fill | Verb::Set | Verb::Clear if role.is_field() && !is_drawn && !has_options() => {
            Action::Fill { r#ref, text: intent.text.clone() }
        }
        Verb::Choose
            if intent.selects_row() && selection_box(layout, position).map_or(is_checkable, |it| it != position) =>
        {
            return None;
        }
        // Beside a button that marks it so, the box only selects its row.
        Verb::Check if row_has_button_for(layout, position, &intent.text) => return None,
        Verb::Named | Verb::Choose | Verb::Check if is_checkable => Action::Check { r#ref },
        Verb::Opt if role.is_radio() => Action::Check { r#ref },
        // A second click would release it.
        Verb::Choose | Verb::Opt if is_pressed => Action::Check { r#ref },
        Verb::Opt if node.states.pressed.is_some() => Action::click(r#ref),
        Verb::Named if role == Role::Row => return None,
        // The item's title begins with what its arrow is called.
        Verb::Named
            if intent.target.terms.first().is_some_and(|term| UNFOLDING.contains(&term.word.as_str()))
                && !role.is_control() =>
        {
            Action::click(toggler_of(layout, position).unwrap_or(r#ref))
        }
        Verb::Uncheck if is_checkable && !role.is_radio() => Action::Uncheck { r#ref },
        Verb::Named | Verb::Choose if !role.is_field() && role != Role::Listbox => Action::click(r#ref),
        Verb::Expand | Verb::Collapse => {
            let is_in_tree_item =
                || layout.ancestors(position).take(3).any(|above| layout.role(above) == Role::TreeItem);
            let is_open = node.states.expanded.or((!is_checkable && !is_in_tree_item()).then_some(false))?;
            let toggler = toggler_of(layout, position).unwrap_or(r#ref);
            return (is_open == (intent.verb == Verb::Collapse)).then(|| Action::click(toggler));
        }
        Verb::Sort if !is_checkable && heads_a_column() => Action::click(r#ref),
        Verb::View if matches!(role, Role::Link | Role::Tab | Role::TreeItem) || is_in_navigation() => {
            Action::click(r#ref)
        }
        Verb::Open | Verb::Go if !is_checkable || role.is_menu_item() => Action::click(r#ref),
        Verb::Click => Action::click(r#ref),
        Verb::DoubleClick => click(true, MouseButton::Left),
        Verb::RightClick => click(false, MouseButton::Right),
        Verb::MiddleClick => click(false, MouseButton::Middle),
        Verb::Hover => Action::Hover { r#ref },
        _ => return None,
    })
}

/// Whether it is a drop-down that takes no text. Only a live page tells that.
fn is_drawn_drop_down(node: &Node) -> bool {
    match &node.field {
        None => node.role == Role::Combobox && node.id.document != 0,
        Some(field) if matches!(field.kind, InputKind::Button | InputKind::Submit) => {
            node.role == Role::Combobox || field.has_list
        }
        Some(_) => node.opens_list() && node.states.readonly,
    }
}

fn row_has_button_for(layout: &Layout<'_>, position: usize, state: &str) -> bool {
    let row = layout.ancestors(position).find(|above| !state.is_empty() && layout.is_item(*above));
    let buttons =
        row.into_iter().flat_map(|row| &layout.nodes[layout.descendants(row)]).filter(|node| node.role == Role::Button);
    buttons
        .flat_map(|button| button.label.iter().chain([&button.name]))
        .flat_map(|name| words::split(name))
        .any(|word| word == state)
}

fn is_for_searching(layout: &Layout<'_>, position: usize) -> bool {
    layout.title(position).to_lowercase().contains("search")
        || layout.ancestors(position).any(|above| layout.role(above) == Role::Search)
}

/// The box that selects the row which this is, or is in. One further along may be a column of data.
fn selection_box(layout: &Layout<'_>, position: usize) -> Option<usize> {
    let is_item = |at: &usize| layout.is_item(*at);
    let row = layout.subtree([position].into_iter().chain(layout.ancestors(position)).find(is_item)?);
    let first_text =
        row.clone().skip(1).find(|at| !layout.nodes[*at].name.is_empty() && layout.subtree(*at).len() == 1);
    let selects =
        |at: &usize| first_text.is_none_or(|text| *at <= text) || layout.title(*at).to_lowercase().contains("select");
    row.filter(|at| matches!(layout.role(*at), Role::Checkbox | Role::Radio)).find(selects)
}

/// The arrow that an item starts with. A click on the item itself might only select it.
fn toggler_of(layout: &Layout<'_>, item: usize) -> Option<Ref> {
    let is_arrow = |at: &usize| {
        let said = words::split(layout.title(*at));
        said.iter().any(|word| UNFOLDING.contains(&word.as_str())) && !layout.role(*at).is_checkable()
    };
    let is_leaf = |at: &usize| layout.nodes[*at].is_interactive() && layout.subtree(*at).len() <= 2;
    let first = layout.subtree(item).skip(1).take(4).find(is_leaf).filter(is_arrow)?;
    layout.nodes[first].reference
}
