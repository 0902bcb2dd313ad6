//! The picker's answer as `plan` prints it.

use std::fmt;

use pelorus_aria::Ref;
use pelorus_core::{Action, DialogAnswer, MouseButton};
use serde::Serialize;

use super::abstention::Abstention;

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
        #[serde(skip_serializing_if = "Option::is_none")]
        button: Option<MouseButton>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        double: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        answer: Option<DialogAnswer>,
    },
    Abstained {
        verb: &'static str,
        #[serde(skip)]
        reason: String,
    },
}

impl From<&Result<Action, Abstention>> for PickReport {
    fn from(result: &Result<Action, Abstention>) -> Self {
        Self(match result {
            Ok(action) => {
                let text = match action {
                    Action::Fill { text, .. }
                    | Action::Wait { text }
                    | Action::Press { key: text }
                    | Action::Open { url: text } => Some(text.clone()),
                    Action::Select { options, .. } => options.first().cloned(),
                    _ => None,
                };
                let (button, double, answer) = match *action {
                    Action::Click { button, double, .. } => {
                        (Some(button).filter(|button| *button != MouseButton::Left), double, None)
                    }
                    Action::Dialog { answer, .. } => (None, false, Some(answer)),
                    _ => (None, false, None),
                };
                Report::Picked { verb: action.verb(), r#ref: action.refs().pop(), text, button, double, answer }
            }
            Err(abstention) => Report::Abstained { verb: "none", reason: abstention.to_string() },
        })
    }
}

impl fmt::Display for PickReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Report::Picked { verb, r#ref, text, button, double, answer } => {
                f.write_str(verb)?;
                let manner = [
                    double.then(|| "--double".to_owned()),
                    button.map(|button| format!("--button {button:?}")),
                    answer.map(|answer| format!("{answer:?}")),
                ];
                manner.into_iter().flatten().try_for_each(|word| write!(f, " {}", word.to_lowercase()))?;
                r#ref.iter().try_for_each(|r#ref| write!(f, " {ref}"))?;
                text.iter().try_for_each(|text| write!(f, " {text:?}"))
            }
            Report::Abstained { verb, reason } => write!(f, "{verb}: {reason}"),
        }
    }
}
