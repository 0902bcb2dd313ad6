//! Turns an enum tagged by `verb`, above all [`Action`], into tools, and a tool call back into a value.

use std::sync::LazyLock;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Action, Locator};

const TAG: &str = "verb";

static ACTION_TOOLS: LazyLock<Vec<ToolSpec>> = LazyLock::new(ToolSpec::all_of::<Action>);

/// A tool as a model or an MCP client is told of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolSpec {
    /// What it is called.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its arguments: a flat object, in the keywords that every provider takes.
    pub parameters: Map<String, Value>,
}

/// A tool call that fits no tool.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidCall {
    /// No tool has this name.
    #[error("there is no tool named {0:?}")]
    UnknownTool(String),
    /// The arguments do not suit the tool.
    #[error("the arguments of {tool} are wrong: {cause}")]
    Arguments {
        /// The tool's name.
        tool: String,
        /// What is wrong with them.
        cause: String,
    },
}

impl ToolSpec {
    /// One tool for each variant of `T`, an enum with `#[serde(tag = "verb")]`.
    pub fn all_of<T: JsonSchema>() -> Vec<Self> {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>();
        schema.get("oneOf").and_then(Value::as_array).into_iter().flatten().filter_map(Self::of_variant).collect()
    }

    fn of_variant(variant: &Value) -> Option<Self> {
        let mut properties = variant["properties"].as_object()?.clone();
        let name = properties.shift_remove(TAG)?["const"].as_str()?.to_owned();
        properties.values_mut().filter_map(Value::as_object_mut).for_each(simplify);
        let required: Vec<Value> = variant["required"].as_array()?.iter().filter(|key| *key != TAG).cloned().collect();

        let mut parameters = Map::new();
        parameters.insert("type".into(), "object".into());
        parameters.insert("properties".into(), properties.into());
        if !required.is_empty() {
            parameters.insert("required".into(), required.into());
        }
        Some(Self { name, description: variant["description"].as_str().unwrap_or_default().to_owned(), parameters })
    }

    /// Reads a call of this tool as the variant of `T` that it was made from.
    ///
    /// Models are loose with JSON, so a number does for a string, and one item does for a list. `null` counts
    /// as left out, and so does `""` for an optional argument other than `text`. An unknown argument is an error.
    pub fn read<T: DeserializeOwned>(&self, arguments: Value) -> Result<T, InvalidCall> {
        let invalid = |cause: String| InvalidCall::Arguments { tool: self.name.clone(), cause };
        let given = match arguments {
            Value::Object(given) => given,
            Value::Null => Map::new(),
            _ => return Err(invalid("they must be a JSON object".to_owned())),
        };
        let mut tagged = Map::new();
        tagged.insert(TAG.into(), self.name.as_str().into());
        let schema_of = |key: &str| self.parameters.get("properties")?.get(key);
        let required = self.parameters.get("required").and_then(Value::as_array);
        let is_optional = |key: &str| key != "text" && required.is_none_or(|required| !required.contains(&key.into()));
        for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
            let Some(schema) = schema_of(&key) else { return Err(invalid(format!("it takes no {key:?}"))) };
            if !(value == "" && is_optional(&key)) {
                tagged.insert(key, coerce(value, schema));
            }
        }
        serde_json::from_value(tagged.into()).map_err(|error| invalid(error.to_string()))
    }
}

/// Drops what costs tokens and tells nothing, and the bounds that some providers refuse.
fn simplify(property: &mut Map<String, Value>) {
    property.retain(|keyword, _| !["default", "format", "minimum"].contains(&keyword.as_str()));
    if let Some(kind) = property.get_mut("type")
        && let Some(not_null) = kind.get(0).cloned()
    {
        *kind = not_null;
    }
}

fn coerce(value: Value, schema: &Value) -> Value {
    match (schema["type"].as_str(), value) {
        (Some("string"), Value::Number(number)) => number.to_string().into(),
        (Some("array"), Value::Array(items)) => items.into_iter().map(|item| coerce(item, &schema["items"])).collect(),
        (Some("array"), item) => vec![coerce(item, &schema["items"])].into(),
        (_, value) => value,
    }
}

impl Action {
    /// One tool for each action.
    pub fn tools() -> Vec<ToolSpec> {
        ACTION_TOOLS.clone()
    }

    /// The action that a tool call asks for.
    pub fn from_tool(name: &str, arguments: Value) -> Result<Self, InvalidCall> {
        read_action(name, arguments)
    }
}

impl Action<Locator> {
    /// The action that a tool call asks for, with its elements named by refs, in words or by CSS.
    pub fn from_tool_with_locators(name: &str, arguments: Value) -> Result<Self, InvalidCall> {
        read_action(name, arguments)
    }
}

fn read_action<T: DeserializeOwned>(name: &str, arguments: Value) -> Result<T, InvalidCall> {
    let tool = ACTION_TOOLS.iter().find(|tool| tool.name == name);
    tool.ok_or_else(|| InvalidCall::UnknownTool(name.to_owned()))?.read(arguments)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_tool_lists_only_its_own_arguments() {
        let fill = Action::tools().into_iter().find(|tool| tool.name == "fill").unwrap();
        let properties = json!({"ref": {"type": "string"}, "text": {"type": "string"}});
        assert_eq!(
            Value::from(fill.parameters),
            json!({"type": "object", "properties": properties, "required": ["ref"]})
        );
    }

    #[test]
    fn loose_arguments_are_read_as_meant() {
        let r#ref = "e2".parse().unwrap();
        assert_eq!(Action::from_tool("click", json!({"ref": "e2", "button": null})), Ok(Action::click(r#ref)));
        assert_eq!(
            Action::from_tool("scroll", json!({"ref": "e2", "to": ""})),
            Action::from_tool("scroll", json!({"ref": "e2"}))
        );
        assert_eq!(Action::from_tool("back", Value::Null), Ok(Action::Back));
        assert_eq!(
            Action::from_tool("select", json!({"ref": "e2", "options": 2027})),
            Ok(Action::Select { r#ref, options: vec!["2027".to_owned()] })
        );
    }

    #[test]
    fn a_misnamed_argument_is_refused_and_named() {
        let error = Action::from_tool("fill", json!({"ref": "e2", "value": "Ada"})).unwrap_err();
        assert_eq!(error.to_string(), r#"the arguments of fill are wrong: it takes no "value""#);
    }
}
