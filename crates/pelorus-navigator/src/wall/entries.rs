//! The fields that take text, sorted by what they ask for and grouped by the form they belong to.

use pelorus_aria::{Field, Node, NodeId, Snapshot};

use super::markup::Words;

#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "form", "dialog", "alertdialog", "main", "banner", "navigation", "complementary", "contentinfo", "search",
    "tabpanel",
];
const NAME_WORDS: &[&str] =
    &["user", "username", "userid", "login", "log", "email", "mail", "identifier", "identity", "account", "uid"];
const CODE_WORDS: &[&str] = &["otp", "totp", "mfa", "2fa", "twofactor", "onetime", "authenticator"];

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

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub position: usize,
    pub node: &'a Node,
    pub field: &'a Field,
    pub asks: Asks,
}

impl<'a> Entry<'a> {
    fn read(position: usize, node: &'a Node, password: Option<NodeId>) -> Option<Self> {
        let field = node.field.as_deref()?;
        if !matches!(field.kind.as_str(), "text" | "email" | "tel" | "number" | "password") {
            return None;
        }
        let words = Words::of_control(node);
        let asks = if Some(node.id) == password {
            Asks::Password
        } else if field.max_length == Some(1) {
            Asks::CodeBox
        } else if words.mention("captcha") || Words::of(&node.name).mention("captcha") {
            Asks::Captcha
        } else if field.kind == "password" && !words.has(CODE_WORDS) {
            // Not by `one-time-code`, which sites put on a password to keep autofill away.
            Asks::Password
        } else if words.has(CODE_WORDS) || (field.autocomplete.contains("one-time-code") && !words.has(NAME_WORDS)) {
            Asks::Code
        } else {
            Asks::Text
        };
        let searches = node.role == "searchbox" || words.has(&["search", "q", "query"]);
        let only_shown = field.filled && (node.states.readonly || node.states.disabled);
        (asks != Asks::Text || !(searches || only_shown)).then_some(Self { position, node, field, asks })
    }

    /// How surely it asks for a user name: 3 if it says so, 0 if nothing suggests it.
    pub fn name_likeness(&self) -> u8 {
        if self.field.autocomplete.contains("username") {
            3
        } else if Words::of_control(self.node).has(NAME_WORDS) {
            2
        } else {
            u8::from(self.field.kind == "email" || self.field.autocomplete.contains("email"))
        }
    }

    pub fn is_labelled(&self) -> bool {
        !self.node.name.is_empty() || self.node.placeholder.is_some()
    }

    /// Whether it asks something about a person, as against a company's code or a server.
    pub fn is_personal(&self) -> bool {
        let personal = ["name", "fullname", "firstname", "lastname", "surname", "phone", "tel", "nickname"];
        self.name_likeness() > 0
            || Words::of_control(self.node).has(&personal)
            || Words::of(&self.field.autocomplete).has(&personal)
    }

    /// Whether it is built like a field for a short code, without saying which code.
    pub fn may_take_code(&self) -> bool {
        let short = self.field.max_length.is_some_and(|length| (4..=8).contains(&length));
        let numeric = self.field.input_mode == "numeric" || self.field.kind == "number";
        short || numeric || Words::of_control(self.node).has(&["code", "token", "passcode", "pin"])
    }
}

/// What ties fields together: their `<form>`, or else the part of the page that holds them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Form(NodeId),
    Part { document: u32, container: Option<usize>, section: usize },
}

/// The page's fields, one list for each form.
pub(super) fn groups(snapshot: &Snapshot, password: Option<NodeId>) -> Vec<Vec<Entry<'_>>> {
    let mut groups: Vec<Vec<Entry>> = Vec::new();
    let mut numbers = std::collections::HashMap::new();
    let mut containers: Vec<(usize, u32)> = Vec::new();
    let (mut section, mut after_password, mut after_button) = (0, false, false);
    for (position, node) in snapshot.nodes.iter().enumerate() {
        while containers.pop_if(|(_, depth)| *depth >= node.depth).is_some() {}
        if CONTAINERS.contains(&node.role.as_ref()) {
            containers.push((position, node.depth));
        }
        section += usize::from(node.role == "heading");
        after_button |= node.role == "button";
        let Some(entry) = Entry::read(position, node, password) else { continue };
        // Past a password and its button, a text field starts something else. A second password does not.
        section += usize::from(after_password && after_button && entry.asks == Asks::Text);
        (after_password, after_button) = (entry.asks == Asks::Password, false);
        let container = containers.last().map(|(container, _)| *container);
        let owner =
            entry.field.form.map_or(Owner::Part { document: node.id.document, container, section }, Owner::Form);
        let number = *numbers.entry(owner).or_insert(groups.len());
        match groups.get_mut(number) {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    groups
}
