//! Which field of a form is the name, which the password and which the code.

use pelorus_aria::InputKind;

use super::{
    fields::{Asks, Input},
    vocabulary::Topic,
};

/// The fields that a form has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Name,
    Password,
    NameAndPassword,
    Code,
}

/// The fields of one form, by the part that they play.
pub(super) struct Parts<'a> {
    pub shape: Shape,
    pub name: Option<Input<'a>>,
    pub password: Option<Input<'a>>,
    pub code: Vec<Input<'a>>,
    /// The other text fields.
    pub extras: Vec<Input<'a>>,
    pub repeats_password: bool,
}

impl<'a> Parts<'a> {
    /// `None` if the fields could be no step of a login. `expects_code` says that the password has been given.
    pub fn of(inputs: &[Input<'a>], expects_code: bool) -> Option<Self> {
        let mut inputs = inputs.to_vec();
        see_through_types(&mut inputs, expects_code);
        let asking = |asks| inputs.iter().copied().filter(move |input| input.asks == asks);
        let password = asking(Asks::Password).next();
        let mut code: Vec<Input> = asking(Asks::CodeBox).collect();
        if !(4..=10).contains(&code.len()) {
            code = asking(Asks::Code).collect();
        }
        let mut texts: Vec<Input> = asking(Asks::Text).collect();
        // Among labelled fields, one with no label is not meant for people: it is a trap for robots.
        if password.is_none_or(|password| password.is_labelled()) && texts.iter().any(Input::is_labelled) {
            texts.retain(|text| text.is_labelled() || text.node.states.required);
        }
        let before_password =
            texts.iter().filter(|text| password.is_none_or(|password| text.position < password.position));
        let mut name = before_password.max_by_key(|text| text.name_likeness()).copied();
        let is_alone = password.is_none() && code.is_empty() && texts.len() == 1;
        texts.retain(|text| name.is_none_or(|name| name.position != text.position));
        code.extend(name.take_if(|text| is_alone && text.name_likeness() < 3 && text.may_take_code()));
        let shape = match (name, password) {
            (Some(_), Some(_)) => Shape::NameAndPassword,
            (None, Some(_)) => Shape::Password,
            _ if !code.is_empty() => Shape::Code,
            (Some(_), None) if is_alone => Shape::Name,
            _ => return None,
        };
        Some(Self { shape, name, password, code, extras: texts, repeats_password: asking(Asks::Password).count() > 1 })
    }

    /// The name, the password and the code.
    pub fn main(&self) -> impl Iterator<Item = &Input<'a>> {
        self.name.iter().chain(&self.password).chain(&self.code)
    }

    /// Whether one of those has this token in its `autocomplete`.
    pub fn has_autocomplete(&self, token: &str) -> bool {
        self.main().any(|input| input.field.autocomplete.contains(token))
    }

    /// Whether it asks who someone is, beyond what names an account: name and email address, say.
    pub fn asks_for_details(&self) -> bool {
        let precedes_email = |extra: &Input| {
            self.name.is_some_and(|name| name.field.kind == InputKind::Email && extra.position < name.position)
        };
        self.extras.len() > 1 || self.extras.iter().any(|extra| extra.is_personal() || precedes_email(extra))
    }
}

/// Corrects what fields ask for, where their `type` misleads and their neighbours tell better.
fn see_through_types(inputs: &mut [Input], expects_code: bool) {
    match inputs {
        // A masked field for a few digits, after the password, takes the one-time code.
        [only] if only.asks == Asks::Password && expects_code => {
            let is_for_code = only.may_take_code() || only.field.autocomplete.contains("one-time-code");
            if is_for_code && !only.field.autocomplete.contains("password") {
                only.asks = Asks::Code;
            }
        }
        // Some banks mask the user name too.
        [first, second, ..] if (first.asks, second.asks) == (Asks::Password, Asks::Password) => {
            let markup = first.markup();
            let is_secret = first.says_password() || markup.mentions("pass") || markup.mentions("pw");
            if first.name_likeness() > 0 && !is_secret && !markup.has(Topic::ShortCode) {
                first.asks = Asks::Text;
            }
        }
        // A text field shows the word "Password", and gives way to the real field when it gets the focus.
        [first, second]
            if (first.asks, second.asks) == (Asks::Text, Asks::Text)
                && second.says_password()
                && !first.says_password() =>
        {
            second.asks = Asks::Password;
        }
        _ => {}
    }
}
