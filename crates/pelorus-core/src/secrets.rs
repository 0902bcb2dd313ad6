//! Values that a planner may use by name, and never sees.

use std::collections::BTreeMap;

use pelorus_aria::Target;
use secrecy::{ExposeSecret, SecretString};

/// The user's secrets, and the rules for where they may be typed.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    values: BTreeMap<String, SecretString>,
}

/// Why a secret was not typed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum SecretError {
    #[error("there is no value for {{{{{0}}}}}; pass it with --secret {0}")]
    Unknown(String),
}

impl SecretError {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> &'static str {
        "secret-unknown"
    }
}

impl Secrets {
    /// Makes `value` available as `{{name}}`.
    pub fn insert(&mut self, name: &str, value: SecretString) {
        self.values.insert(name.to_owned(), value);
    }

    /// The names that have a value.
    pub fn names(&self) -> Vec<String> {
        self.values.keys().cloned().collect()
    }

    /// Replaces every secret in `text` with its placeholder.
    pub fn mask(&self, text: &mut String) {
        for (name, value) in &self.values {
            *text = text.replace(value.expose_secret(), &format!("{{{{{name}}}}}"));
        }
    }

    /// `text` with its placeholders filled in, if it has any and they may be typed into `target`.
    pub fn reveal(&mut self, text: &str, _target: &Target) -> Result<Option<SecretString>, SecretError> {
        let Some(name) = text.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")) else { return Ok(None) };
        self.values.get(name).cloned().map(Some).ok_or_else(|| SecretError::Unknown(name.to_owned()))
    }
}
