//! The tools that a model gets: the actions, and the calls that steer the loop.

use pelorus_aria::Snapshot;
use pelorus_core::{
    Action, Decision, Locator, Stop,
    tools::{InvalidCall, ToolSpec},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{model::Call, page::with_absolute_url};

/// A model tends to fill in whatever it is offered, so the arguments that make a click unusual get a tool of their own.
const SPECIAL_CLICK: &str = "special_click";

/// The tools for the actions.
pub(super) fn actions() -> Vec<ToolSpec> {
    let mut tools = Action::tools();
    let special = tools.iter_mut().find(|tool| tool.name == "click").map(|click| {
        let parameters = click.parameters.clone();
        click.parameters["properties"] = json!({"ref": parameters["properties"]["ref"]});
        let description = "Double, middle or right click, or click with keys held".to_owned();
        ToolSpec { name: SPECIAL_CLICK.to_owned(), description, parameters }
    });
    tools.extend(special);
    tools
}

/// The action that a call asks for.
pub(super) fn action(call: Call, page: &Snapshot) -> Result<Decision, InvalidCall> {
    let name = if call.name == SPECIAL_CLICK { "click" } else { &call.name };
    let action = Action::from_tool_with_locators(name, call.arguments)?;
    let with_refs = action.clone().try_map(|target| if let Locator::Ref(it) = target { Ok(it) } else { Err(()) });
    Ok(with_refs.map_or(Decision::ActOn(action), |action| Decision::Act(with_absolute_url(action, page))))
}

/// A decision as the call that made it, without the text that it would have entered.
pub(super) fn describe(decision: &Decision) -> String {
    let call = |action: &Action<Locator>| {
        action
            .targets()
            .iter()
            .fold(action.verb().to_owned(), |call, target| format!("{call} {:?}", target.to_string()))
    };
    match decision {
        Decision::Act(action) => call(&action.clone().into()),
        Decision::ActOn(action) => call(action),
        Decision::Query(query) => query.to_string(),
        Decision::Done(_) => "done".to_owned(),
        Decision::Stop(_) => "stop".to_owned(),
        Decision::Invalid(reason) => format!("a call that was wrong ({reason})"),
    }
}

/// A call that is no action on the page.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub(super) enum Control {
    /// Hand over to the user
    Stop {
        reason: String,
        #[schemars(extend("enum" = ["credentials", "missing_knowledge", "captcha", "blocked", "other"]))]
        kind: Option<String>,
    },
    /// Finish
    Done {
        #[schemars(with = "Option<String>")]
        answer: Option<Value>,
    },
    /// Keep a fact for later steps, which will not show this page
    Note { text: String },
    /// List the places that hold a text, with their rows and refs
    Find { text: String },
    /// Read the main content, or one element, as text
    Read {
        r#ref: Option<String>,
        /// Lines to skip
        offset: Option<usize>,
    },
    /// See a picture of the page
    Screenshot,
    /// See more of a large page
    ReadMore { search: Option<String>, part: Option<usize> },
}

impl Control {
    /// The tools with these names.
    pub fn tools(names: &[&str]) -> Vec<ToolSpec> {
        let mut tools = ToolSpec::all_of::<Self>();
        tools.retain(|tool| names.contains(&tool.name.as_str()));
        tools
    }

    /// `None` if the call is to some other tool.
    pub fn read(call: &Call) -> Option<Result<Self, String>> {
        let tool = Self::tools(&[&call.name]).pop()?;
        Some(tool.read(call.arguments.clone()).map_err(|error| error.to_string()))
    }
}

/// A stop stands even if its kind is one that the model made up.
pub(super) fn stop(reason: String, kind: Option<String>) -> Stop {
    Stop::new(serde_json::from_value(kind.into()).unwrap_or_default(), reason)
}
