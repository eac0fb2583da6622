//! A team's own descriptions of tools and arguments, under the keys that Nulab's server gives them.
//!
//! | Described | Key |
//! |---|---|
//! | `add_issue` | `TOOL_ADD_ISSUE_DESCRIPTION` |
//! | Its `dueDate` | `TOOL_ADD_ISSUE_DUE_DATE` |
//! | Its `description` | `TOOL_ADD_ISSUE_DESCRIPTION` too in Nulab's server; here `TOOL_ADD_ISSUE_DESCRIPTION_ARGUMENT` |
//! | `get_wiki`'s `wikiId` | `TOOL_GET_WIKI_WIKI_ID`, or else the irregular `TOOL_GET_WIKI_ID` |

mod irregular;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Tool;
use crate::config::Warning;

/// Texts by key.
pub struct Descriptions(BTreeMap<String, String>);

/// A tool or an argument, and the description that it is listed with by default.
struct Place {
    key: String,
    built_in: String,
}

impl Descriptions {
    pub fn new(overrides: BTreeMap<String, String>) -> Self {
        Self(overrides)
    }

    /// Puts the overrides into the listing of the tool that has this name before any prefix.
    pub(super) fn apply(&self, name: &str, listing: &mut rmcp::model::Tool) {
        if self.0.is_empty() {
            return;
        }
        if let Some(text) = self.text(&tool_key(name)) {
            listing.description = Some(text.into());
        }
        let schema = std::sync::Arc::make_mut(&mut listing.input_schema);
        visit_arguments(schema, &stem(name), &mut |key, argument| {
            if let Some(text) = self.text(key) {
                argument.insert("description".into(), text.into());
            }
        });
    }

    /// Names the overrides that describe nothing.
    pub fn check(&self, tools: &[Tool]) -> Option<Warning> {
        // Most have no overrides, and should not pay at start-up for every tool's schema.
        if self.0.is_empty() {
            return None;
        }
        let places = places(tools);
        let is_known = |key: &str| {
            places.iter().any(|place| place.key == key || irregular::keys(&place.key).contains(&key))
        };
        let unknown: Vec<_> = self.0.keys().filter(|key| !is_known(key)).cloned().collect();
        (!unknown.is_empty()).then_some(Warning::UnknownDescriptions(unknown))
    }

    /// Every key with the text in force, or an empty one. Saved as the description file, it keeps each text.
    pub fn export(&self, tools: &[Tool]) -> BTreeMap<String, String> {
        let (places, mut exported) = (places(tools), Self(BTreeMap::new()));
        for place in &places {
            let in_force = self.text(&place.key).unwrap_or_else(|| place.built_in.clone());
            let irregular = irregular::keys(&place.key);
            for key in irregular {
                exported.0.entry((*key).to_owned()).or_insert(self.0.get(*key).cloned().unwrap_or_default());
            }
            if irregular.is_empty() || self.0.contains_key(&place.key) {
                exported.0.insert(place.key.clone(), in_force);
            }
        }
        // An irregular key may describe several places, so a built-in text goes under the regular one.
        for place in places.into_iter().filter(|place| !place.built_in.is_empty()) {
            if self.text(&place.key).is_none() && exported.text(&place.key).as_ref() != Some(&place.built_in)
            {
                exported.0.insert(place.key, place.built_in);
            }
        }
        exported.0
    }

    /// Where several of Nulab's keys describe what is one argument here, their texts are joined.
    fn text(&self, regular_key: &str) -> Option<String> {
        let given = |key: &str| self.0.get(key).map(String::as_str).filter(|text| !text.is_empty());
        let texts: Vec<_> = match given(regular_key) {
            Some(text) => vec![text],
            None => irregular::keys(regular_key).iter().copied().filter_map(given).collect(),
        };
        (!texts.is_empty()).then(|| texts.join(" "))
    }
}

fn places(tools: &[Tool]) -> Vec<Place> {
    let mut places = Vec::new();
    for tool in tools {
        places.push(Place { key: tool_key(tool.name), built_in: tool.description.to_owned() });
        let mut schema = Map::clone(&tool.listing("").input_schema);
        visit_arguments(&mut schema, &stem(tool.name), &mut |key, argument| {
            let built_in = argument.get("description").and_then(Value::as_str).unwrap_or_default();
            places.push(Place { key: key.to_owned(), built_in: built_in.to_owned() });
        });
    }
    places
}

fn stem(tool: &str) -> String {
    format!("TOOL_{}", tool.to_ascii_uppercase())
}

fn tool_key(tool: &str) -> String {
    format!("{}_DESCRIPTION", stem(tool))
}

/// Shows `visit` each argument's regular key and schema, and those of the objects in a list.
fn visit_arguments(
    schema: &mut Map<String, Value>,
    stem: &str,
    visit: &mut impl FnMut(&str, &mut Map<String, Value>),
) {
    let arguments = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (name, argument) in arguments.into_iter().flatten() {
        let Some(argument) = argument.as_object_mut() else { continue };
        let name = if name == "description" { "descriptionArgument" } else { name };
        let key = format!("{stem}_{}", upper_snake_case(name));
        visit(&key, argument);
        if let Some(Value::Object(item)) = argument.get_mut("items")
            && item.contains_key("properties")
        {
            visit(&format!("{key}_ITEM"), item);
            visit_arguments(item, &key, visit);
        }
    }
}

fn upper_snake_case(camel_case: &str) -> String {
    let mut snake = String::new();
    for letter in camel_case.chars() {
        if letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_uppercase());
    }
    snake
}
