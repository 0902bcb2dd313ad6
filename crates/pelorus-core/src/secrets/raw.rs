//! Text that has come from a page, and may hold a secret.

use std::fmt;

use serde_json::Value;
use url::Url;

/// A value from a page. It can be judged, and passed back to a page. Only [`Vault::redact`](crate::Vault::redact)
/// turns it into something that can be printed or stored.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Raw<T>(T);

impl<T> Raw<T> {
    /// Marks a value as one that may hold a secret.
    pub fn new(value: T) -> Self {
        Self(value)
    }

    /// A fact about the value. It must be `Copy`, so it can't be a text.
    pub fn judge<Fact: Copy>(&self, rule: impl FnOnce(&T) -> Fact) -> Fact {
        rule(&self.0)
    }

    /// A fact about this value and another.
    pub fn judge_with<U, Fact: Copy>(&self, other: &Raw<U>, rule: impl FnOnce(&T, &U) -> Fact) -> Fact {
        rule(&self.0, &other.0)
    }

    /// Something made from the value, which is as raw.
    pub fn map<U>(&self, make: impl FnOnce(&T) -> U) -> Raw<U> {
        Raw(make(&self.0))
    }

    pub(crate) fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Raw<Option<T>> {
    /// The value, if there is one.
    pub fn transpose(self) -> Option<Raw<T>> {
        self.0.map(Raw)
    }
}

impl<T> IntoIterator for Raw<Vec<T>> {
    type Item = Raw<T>;
    type IntoIter = std::iter::Map<std::vec::IntoIter<T>, fn(T) -> Raw<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter().map(Raw)
    }
}

impl<T> fmt::Debug for Raw<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Raw(..)")
    }
}

/// A value whose texts can be masked.
pub trait PageText {
    /// Lets `edit` rewrite each text that came from a page or a planner.
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String));
}

impl PageText for String {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit(self);
    }
}

impl<T: PageText> PageText for Option<T> {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        if let Some(value) = self {
            value.edit_text(edit);
        }
    }
}

impl<T: PageText> PageText for Vec<T> {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        for value in self {
            value.edit_text(edit);
        }
    }
}

impl PageText for Value {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        match self {
            Self::String(text) => edit(text),
            Self::Array(items) => items.edit_text(edit),
            Self::Object(fields) => {
                let edited = |(mut key, mut value): (String, Self)| {
                    edit(&mut key);
                    value.edit_text(edit);
                    (key, value)
                };
                *fields = std::mem::take(fields).into_iter().map(edited).collect();
            }
            // A PIN may come back as a number.
            Self::Number(number) => {
                let mut text = number.to_string();
                edit(&mut text);
                if text != number.to_string() {
                    *self = Self::String(text);
                }
            }
            Self::Null | Self::Bool(_) => {}
        }
    }
}

impl Raw<Url> {
    /// The address as a text, which [`Vault::redact`](crate::Vault::redact) takes.
    pub fn text(&self) -> Raw<String> {
        self.map(Url::to_string)
    }
}
