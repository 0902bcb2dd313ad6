//! The picker's answer as `plan` prints it.

use std::fmt;

use pelorus_aria::Ref;
use pelorus_core::Action;
use serde::Serialize;

use super::{Abstention, Pick};

/// A pick or an abstention, for programs as JSON and for people as a command.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct PickReport(Report);

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Report {
    Picked {
        verb: &'static str,
        r#ref: Option<Ref>,
        text: Option<String>,
    },
    Abstained {
        verb: &'static str,
        #[serde(skip)]
        reason: String,
    },
}

impl From<&Result<Pick, Abstention>> for PickReport {
    fn from(result: &Result<Pick, Abstention>) -> Self {
        Self(match result {
            Ok(Pick { action }) => {
                let text = match action {
                    Action::Fill { text, .. }
                    | Action::Wait { text }
                    | Action::Press { key: text }
                    | Action::Open { url: text } => Some(text.clone()),
                    Action::Select { options, .. } => options.first().cloned(),
                    _ => None,
                };
                Report::Picked { verb: action.verb(), r#ref: action.refs().pop(), text }
            }
            Err(abstention) => Report::Abstained { verb: "none", reason: abstention.to_string() },
        })
    }
}

impl fmt::Display for PickReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Report::Picked { verb, r#ref, text } => {
                f.write_str(verb)?;
                r#ref.iter().try_for_each(|r#ref| write!(f, " {ref}"))?;
                text.iter().try_for_each(|text| write!(f, " {text:?}"))
            }
            Report::Abstained { verb, reason } => write!(f, "{verb}: {reason}"),
        }
    }
}
