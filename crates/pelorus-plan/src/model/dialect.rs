//! Rewrites the schema of a reply into the part of JSON Schema that a provider enforces.
//! What is left out here is still checked when the reply has come.

use schemars::{
    Schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Value, json};

const BOUNDS: [&str; 11] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "not",
];

/// OpenAI makes every property required, so one that may be left out must admit `null`.
pub(super) fn for_openai(schema: &Value) -> Value {
    rewrite(schema, |schema| {
        one_of_as_any_of(schema);
        let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let properties = schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
        for (_, property) in properties.filter(|(name, _)| !required.contains(&name.as_str().into())) {
            *property = json!({"anyOf": [property.take(), {"type": "null"}]});
        }
    })
}

/// Anthropic refuses bounds.
pub(super) fn for_anthropic(schema: &Value) -> Value {
    rewrite(schema, |schema| {
        one_of_as_any_of(schema);
        for keyword in BOUNDS {
            schema.remove(keyword);
        }
    })
}

fn one_of_as_any_of(schema: &mut Schema) {
    if let Some(choices) = schema.remove("oneOf") {
        schema.insert("anyOf".to_owned(), choices);
    }
}

fn rewrite(value: &Value, each: impl FnMut(&mut Schema)) -> Value {
    let Ok(mut schema) = Schema::try_from(value.clone()) else { return value.clone() };
    RecursiveTransform(each).transform(&mut schema);
    schema.into()
}
