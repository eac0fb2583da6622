//! Arguments as models really send them, turned into what a tool's schema says.
//!
//! Models fill optional arguments with `null`, `""` or `0`. To Backlog an empty value means
//! "erase", so such placeholders are dropped here and never reach a tool.

use serde_json::{Map, Value};

use super::schema::listed_type;
use super::spelling;
use crate::backlog::rows;

const MAX_CHARS: u64 = 100_000;
const MAX_ITEMS: usize = 100;

/// What n8n and Cursor add to a call of their own accord.
const ADDED_BY_CLIENTS: [&str; 5] = ["toolCallId", "sessionId", "action", "chatInput", "random_string"];

type Fields = Map<String, Value>;

pub fn normalise(schema: &Value, mut given: Fields) -> Result<Fields, String> {
    given.retain(|name, _| {
        !ADDED_BY_CLIENTS.contains(&name.as_str()) || schema["properties"].get(name).is_some()
    });
    object(schema, given)
}

fn object(schema: &Value, given: Fields) -> Result<Fields, String> {
    let properties = &schema["properties"];
    let mut clean = Fields::new();
    for (name, value) in given {
        let name = known_name(properties, &name).ok_or_else(|| unknown(properties, &name))?;
        for (name, value) in split_ids_from_names(properties, name, value) {
            if let Some(value) =
                convert(&properties[&name], value).map_err(|problem| format!("{name} {problem}"))?
            {
                merge(&mut clean, name, value)?;
            }
        }
    }
    match rows(&schema["required"]).iter().filter_map(Value::as_str).find(|name| !clean.contains_key(*name)) {
        Some(name) => Err(format!("{name} is required")),
        None => Ok(clean),
    }
}

/// Backlog's API says `issueIdOrKey` where most tools say `issueId` and `issueKey`.
pub(super) fn known_name(properties: &Value, name: &str) -> Option<String> {
    let split = name.strip_suffix("OrKey").or_else(|| name.strip_suffix("OrName")).map(str::to_owned);
    let joined =
        name.strip_suffix("Id").or_else(|| name.strip_suffix("Key")).map(|stem| format!("{stem}IdOrKey"));
    // `parentIssueKey` or `assignee`, where the id's own argument takes text.
    let as_id = Some(format!("{}Id", name.trim_end_matches("Key")))
        .filter(|id| takes_id_or_text(&properties[id]) || takes_id_or_text(&properties[id]["items"]));
    [Some(name.to_owned()), split, joined, as_id]
        .into_iter()
        .flatten()
        .find(|name| properties.get(name).is_some())
}

fn takes_id_or_text(schema: &Value) -> bool {
    schema["type"].is_array() && listed_type(schema) == "integer"
}

fn is_word(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.trim().is_empty() && spelling::number(text).is_none())
}

fn unknown(properties: &Value, name: &str) -> String {
    let valid: Vec<_> = properties.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
    let name = Value::from(name.chars().take(64).collect::<String>());
    format!("{name} is unknown. Valid: {}", if valid.is_empty() { "none".into() } else { valid.join(", ") })
}

/// Moves a key or a name that was given as an id to its own argument, and an id given as a key back.
fn split_ids_from_names(properties: &Value, name: String, value: Value) -> Vec<(String, Value)> {
    let is_number = value.is_number() || value.as_str().and_then(spelling::number).is_some();
    if name == "issueKey" && is_number && properties.get("issueId").is_some() {
        return vec![("issueId".into(), value)];
    }
    let stem = name.strip_suffix("Id").or_else(|| name.strip_suffix("Ids"));
    let siblings =
        stem.into_iter().flat_map(|stem| [format!("{stem}Key"), format!("{stem}Name"), stem.to_owned()]);
    // A custom field goes by `id` or `name`. Elsewhere `name` is a thing's new name.
    let is_custom_field = name == "id" && properties.get("value").is_some();
    let mut siblings = siblings.chain(is_custom_field.then(|| "name".to_owned()));
    let Some(sibling) = siblings.find(|sibling| properties.get(sibling).is_some()) else {
        return vec![(name, value)];
    };
    let items = list(&properties[&name]["items"], value.clone());
    // The version `"2.0"` is not the one with the id 2.
    let takes_names = stem == Some(sibling.as_str());
    let is_word = |item: &Value| {
        is_word(item)
            || (takes_names && item.as_str().is_some_and(|text| spelling::plain(text).contains('.')))
    };
    if !items.iter().any(is_word) {
        return vec![(name, value)];
    }
    let (words, ids): (Vec<_>, Vec<_>) = items.into_iter().partition(is_word);
    [(name, ids), (sibling, words)]
        .into_iter()
        .filter(|part| !part.1.is_empty())
        .map(|(name, items)| (name, items.into()))
        .collect()
}

fn merge(clean: &mut Fields, name: String, value: Value) -> Result<(), String> {
    match (clean.get_mut(&name), value) {
        (None, value) => drop(clean.insert(name, value)),
        (Some(Value::Array(known)), Value::Array(more)) => known.extend(more),
        (Some(known), value)
            if known.as_str().map(spelling::plain) == value.as_str().map(spelling::plain)
                && (known.is_string() || *known == value) => {}
        _ => return Err(format!("two values for {name} disagree. Give one")),
    }
    Ok(())
}

