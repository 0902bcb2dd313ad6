//! A tool call as JSON that a schema constrains, for small models that call tools badly.

use pelorus_aria::{Node, Ref, Role};
use pelorus_core::tools::ToolSpec;
use serde_json::{Map, Value, json};

use crate::model::{Call, Content};

/// A schema that admits one call of one of `tools`, on none but `elements`, and text only for fields.
pub(super) fn reply_schema(tools: &[ToolSpec], elements: &[&Node]) -> Value {
    let refs_where = |wanted: fn(&Node) -> bool| -> Vec<Ref> {
        elements.iter().filter(|node| wanted(node)).filter_map(|node| node.reference).collect()
    };
    let sets = [
        ("pelorus_ref", refs_where(|node| node.role != Role::Root)),
        ("pelorus_field", refs_where(|node| node.role.is_field())),
    ];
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
    // A user's schema for an answer may refer to parts under either key.
    for key in ["$defs", "definitions"] {
        for (name, part) in tools.iter().filter_map(|tool| tool.parameters.get(key)?.as_object()).flatten() {
            schema[key][name] = part.clone();
        }
    }
    for (set, refs) in sets.iter().filter(|(_, refs)| !refs.is_empty()) {
        schema["$defs"][set] = json!({"type": "string", "enum": refs});
    }
    schema
}

/// The name and schema of each of a tool's arguments.
pub(super) fn arguments(tool: &ToolSpec) -> impl Iterator<Item = (&String, &Value)> {
    tool.parameters.get("properties").and_then(Value::as_object).into_iter().flatten()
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
