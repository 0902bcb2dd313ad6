//! The fields that take text, sorted by what they ask for and grouped by the form they belong to.

use std::collections::HashMap;

use pelorus_aria::{Field, InputKind, Node, NodeId, Role, Snapshot};

use super::{vocabulary::Topic, words::Words};

/// What a field asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asks {
    Password,
    Code,
    /// One character of a code.
    CodeBox,
    Captcha,
    Text,
}

/// A field that takes text, and that a person can see.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub position: usize,
    pub node: &'a Node,
    pub field: &'a Field,
    pub asks: Asks,
}

impl<'a> Input<'a> {
    fn read(position: usize, node: &'a Node) -> Option<Self> {
        use InputKind::{Email, Number, Password, Tel, Text};
        let field = node.field.as_deref()?;
        if !matches!(field.kind, Text | Email | Tel | Number | Password) {
            return None;
        }
        let words = Words::of_control(node);
        let asks = if field.max_length == Some(1) {
            Asks::CodeBox
        } else if words.mentions("captcha") || Words::of(&node.name).mentions("captcha") {
            Asks::Captcha
        } else if words.has(Topic::OneTimeCode) {
            Asks::Code
        } else if field.kind == Password {
            // Whatever its `autocomplete` says: sites put `one-time-code` on a password to keep autofill away.
            Asks::Password
        } else if field.autocomplete.contains("one-time-code") && !words.has(Topic::UserName) {
            Asks::Code
        } else {
            Asks::Text
        };
        // A decoy for autofill or a trap for robots must stay empty. A widget for codes may hide its real input.
        if field.concealed && asks != Asks::Code {
            return None;
        }
        let searches = node.role == Role::Searchbox || words.has(Topic::Search);
        let is_only_shown = field.filled && (node.states.readonly || node.states.disabled);
        if asks == Asks::Text && (searches || is_only_shown) {
            return None;
        }
        Some(Self { position, node, field, asks })
    }

    pub fn markup(&self) -> Words {
        Words::of_control(self.node)
    }

    /// How surely it asks for a user name: 3 if it says so, 0 if nothing suggests it.
    pub fn name_likeness(&self) -> u8 {
        if self.field.autocomplete.contains("username") {
            3
        } else if self.markup().has(Topic::UserName) {
            2
        } else {
            u8::from(self.field.kind == InputKind::Email || self.field.autocomplete.contains("email"))
        }
    }

    pub fn is_labelled(&self) -> bool {
        !self.node.name.is_empty() || self.node.placeholder.is_some()
    }

    /// Whether it asks something about a person, as against a company's code or a server.
    pub fn is_personal(&self) -> bool {
        self.name_likeness() > 0
            || self.markup().has(Topic::PersonalDetail)
            || Words::of(&self.field.autocomplete).has(Topic::PersonalDetail)
    }

    /// Whether it is built like a field for a short code, without saying which code.
    pub fn may_take_code(&self) -> bool {
        let is_short = self.field.max_length.is_some_and(|length| (4..=8).contains(&length));
        let is_numeric = self.field.input_mode == "numeric" || self.field.kind == InputKind::Number;
        is_short || is_numeric || self.markup().has(Topic::ShortCode)
    }

    /// Whether its markup, its label or the text in it is the word "password".
    pub fn says_password(&self) -> bool {
        let texts = [Some(&self.node.name), self.node.value.as_ref(), self.node.placeholder.as_ref()];
        self.markup().has(Topic::Password)
            || texts.into_iter().flatten().any(|text| Words::of(text).has(Topic::Password))
    }
}

/// What ties fields together: their `<form>`, or else the part of the page that holds them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Form(NodeId),
    Section { document: u32, container: Option<usize>, number: usize },
}

fn is_container(role: Role) -> bool {
    role.is_dialog() || role.is_page_chrome() || matches!(role, Role::Form | Role::Main | Role::Search | Role::TabPanel)
}

/// The page's fields, one list for each form.
pub(super) fn groups(snapshot: &Snapshot) -> Vec<Vec<Input<'_>>> {
    let mut groups: Vec<Vec<Input>> = Vec::new();
    let mut numbers = HashMap::new();
    let mut containers: Vec<(usize, u32)> = Vec::new();
    let (mut section, mut after_password, mut after_button) = (0, false, false);
    for (position, node) in snapshot.nodes.iter().enumerate() {
        while containers.pop_if(|(_, depth)| *depth >= node.depth).is_some() {}
        if is_container(node.role) {
            containers.push((position, node.depth));
        }
        section += usize::from(node.role == Role::Heading);
        after_button |= node.role == Role::Button;
        let Some(input) = Input::read(position, node) else { continue };
        // Past a password and its button, a text field starts another form. A second password does not.
        section += usize::from(after_password && after_button && input.asks == Asks::Text);
        (after_password, after_button) = (input.asks == Asks::Password, false);
        let container = containers.last().map(|(container, _)| *container);
        let by_section = Owner::Section { document: node.id.document, container, number: section };
        let number = *numbers.entry(input.field.form.map_or(by_section, Owner::Form)).or_insert(groups.len());
        match groups.get_mut(number) {
            Some(group) => group.push(input),
            None => groups.push(vec![input]),
        }
    }
    groups
}
