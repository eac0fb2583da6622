//! Custom fields, whose parameters are named after their ids and shaped by their types.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{names, spelling};
use crate::backlog::{Id, Params, Project, ProjectRoute, rows};
use crate::search::Filter;
use crate::tools::Failure;

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(extend("type" = ["string", "number", "array"], "items" = {"type": "integer"}))]
struct FieldValue(Value);

impl FieldValue {
    /// The one or several values, without placeholders.
    fn items(&self) -> Result<Vec<&Value>, Failure> {
        let items = self.0.as_array().map_or(std::slice::from_ref(&self.0), Vec::as_slice);
        if items.len() > 100
            || items.iter().any(|item| item.is_array() || item.is_object() || item.is_boolean())
        {
            return Err(Failure::invalid(
                "a custom field's value is a text, a number, or a list of up to 100 items",
            ));
        }
        let is_placeholder = |item: &Value| {
            item.is_null()
                || item.as_str().is_some_and(|text| text.trim().is_empty())
                || (self.0.is_array() && item == 0)
        };
        Ok(items.iter().filter(|item| !is_placeholder(item)).collect())
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn as_number(id: Id, text: &str) -> Result<Value, Failure> {
    spelling::number(text)
        .map(Value::from)
        .ok_or_else(|| Failure::invalid(format!("custom field {id} takes a number")))
}

fn as_date(id: Id, text: &str) -> Result<Value, Failure> {
    spelling::date(text)
        .map(Value::from)
        .ok_or_else(|| Failure::invalid(format!("custom field {id} takes a date such as 2026-04-01")))
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Text,
    Numeric,
    Date,
    List,
}

#[derive(Deserialize, JsonSchema)]
pub struct Condition {
    r#type: Kind,
    id: Id,
    #[serde(default)]
    value: FieldValue,
    min: Option<String>,
    max: Option<String>,
}

impl Condition {
    pub fn add_to(&self, filter: &mut Filter) -> Result<(), Failure> {
        let (id, name, items) = (self.id, format!("customField_{}", self.id), self.value.items()?);
        let has_range = self.min.is_some() || self.max.is_some();
        match (self.r#type, &items[..]) {
            (Kind::Text, [text]) if !has_range => filter.params.push_json(name, text),
            (Kind::Numeric | Kind::Date, [] | [_]) if has_range || !items.is_empty() => {
                let parse = if matches!(self.r#type, Kind::Date) { as_date } else { as_number };
                let exact = items.first().filter(|_| !has_range).map(|item| as_text(item));
                for (end, bound) in [("min", &self.min), ("max", &self.max)] {
                    if let Some(bound) = bound.as_ref().or(exact.as_ref()) {
                        filter.params.push_json(format!("{name}_{end}"), &parse(id, bound)?);
                    }
                }
            }
            (Kind::List, [_, ..]) if !has_range => {
                let ids: Option<Vec<_>> =
                    items.iter().map(|item| spelling::number(&as_text(item))?.as_u64()).collect();
                let ids = ids.ok_or_else(|| {
                    Failure::invalid(format!(
                        "custom field {id} is searched by item ids, which get_custom_fields shows"
                    ))
                })?;
                // Backlog ignores the bare name, and then returns every issue.
                ids.iter()
                    .enumerate()
                    .for_each(|(at, item)| filter.params.push(format!("{name}[{at}]"), item));
                filter.list_fields.push((id.0.get(), ids));
            }
            _ => {
                return Err(Failure::invalid(format!(
                    "custom field {id} needs value if it is text or list, and min or max if numeric or date"
                )));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    id: Id,
    /// Text, number, date, or list item ids. [] clears.
    #[serde(default)]
    value: FieldValue,
    other_value: Option<String>,
}

impl Setting {
    /// Text may be a date or an item's name, which only the field's definition can tell.
    pub fn needs_definition(&self) -> bool {
        self.value.items().is_ok_and(|items| items.iter().any(|item| item.is_string()))
    }

    pub async fn add_to(&self, params: &mut Params, project: Option<&Project>) -> Result<(), Failure> {
        let name = format!("customField_{}", self.id);
        let mut items: Vec<_> = self.value.items()?.into_iter().cloned().collect();
        if let Some(project) = project.filter(|_| self.needs_definition()) {
            let definition = self.definition(project).await?;
            items =
                items.iter().map(|item| self.typed(&definition, &as_text(item))).collect::<Result<_, _>>()?;
        }
        match &items[..] {
            [] if self.value.0.as_array().is_some_and(Vec::is_empty) => params.push(&name, ""),
            [item] if !self.value.0.is_array() => params.push_json(&name, item),
            _ => items
                .iter()
                .enumerate()
                .for_each(|(at, item)| params.push_json(format!("{name}[{at}]"), item)),
        }
        self.other_value.iter().for_each(|other| params.push(format!("{name}_otherValue"), other));
        Ok(())
    }

    async fn definition(&self, project: &Project) -> Result<Value, Failure> {
        let source = project.at(ProjectRoute::CustomFields);
        let find =
            |fields: &[Value]| fields.iter().find(|field| Id::of(&field["id"]) == Some(self.id)).cloned();
        if let Some(field) = source.recall().and_then(|fields| find(&fields)) {
            return Ok(field);
        }
        let fields = source.refreshed().await?;
        find(&fields).ok_or_else(|| {
            Failure::invalid(format!(
                "no custom field has the id {}. Choices: {}",
                self.id,
                names::choices(fields.iter())
            ))
        })
    }

    fn typed(&self, definition: &Value, text: &str) -> Result<Value, Failure> {
        let items = rows(&definition["items"]);
        match definition["typeId"].as_u64() {
            Some(3) => as_number(self.id, text),
            Some(4) => as_date(self.id, text),
            Some(5..=8) => match spelling::number(text)
                .map(Value::from)
                .filter(|id| items.iter().any(|item| item["id"] == *id))
            {
                Some(id) => Ok(id),
                None => Ok(names::choose(
                    &[items.to_vec()],
                    false,
                    &format!("item of custom field {}", self.id),
                    text,
                )?
                .pop()
                .unwrap_or_default()),
            },
            _ => Ok(text.into()),
        }
    }
}
