//! Which field of a form is the name, which the password and which the code.

use super::entries::{Asks, Entry};

/// What a form asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Name,
    Password,
    NameAndPassword,
    Code,
}

/// The fields of one form, by the part that they play.
pub(super) struct Parts<'a> {
    pub stage: Stage,
    pub name: Option<Entry<'a>>,
    pub password: Option<Entry<'a>>,
    pub code: Vec<Entry<'a>>,
    /// The other text fields.
    pub extras: Vec<Entry<'a>>,
    pub repeats_password: bool,
}

impl<'a> Parts<'a> {
    /// `None` if the fields could be no step of a sign-in.
    pub fn of(entries: &[Entry<'a>]) -> Option<Self> {
        let asking = |asks| entries.iter().copied().filter(move |entry| entry.asks == asks);
        let password = asking(Asks::Password).next();
        let mut code: Vec<Entry> = asking(Asks::CodeBox).collect();
        if !(4..=10).contains(&code.len()) {
            code = asking(Asks::Code).collect();
        }
        let mut texts: Vec<Entry> = asking(Asks::Text).collect();
        // Among labelled fields, one with no label is not meant for people: it is a trap for robots.
        if password.is_none_or(|password| password.is_labelled()) && texts.iter().any(Entry::is_labelled) {
            texts.retain(|text| text.is_labelled() || text.node.states.required);
        }
        let before_password =
            texts.iter().filter(|text| password.is_none_or(|password| text.position < password.position));
        let mut name = before_password.max_by_key(|text| text.name_likeness()).copied();
        let alone = password.is_none() && code.is_empty() && texts.len() == 1;
        texts.retain(|text| name.is_none_or(|name| name.position != text.position));
        code.extend(name.take_if(|text| alone && text.name_likeness() < 3 && text.may_take_code()));
        let stage = match (name, password) {
            (Some(_), Some(_)) => Stage::NameAndPassword,
            (None, Some(_)) => Stage::Password,
            _ if !code.is_empty() => Stage::Code,
            (Some(_), None) if alone => Stage::Name,
            _ => return None,
        };
        Some(Self { stage, name, password, code, extras: texts, repeats_password: asking(Asks::Password).count() > 1 })
    }

    /// The name, the password and the code.
    pub fn main(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.name.iter().chain(&self.password).chain(&self.code)
    }

    /// Whether one of those has this token in its `autocomplete`.
    pub fn completes(&self, token: &str) -> bool {
        self.main().any(|entry| entry.field.autocomplete.contains(token))
    }

    /// Whether it asks who someone is, beyond what names an account: name and email address, say.
    pub fn asks_for_details(&self) -> bool {
        let precedes_email =
            |extra: &Entry| self.name.is_some_and(|name| name.field.kind == "email" && extra.position < name.position);
        self.extras.len() > 1 || self.extras.iter().any(|extra| extra.is_personal() || precedes_email(extra))
    }
}
