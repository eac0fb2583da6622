//! A condition on a custom field, in a search.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::definition::Definition;
use super::value::{FieldValue, as_date, as_number, as_text};
use crate::backlog::{Id, Project};
use crate::search::Filter;
use crate::tools::arguments::{names, spelling};
use crate::tools::{Call, Failure};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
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

/// A note that a text was taken for an id without a look at the items' names.
#[derive(Debug, thiserror::Error)]
#[error(
    "The value of custom field {0} was taken as an item's id. To search by an item's name, give projectKey."
)]
pub struct TakenAsId(Id);

impl Condition {
    pub async fn add_to(
        &self,
        call: &Call,
        projects: &[Project],
        filter: &mut Filter,
    ) -> Result<Option<TakenAsId>, Failure> {
        if self.r#type != Kind::List || !self.value.has_text() {
            return self.add_value(&self.value, filter).map(|()| None);
        }
        let sources = names::sources(call, projects, names::Kind::CustomField).await?;
        if sources.len() > names::MAX_PROJECTS {
            return self.add_value(&self.value.unpacked(), filter).map(|()| Some(TakenAsId(self.id)));
        }
        let ids =
            names::look_up(&sources, |lists| Definition::with_id(lists, self.id)?.typed(&self.value)).await?;
        self.add_value(&ids, filter).map(|()| None)
    }

    fn add_value(&self, value: &FieldValue, filter: &mut Filter) -> Result<(), Failure> {
        let (id, name, items) = (self.id, format!("customField_{}", self.id), value.items()?);
        let has_range = self.min.is_some() || self.max.is_some();
        match (self.r#type, &items[..]) {
            (Kind::Text, [text]) if !has_range => filter.params.push_json(name, text),
            (Kind::Numeric | Kind::Date, [] | [_]) if has_range || !items.is_empty() => {
                let parse = if self.r#type == Kind::Date { as_date } else { as_number };
                let exact = items.first().filter(|_| !has_range).map(|item| as_text(item));
                for (end, bound) in [("min", &self.min), ("max", &self.max)] {
                    if let Some(bound) = bound.as_ref().or(exact.as_ref()) {
                        filter.params.push_json(format!("{name}_{end}"), &parse(id, bound)?);
                    }
                }
            }
            (Kind::List, [_, ..]) if !has_range => {
                let ids = self.item_ids(&items)?;
                // Backlog ignores the bare name, and then returns every issue.
                for (at, item) in ids.iter().enumerate() {
                    filter.params.push(format!("{name}[{at}]"), item);
                }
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

    fn item_ids(&self, items: &[&Value]) -> Result<Vec<u64>, Failure> {
        let ids: Option<_> = items.iter().map(|item| spelling::number(&as_text(item))?.as_u64()).collect();
        ids.ok_or_else(|| {
            Failure::invalid(format!(
                "custom field {} is searched by item ids, or with projectKey, by item names",
                self.id
            ))
        })
    }
}
