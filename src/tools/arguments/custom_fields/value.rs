//! A custom field's value as a caller gives it.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::backlog::Id;
use crate::tools::Failure;
use crate::tools::arguments::spelling;

const MAX_ITEMS: usize = 100;

// It is listed as text, so anything else that it can be may also arrive written as text.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[schemars(extend("type" = ["string", "number", "array"]))]
pub(super) struct FieldValue(pub Value);

impl FieldValue {
    /// The one or several values, without placeholders.
    pub(super) fn items(&self) -> Result<Vec<&Value>, Failure> {
        let items = self.0.as_array().map_or(std::slice::from_ref(&self.0), Vec::as_slice);
        if items.len() > MAX_ITEMS
            || items.iter().any(|item| item.is_array() || item.is_object() || item.is_boolean())
        {
            return Err(Failure::invalid(format!(
                "a custom field's value is a text, a number, or a list of up to {MAX_ITEMS} items"
            )));
        }
        let is_placeholder = |item: &Value| {
            item.is_null()
                || item.as_str().is_some_and(|text| text.trim().is_empty())
                || (self.0.is_array() && item == 0)
        };
        Ok(items.iter().filter(|item| !is_placeholder(item)).collect())
    }

    /// Text may be a date or an item's name, which only the field's definition can tell.
    pub(super) fn has_text(&self) -> bool {
        self.items().is_ok_and(|items| items.iter().any(|item| item.is_string()))
    }

    /// The list that a text such as `[5, "Safari"]` spells, or else the same value.
    pub(super) fn unpacked(&self) -> Self {
        let written = self.0.as_str().and_then(|text| serde_json::from_str(text).ok());
        written.filter(Value::is_array).map_or_else(|| self.clone(), Self)
    }

    pub(super) fn is_empty_list(&self) -> bool {
        self.unpacked().0.as_array().is_some_and(Vec::is_empty)
    }
}

pub(super) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(super) fn as_number(id: Id, text: &str) -> Result<Value, Failure> {
    spelling::number(text)
        .map(Value::from)
        .ok_or_else(|| Failure::invalid(format!("custom field {id} takes a number")))
}

pub(super) fn as_date(id: Id, text: &str) -> Result<Value, Failure> {
    spelling::date(text)
        .map(Value::from)
        .ok_or_else(|| Failure::invalid(format!("custom field {id} takes a date such as 2026-04-01")))
}
