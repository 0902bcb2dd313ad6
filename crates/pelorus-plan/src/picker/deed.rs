//! What a reading of an instruction would do to a control.

use pelorus_aria::role;
use pelorus_core::{Action, MouseButton};

use super::{
    grammar::{Intent, intents},
    tokenize,
    vocabulary::Verb,
};
use crate::page::Layout;

/// What `instruction` does to a control that something else has chosen for it. Without a verb and a
/// value that are beyond doubt, that is to click the control or to tick it.
pub(crate) fn deed_on(instruction: &str, layout: &Layout<'_>, position: usize) -> Option<Action> {
    let intents = intents(&tokenize(instruction));
    let (named, with_verb) = intents.split_first()?;
    let mut actions =
        with_verb.iter().filter(|intent| !intent.is_guess).filter_map(|intent| action_on(intent, layout, position));
    let Some(action) = actions.next() else {
        // The wish may be to untick a ticked box.
        let is_ticked = layout.nodes[position].states.checked == Some(pelorus_aria::Toggle::On);
        return action_on(named, layout, position).filter(|_| with_verb.is_empty() && !is_ticked);
    };
    actions.all(|other| other == action).then_some(action)
}

/// `None` if the verb does not suit the control.
pub(super) fn action_on(intent: &Intent, layout: &Layout<'_>, position: usize) -> Option<Action> {
    let node = &layout.nodes[position];
    if let Some(select) = layout.select_of(position) {
        let sorts = intent.verb == Verb::Sort && layout.title(select).to_lowercase().contains("sort");
        let r#ref =
            layout.nodes[select].reference.filter(|_| sorts || matches!(intent.verb, Verb::Choose | Verb::Opt))?;
        return Some(Action::Select { r#ref, options: vec![node.name.clone()] });
    }
    let role = layout.role(position);
    // A scrollable area or the page itself has a ref, and is no button.
    let r#ref = node.reference.filter(|_| role::is_control(role) || node.clickable)?;
    let is_checkable = role::is_checkable(role);
    let heads_a_column =
        || layout.ancestors(position).take(3).chain([position]).any(|at| layout.role(at) == "columnheader");
    // Only a live page tells a combobox that just opens from one that is typed into.
    let is_drawn = role == "combobox" && node.id.document != 0 && node.field.is_none();
    let has_options = || layout.subtree(position).take(4).any(|at| layout.select_of(at) == Some(position));
    let click = |double, button| Action::Click { r#ref, double, button, modifiers: Vec::new() };
    Some(match intent.verb {
        Verb::Fill | Verb::DropDown if is_drawn => Action::Select { r#ref, options: vec![intent.text.clone()] },
        Verb::Fill | Verb::Clear if role::is_field(role) && !is_drawn && !has_options() => {
            Action::Fill { r#ref, text: intent.text.clone() }
        }
        Verb::Named | Verb::Choose | Verb::Check if is_checkable => Action::Check { r#ref },
        Verb::Opt if role.ends_with("radio") => Action::Check { r#ref },
        Verb::Uncheck if is_checkable && !role.ends_with("radio") => Action::Uncheck { r#ref },
        Verb::Named | Verb::Choose if !role::is_field(role) && role != "listbox" => Action::click(r#ref),
        Verb::Expand if node.states.expanded != Some(true) && !is_checkable => Action::click(r#ref),
        Verb::Collapse if node.states.expanded == Some(true) => Action::click(r#ref),
        Verb::Sort if !is_checkable && heads_a_column() => Action::click(r#ref),
        Verb::View if matches!(role, "link" | "tab" | "treeitem") => Action::click(r#ref),
        Verb::Open | Verb::Go if !is_checkable || role.starts_with("menuitem") => Action::click(r#ref),
        Verb::Click => Action::click(r#ref),
        Verb::DoubleClick => click(true, MouseButton::Left),
        Verb::RightClick => click(false, MouseButton::Right),
        Verb::MiddleClick => click(false, MouseButton::Middle),
        Verb::Hover => Action::Hover { r#ref },
        _ => return None,
    })
}
