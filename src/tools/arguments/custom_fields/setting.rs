//! A value to write to a custom field.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::definition::Definition;
use super::value::FieldValue;
use crate::backlog::{Error, Id, Params, Project, ProjectRoute};
use crate::tools::Failure;
use crate::tools::arguments::Line;
use crate::tools::arguments::names::{self, Kind};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    id: Option<Id>,
    /// The field's name, in place of id.
    name: Option<Line>,
    /// Text, number, date, or item name; several items as a JSON list.
    #[serde(default)]
    value: FieldValue,
    other_value: Option<String>,
    /// true erases the field.
    clear: Option<bool>,
}

impl Setting {
    pub fn needs_definition(&self) -> bool {
        self.name.is_some() || self.value.has_text()
    }

    pub async fn add_to(&self, params: &mut Params, project: Option<&Project>) -> Result<(), Failure> {
        let (id, value) = match project.filter(|_| self.needs_definition()) {
            Some(project) => {
                names::look_up(&[project.at(ProjectRoute::CustomFields)], |lists| self.defined_in(lists))
                    .await?
            }
            None => (self.given_id()?, self.value.clone()),
        };
        let name = format!("customField_{id}");
        let items = if self.value.is_empty_list() { Vec::new() } else { value.items()? };
        match &items[..] {
            // An empty value is how Backlog is told to erase.
            [] if self.clear == Some(true) => params.push(&name, ""),
            [_, ..] if self.clear == Some(true) => {
                return Err(Failure::invalid(format!("custom field {id} is both set and cleared")));
            }
            [item] if !value.0.is_array() => params.push_json(&name, item),
            items => {
                for (at, item) in items.iter().enumerate() {
                    params.push_json(format!("{name}[{at}]"), item);
                }
            }
        }
        if let Some(other) = &self.other_value {
            params.push(format!("{name}_otherValue"), other);
        }
        Ok(())
    }

    fn given_id(&self) -> Result<Id, Failure> {
        self.id.ok_or_else(|| Failure::invalid("give each custom field's id or name"))
    }

    /// The field's id, and the value in the field's type.
    fn defined_in(&self, lists: &[Vec<Value>]) -> Result<(Id, FieldValue), Failure> {
        let id = match &self.name {
            Some(Line(name)) => {
                let ids = names::choose(lists, Kind::CustomField, "custom field", name)?;
                ids.first().and_then(Id::of).ok_or(Error::BadJson)?
            }
            None => self.given_id()?,
        };
        if self.id.is_some_and(|given| given != id) {
            return Err(Failure::invalid(format!(
                "a custom field's id and name disagree: that name has the id {id}. Give one of them"
            )));
        }
        Ok((id, Definition::with_id(lists, id)?.typed(&self.value)?))
    }
}