/// Whether it is its type's emptiest value, or holds nothing but such.
pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(set) => !set,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_blank),
        // An edit of white space alone is still an edit.
        Value::Object(fields) => {
            fields.values().all(|field| field.as_str().map_or(is_blank(field), str::is_empty))
        }
    }
}

/// The value in the schema's type, or `None` for a placeholder.
fn convert(schema: &Value, value: Value) -> Result<Option<Value>, String> {
    let is_empty_text = value.as_str().is_some_and(|text| text.trim().is_empty());
    if value.is_null() || (is_empty_text && schema["minLength"] != 0) {
        return Ok(None);
    }
    match (listed_type(schema), value) {
        // A custom field's value, whose type depends on the field.
        ("string" | "", value) if !schema["type"].is_string() => Ok(Some(value)),
        ("array", value) => array(schema, value),
        (_, Value::Array(mut items)) if items.len() <= 1 => {
            items.pop().map_or(Ok(None), |item| convert(schema, item))
        }
        ("object", value) if is_blank(&value) => Ok(None),
        ("object", Value::String(written)) => match serde_json::from_str(&written) {
            Ok(object @ Value::Object(_)) => convert(schema, object),
            _ => Err("must be a single object".into()),
        },
        ("object", Value::Object(fields)) => object(schema, fields)
            .map(|fields| Some(fields.into()))
            .map_err(|problem| format!("is wrong: {problem}")),
        ("integer", Value::String(text)) if takes_id_or_text(schema) && spelling::number(&text).is_none() => {
            string(schema, text)
        }
        ("integer" | "number", value) => number(schema, &value),
        ("boolean", value) => boolean(&value),
        ("string", Value::String(text)) => string(schema, text),
        ("string", Value::Number(number)) => string(schema, number.to_string()),
        (wanted, _) => Err(format!("must be a single {wanted}")),
    }
}

/// One value, a list written as JSON in a string, or numbers separated by commas.
fn list(item_schema: &Value, value: Value) -> Vec<Value> {
    let Value::String(written) = &value else {
        return if let Value::Array(items) = value { items } else { vec![value] };
    };
    match serde_json::from_str(written) {
        Ok(Value::Array(items)) => items,
        Ok(object @ Value::Object(_)) => vec![object],
        _ if listed_type(item_schema) == "integer" || item_schema.get("enum").is_some() => {
            written.split([',', '、', '，']).map(Value::from).collect()
        }
        _ => vec![value],
    }
}

/// A list of nothing but placeholders is one itself.
fn array(schema: &Value, value: Value) -> Result<Option<Value>, String> {
    let item_schema = &schema["items"];
    let mut items = list(item_schema, value);
    // A list of hints is trimmed, where any other would be refused.
    if let Some(kept) = schema["keepFirst"].as_u64() {
        items.truncate(kept as usize);
    }
    if items.len() > MAX_ITEMS {
        return Err(format!("takes at most {MAX_ITEMS} items"));
    }
    let was_empty = items.is_empty();
    let items: Vec<_> = items
        .into_iter()
        .filter_map(|item| convert(item_schema, item).transpose())
        .collect::<Result<_, _>>()?;
    Ok((was_empty || !items.is_empty()).then(|| items.into()))
}

fn number(schema: &Value, value: &Value) -> Result<Option<Value>, String> {
    const LARGEST_EXACT: f64 = 9e15;
    let whole = listed_type(schema) == "integer";
    let (least, most) = (schema["minimum"].as_f64().unwrap_or(-LARGEST_EXACT), schema["maximum"].as_f64());
    match value.as_f64().or_else(|| spelling::number(value.as_str()?)?.as_f64()) {
        Some(0.0) if least > 0.0 => Ok(None),
        Some(number)
            if (least..=most.unwrap_or(LARGEST_EXACT)).contains(&number)
                && (!whole || number.fract() == 0.0) =>
        {
            Ok(Some(if whole { (number as i64).into() } else { number.into() }))
        }
        _ => {
            let range = most.map_or(format!("of {least} or more"), |most| format!("from {least} to {most}"));
            Err(format!("must be a {}number {range}", if whole { "whole " } else { "" }))
        }
    }
}

fn boolean(value: &Value) -> Result<Option<Value>, String> {
    match value.as_str().map_or_else(|| value.to_string(), spelling::plain).as_str() {
        "true" | "1" => Ok(Some(true.into())),
        "false" | "0" => Ok(Some(false.into())),
        _ => Err("must be true or false".into()),
    }
}

fn string(schema: &Value, text: String) -> Result<Option<Value>, String> {
    let limit = schema["maxLength"].as_u64().unwrap_or(MAX_CHARS);
    if text.chars().count() as u64 > limit {
        return Err(format!("is over the limit of {limit} characters"));
    }
    if schema["format"] == "date" {
        return spelling::date(&text)
            .map(|date| Some(date.into()))
            .ok_or_else(|| "must be a date that exists, such as 2026-04-01".into());
    }
    let choices: Vec<_> = rows(&schema["enum"]).iter().filter_map(Value::as_str).collect();
    if choices.is_empty() {
        return Ok(Some(text.into()));
    }
    // `assigneeId` and `due_date` mean `assignee` and `dueDate`.
    let typed = spelling::plain(&text).replace('_', "");
    let chosen = choices
        .iter()
        .find(|choice| [&*typed, typed.trim_end_matches("id")].contains(&&*choice.to_lowercase()));
    chosen
        .map(|choice| Some((*choice).into()))
        .ok_or_else(|| format!("must be one of {}", choices.join(", ")))
}
