//! The tools that a model gets besides the actions, and the two forms in which it can call them.

use pelorus_aria::{Node, Ref, role};
use pelorus_core::{Stop, tools::ToolSpec};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::model::{Call, Content};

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
    Stop { reason, kind: serde_json::from_value(kind.into()).unwrap_or_default() }
}

/// A schema that admits one call of one of `tools`, on none but `elements`, and text only for fields.
pub(super) fn reply_schema(tools: &[ToolSpec], elements: &[&Node]) -> Value {
    let refs_where = |wanted: fn(&Node) -> bool| -> Vec<Ref> {
        elements.iter().filter(|node| wanted(node)).filter_map(|node| node.reference).collect()
    };
    let sets =
        [("ref", refs_where(|node| node.role != Node::ROOT)), ("field", refs_where(|node| role::is_field(&node.role)))];
    let choice = |tool: &ToolSpec| {
        let mut properties = Map::from_iter([("tool".to_owned(), json!({"type": "string", "enum": [tool.name]}))]);
        let (set, refs) = &sets[usize::from(matches!(tool.name.as_str(), "fill" | "type"))];
        let mut required = vec![json!("tool")];
        for (name, schema) in arguments(tool) {
            let is_ref = matches!(name.as_str(), "ref" | "onto");
            if is_ref && refs.is_empty() {
                return None;
            }
            properties
                .insert(name.clone(), if is_ref { json!({"$ref": format!("#/$defs/{set}")}) } else { schema.clone() });
        }
        required.extend(tool.parameters.get("required").and_then(Value::as_array).into_iter().flatten().cloned());
        Some(json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}))
    };
    let choices: Vec<Value> = tools.iter().filter_map(choice).collect();
    let call = json!({"call": {"anyOf": choices}});
    let mut schema = json!({"type": "object", "properties": call, "required": ["call"], "additionalProperties": false});
    let mut definitions = Map::new();
    definitions.extend(tools.iter().filter_map(|tool| tool.parameters.get("$defs")?.as_object().cloned()).flatten());
    for (set, refs) in sets.iter().filter(|(_, refs)| !refs.is_empty()) {
        definitions.insert((*set).to_owned(), json!({"type": "string", "enum": refs}));
    }
    schema["$defs"] = definitions.into();
    schema
}

/// The name and schema of each argument that a reply by schema may have. A small model fills in whatever
/// it is allowed to, so its clicks are plain ones.
pub(super) fn arguments(tool: &ToolSpec) -> impl Iterator<Item = (&String, &Value)> {
    let all = tool.parameters.get("properties").and_then(Value::as_object).into_iter().flatten();
    all.filter(|(name, _)| !matches!(name.as_str(), "double" | "button" | "modifiers"))
}

/// Reads text that follows [`reply_schema`] as the call that it stands for.
pub(super) fn with_call_in_text(content: Content) -> Content {
    let call = |text: &str| {
        let mut arguments = json_in(text)?.get("call")?.as_object()?.clone();
        Some(Call { name: arguments.remove("tool")?.as_str()?.to_owned(), arguments: arguments.into() })
    };
    match content {
        Content::Text(text) => call(&text).map_or(Content::Text(text), |call| Content::Calls(vec![call])),
        other => other,
    }
}

/// The JSON that `text` is, perhaps inside a Markdown fence.
pub(super) fn json_in(text: &str) -> Option<Value> {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    serde_json::from_str(fenced.map_or(text, |inside| inside.trim_start_matches("json"))).ok()
}
