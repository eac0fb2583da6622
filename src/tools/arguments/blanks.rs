//! Blanks in a call that writes.
//!
//! Some clients fill every optional argument with `""`, `[]`, `0` or `false`. So no blank erases anything. A `0` or a
//! `false` may also be meant, and is written only where nothing else in the call looks like filling:
//!
//! ```text
//! {comment: "x", actualHours: 0}                    writes both
//! {comment: "x", actualHours: 0, categoryId: []}    writes the comment
//! ```

use serde_json::{Map, Value, json};

use super::normalise::{is_blank, known_name};
use super::schema::listed_type;
use crate::backlog::rows;
use crate::tools::call::{Failure, ToolResult, telling};

/// How to write what a blank may have been meant for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Advice {
    Clear,
    AsText,
    ClearCustomField,
    GiveValue,
}

impl Advice {
    const ALL: [Self; 4] = [Self::Clear, Self::AsText, Self::ClearCustomField, Self::GiveValue];

    fn words(self) -> &'static str {
        match self {
            Self::Clear => "A blank never erases. To erase a field, name it in clear.",
            Self::AsText => "To write 0 or false beside other blanks, give it as text: \"0\" or \"false\".",
            Self::ClearCustomField => {
                "A blank value never erases. To erase a custom field, give it clear: true."
            }
            Self::GiveValue => "A blank is never written. Give a value; for the digit 0, the text \"0\".",
        }
    }
}

/// The blanks that were left out of a call, by the schema's names for them.
#[derive(Default)]
pub struct NotWritten(Vec<(String, Advice)>);

/// Removes from `given` the blanks that must not be written.
pub fn remove(schema: &Value, given: &mut Map<String, Value>) -> NotWritten {
    let (properties, all) = (&schema["properties"], given.clone());
    let is_empty = |name: &str, value: &Value| {
        is_blank(value) || (listed_type(&properties[name]) == "array" && is_empty_list_as_text(value))
    };
    let known = all.iter().filter_map(|(spelt, value)| Some((spelt, known_name(properties, spelt)?, value)));
    let (blanks, values): (Vec<_>, Vec<_>) = known.partition(|(_, name, value)| is_empty(name, value));
    // `null` is how a client that fills nothing in says "not given".
    let mut fillers = Vec::from_iter(blanks.iter().map(|(.., value)| *value));
    let settings = custom_fields(&all);
    let zeroed = settings.iter().filter(|setting| sets_zero(setting)).filter_map(Value::as_object);
    fillers.extend(zeroed.flat_map(Map::values).filter(|value| is_blank(value)));
    fillers.retain(|value| !value.is_null());

    let mut not_written = Vec::new();
    for (spelt, name, value) in &blanks {
        let is_value = is_a_value(&properties[name], value);
        let is_required = rows(&schema["required"]).iter().any(|required| required == name);
        let is_meant = match value {
            Value::String(_) => is_required,
            Value::Bool(_) => is_value && fillers.iter().all(|filler| filler.is_boolean()),
            _ => is_value && fillers.len() == 1,
        };
        if is_meant {
            continue;
        }
        given.shift_remove(*spelt);
        let can_clear =
            rows(&properties["clear"]["items"]["enum"]).iter().any(|field| field == subject(name));
        let advice = match () {
            // `issueId: 0` beside `issueKey`.
            _ if values.iter().any(|(_, other, _)| subject(other) == subject(name)) => continue,
            _ if is_value => Advice::AsText,
            _ if can_clear => Advice::Clear,
            _ if value.is_null() => continue,
            _ => Advice::GiveValue,
        };
        not_written.push((name.clone(), advice));
    }
    if settings.iter().any(has_no_value) {
        not_written.push(("customFields".into(), Advice::ClearCustomField));
    }
    if fillers.len() > 1 && settings.iter().any(sets_zero) {
        let mut kept = settings.clone();
        for setting in kept.iter_mut().filter(|setting| sets_zero(setting)) {
            setting["value"] = Value::Null;
        }
        given.insert("customFields".into(), kept.into());
        not_written.push(("customFields".into(), Advice::AsText));
    }
    NotWritten(not_written)
}

/// Whether the blank is also one of the argument's values: 0 hours, the resolution whose id is 0, a switch turned off.
fn is_a_value(schema: &Value, blank: &Value) -> bool {
    match listed_type(schema) {
        "boolean" => blank.is_boolean(),
        "integer" | "number" => {
            blank.is_number() && schema["minimum"].as_f64().is_none_or(|least| least <= 0.0)
        }
        _ => false,
    }
}

fn is_empty_list_as_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim() == "[]")
}

/// The items of `customFields` that are not wholly blank. It may be a list or one item, and either as text.
fn custom_fields(arguments: &Map<String, Value>) -> Vec<Value> {
    let parsed = |value: &Value| {
        value
            .as_str()
            .and_then(|text| serde_json::from_str::<Value>(text).ok())
            .unwrap_or_else(|| value.clone())
    };
    let settings = match arguments.get("customFields").map(parsed) {
        Some(Value::Array(items)) => items,
        other => Vec::from_iter(other),
    };
    settings.iter().map(parsed).filter(|setting| !is_blank(setting)).collect()
}

fn sets_zero(setting: &Value) -> bool {
    setting["value"].as_f64() == Some(0.0)
}

/// Whether a custom field is named, and then neither given a value nor cleared.
fn has_no_value(setting: &Value) -> bool {
    let value = &setting["value"];
    let is_empty = (is_blank(value) && !value.is_number()) || is_empty_list_as_text(value);
    setting.is_object() && is_empty && is_blank(&setting["clear"]) && is_blank(&setting["otherValue"])
}

/// What an argument is about: `parentIssue` for `parentIssueId` and `parentIssueKey`.
fn subject(name: &str) -> &str {
    name.strip_suffix("Id").or_else(|| name.strip_suffix("Key")).unwrap_or(name)
}

impl NotWritten {
    /// The result with these named in its first block. A call that had nothing else to write is refused with the same words.
    pub fn add_note_to(&self, result: ToolResult) -> ToolResult {
        let groups = Advice::ALL.into_iter().filter_map(|advice| {
            let names =
                Vec::from_iter(self.0.iter().filter(|blank| blank.1 == advice).map(|blank| blank.0.as_str()));
            (!names.is_empty()).then_some((names, advice.words()))
        });
        match result {
            _ if self.0.is_empty() => result,
            Ok(reply) => {
                let groups = groups.map(|(names, how)| json!({"arguments": names, "how": how}));
                Ok(telling(reply, [("notWritten".to_owned(), groups.collect())]))
            }
            Err(Failure::NothingToChange { .. }) => {
                let groups = groups.map(|(names, how)| format!("Not written: {}. {how}", names.join(", ")));
                Err(Failure::NothingToChange { note: Some(Vec::from_iter(groups).join(" ")) })
            }
            Err(_) => result,
        }
    }
}
