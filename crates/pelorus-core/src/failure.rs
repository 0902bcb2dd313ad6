//! Any error, in the form in which it crosses crates and reaches users.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    code::Code,
    remedy::{LibraryTerms, Remedy, Vocabulary, append_advice},
};

/// What went wrong, and what to do next. It displays with the remedy in the library's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The kind of error.
    pub code: Code,
    /// The facts. They name no flag or variable.
    pub message: String,
    /// What to do next, where that takes a setting or a command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
}

impl Failure {
    /// A failure with no remedy.
    pub fn new(code: Code, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string(), remedy: None }
    }

    /// This failure with that remedy.
    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<Option<Remedy>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    /// Moves the remedy into the message, in the words of one interface.
    pub fn word_remedy(&mut self, vocabulary: &dyn Vocabulary) {
        append_advice(&mut self.message, &mut self.remedy, vocabulary);
    }

    /// The message and the remedy, in the words of one interface.
    pub fn words(&self, vocabulary: &dyn Vocabulary) -> String {
        let mut worded = self.clone();
        worded.word_remedy(vocabulary);
        worded.message
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(&LibraryTerms))
    }
}

impl std::error::Error for Failure {}

/// A step's error as run logs store it: one string, `code: message`. One that still has its remedy is an object.
pub(crate) mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::Failure;

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Line(String),
        Whole(Failure),
    }

    #[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
    pub fn serialize<S: Serializer>(error: &Option<Failure>, serializer: S) -> Result<S::Ok, S::Error> {
        let store = |failure: &Failure| match failure.remedy {
            None => Stored::Line(format!("{}: {}", failure.code, failure.message)),
            Some(_) => Stored::Whole(failure.clone()),
        };
        error.as_ref().map(store).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Failure>, D::Error> {
        let load = |stored| match stored {
            Stored::Whole(failure) => Ok(failure),
            Stored::Line(line) => {
                let (code, message) = line.split_once(": ").ok_or_else(|| D::Error::custom("an error has no code"))?;
                Ok(Failure::new(code.parse().map_err(D::Error::custom)?, message))
            }
        };
        Option::deserialize(deserializer)?.map(load).transpose()
    }
}
