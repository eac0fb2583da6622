//! A tool's JSON Schema, made from its arguments' type and kept plain.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// With no references and no unions with null, which some clients and models reject.
pub fn of<A: JsonSchema>() -> Value {
    let generator =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<A>().to_value();
    walk(&mut schema, &|node| {
        if let Some(Value::Array(types)) = node.get_mut("type") {
            types.retain(|name| name != "null");
            if let [only] = &types[..] {
                node["type"] = only.clone();
            }
        }
        if let Some(Value::Array(choices)) = node.get_mut("enum") {
            choices.retain(|choice| !choice.is_null());
        }
    });
    let mut plain = json!({"type": "object", "properties": schema.get("properties").unwrap_or(&json!({}))});
    if let Some(required) = schema.get("required") {
        plain["required"] = required.clone();
    }
    plain
}

/// What a model needs to see. Every token of it is paid for in every review.
///
/// Some models fail the whole request over a list of types or a `format` such as `date`, so neither is listed.
pub fn listed(schema: &Value) -> Map<String, Value> {
    const KEPT: [&str; 7] = ["type", "properties", "required", "items", "enum", "description", "maximum"];
    let mut schema = schema.clone();
    walk(&mut schema, &|node| {
        node.retain(|keyword, _| KEPT.contains(&keyword.as_str()));
        if let Some(first) = node.get("type").and_then(|types| types.get(0)).cloned() {
            node["type"] = first;
        }
    });
    schema.as_object_mut().map(std::mem::take).unwrap_or_default()
}

/// An argument that takes several types is listed as the first.
pub(super) fn listed_type(schema: &Value) -> &str {
    schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or_default()
}

fn walk(schema: &mut Value, visit: &impl Fn(&mut Map<String, Value>)) {
    let Some(node) = schema.as_object_mut() else { return };
    visit(node);
    if let Some(items) = node.get_mut("items") {
        walk(items, visit);
    }
    if let Some(Value::Object(properties)) = node.get_mut("properties") {
        properties.values_mut().for_each(|property| walk(property, visit));
    }
}
