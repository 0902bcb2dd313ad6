//! The kinds of native form controls.

use serde::Deserialize;
use strum::{Display, EnumString, IntoStaticStr};

/// The `type` property of an `input`, `button`, `select` or `textarea` element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "HTML defines the types")]
pub enum InputKind {
    Button,
    Checkbox,
    Color,
    Date,
    DatetimeLocal,
    Email,
    File,
    Hidden,
    Image,
    Month,
    Number,
    Password,
    Radio,
    Range,
    Reset,
    Search,
    SelectMultiple,
    SelectOne,
    Submit,
    Tel,
    Text,
    Textarea,
    Time,
    Url,
    Week,
    /// A type that HTML does not define today, or that a snapshot file does not give.
    #[default]
    #[serde(other)]
    Unknown,
}

impl InputKind {
    /// Its name, such as `datetime-local`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it is a `select` element.
    pub fn is_select(self) -> bool {
        matches!(self, Self::SelectOne | Self::SelectMultiple)
    }

    /// Whether it changes what a person may enter, beyond what the role says.
    pub(crate) fn is_notable(self) -> bool {
        matches!(
            self,
            Self::Password
                | Self::File
                | Self::Date
                | Self::Time
                | Self::DatetimeLocal
                | Self::Month
                | Self::Week
                | Self::Color
        )
    }
}

impl PartialEq<&str> for InputKind {
    fn eq(&self, name: &&str) -> bool {
        self.as_str() == *name
    }
}

impl std::ops::Deref for InputKind {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}
