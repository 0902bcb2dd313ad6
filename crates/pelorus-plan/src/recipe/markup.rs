//! What another tool needs to find an element that pelorus knows by its surroundings. A replay ignores it.

use pelorus_aria::Role;
use serde::{Deserialize, Serialize};

use crate::page::Layout;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Markup {
    /// Its name is a text in it or near it, and not its accessible name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unnamed: bool,
    /// A selector for a field that has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    /// It has the role of a drop-down, but is no `select` element.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drawn: bool,
    /// How many iframes it is in.
    #[serde(skip_serializing_if = "is_zero")]
    pub iframes: usize,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Markup {
    pub fn of(layout: &Layout<'_>, position: usize) -> Self {
        let node = &layout.nodes[position];
        let unnamed = node.name.is_empty() && node.role != Role::Generic;
        let attribute = node.field.as_deref().filter(|_| unnamed).and_then(|field| {
            let name = Some(("name", &field.html_name)).filter(|_| !node.role.is_checkable());
            name.into_iter().chain([("id", &field.html_id)]).find(|(_, value)| !value.is_empty())
        });
        let is_select = node.field.as_ref().is_some_and(|field| field.kind.is_select());
        Self {
            unnamed,
            css: attribute.map(|(key, value)| format!("[{key}={}]", serde_json::Value::from(value.as_str()))),
            drawn: matches!(node.role, Role::Combobox | Role::Listbox) && !is_select,
            iframes: layout.ancestors(position).filter(|above| layout.role(*above) == Role::Iframe).count(),
        }
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}
