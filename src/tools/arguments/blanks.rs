//! What a blank means in a call that writes.
//!
//! Some clients fill every optional argument with `""`, `[]`, `0` or `false`. A few of those are also
//! real values, so one blank cannot be judged alone. The call as a whole can:
//!
//! ```text
//! {summary: "x", categoryId: [], actualHours: 0}                                writes all three
//! {summary: "x", categoryId: [], actualHours: 0, dueDate: "", assigneeId: 0}    writes the summary
//! ```

use std::fmt;

use serde_json::{Map, Value};

use super::normalise::known_name;
use super::schema::listed_type;
use crate::backlog::rows;
use crate::tools::{Failure, ToolResult};

/// One meaningless blank is a slip, such as `issueId: 0` beside a key. This many are a habit.
const SIGNS_OF_FILLING: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// `null`. A client that can say "not given" this way has no need to fill anything in.
    Absent,
    /// No caller could mean it: `""`, an id of 0, an empty list of people to notify.
    Nothing,
    /// Sent on purpose, it is a value: 0 hours, `false`, no categories.
    Value,
    /// `[]` for a single value that the tool's `clear` can erase.
    Clear,
}

struct Blank {
    /// As the caller spelt it.
    given: String,
    /// As the schema spells it.
    name: String,
    meaning: Meaning,
}

/// The blanks that were left out of a call, as a note.
#[derive(Default)]
pub struct Ignored {
    names: Vec<String>,
    was_filled_in: bool,
    tool_can_clear: bool,
}

/// Removes from `given` the optional blanks that must not be written.
pub fn remove(schema: &Value, given: &mut Map<String, Value>) -> Ignored {
    let blanks = find(schema, given);
    let was_filled_in = is_filled_in(schema, given, &blanks);
    let (mut names, mut cleared) = (Vec::new(), Vec::new());
    for blank in blanks {
        match (blank.meaning, was_filled_in) {
            (Meaning::Value, false) => continue,
            (Meaning::Clear, false) => cleared.push(Value::from(subject(&blank.name))),
            // Naming every filler would bury the few that the caller may have meant.
            (Meaning::Absent | Meaning::Nothing, true) => {}
            _ => names.push(blank.name),
        }
        given.shift_remove(&blank.given);
    }
    if !cleared.is_empty() {
        let listed = given.shift_remove("clear").unwrap_or_default();
        cleared.extend(super::normalise::list(&schema["properties"]["clear"]["items"], listed));
        given.insert("clear".into(), cleared.into());
    }
    let tool_can_clear = schema["properties"].get("clear").is_some();
    Ignored { names, was_filled_in, tool_can_clear }
}

fn find(schema: &Value, given: &Map<String, Value>) -> Vec<Blank> {
    let properties = &schema["properties"];
    let has_value =
        |name: &str| given.iter().any(|(other, value)| subject(other) == subject(name) && !is_blank(value));
    let blank = |(given, value): (&String, &Value)| {
        let name = known_name(properties, given)?;
        if rows(&schema["required"]).iter().any(|required| *required == name) {
            return None;
        }
        let meaning = match meaning(properties, &name, value)? {
            // `milestoneId: []` beside `milestone: ["v2"]`.
            Meaning::Value | Meaning::Clear if is_empty_list(value) && has_value(&name) => Meaning::Nothing,
            meaning => meaning,
        };
        Some(Blank { given: given.clone(), name, meaning })
    };
    given.iter().filter_map(blank).collect()
}

fn meaning(properties: &Value, name: &str, value: &Value) -> Option<Meaning> {
    let schema = &properties[name];
    let is_list = listed_type(schema) == "array";
    let is_id = [schema, &schema["items"]].iter().any(|schema| schema["minimum"].as_f64() > Some(0.0));
    Some(match value {
        Value::Null => Meaning::Absent,
        _ if is_list && is_empty_list(value) && schema["minItems"] == 0 => Meaning::Value,
        _ if is_list && is_empty_list(value) => Meaning::Nothing,
        _ if !is_blank(value) => return None,
        Value::Array(items)
            if items.is_empty()
                && rows(&properties["clear"]["items"]["enum"]).iter().any(|field| field == subject(name)) =>
        {
            Meaning::Clear
        }
        Value::Number(_) | Value::Bool(_) if !is_id => Meaning::Value,
        _ => Meaning::Nothing,
    })
}

fn is_filled_in(schema: &Value, given: &Map<String, Value>, blanks: &[Blank]) -> bool {
    let blanks: Vec<_> = blanks.iter().filter(|blank| blank.meaning != Meaning::Absent).collect();
    let signs = blanks.iter().filter(|blank| blank.meaning == Meaning::Nothing).count();
    // Nobody says one thing twice, as in `categoryId: []` and `category: []`.
    let says_it_twice = blanks.iter().any(|one| {
        blanks.iter().any(|other| one.name != other.name && subject(&one.name) == subject(&other.name))
    });
    // A tool with few arguments may have room for only one sign.
    let mut arguments = schema["properties"].as_object().into_iter().flat_map(Map::keys);
    let gives_all = arguments.all(|name| given.get(name).is_some_and(|value| !value.is_null()));
    signs >= SIGNS_OF_FILLING || says_it_twice || (gives_all && signs > 0)
}

/// What an argument is about: `parentIssue` for `parentIssueId` and `parentIssueKey`.
fn subject(name: &str) -> &str {
    name.strip_suffix("Id").or_else(|| name.strip_suffix("Key")).unwrap_or(name)
}

fn is_empty_list(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_str().is_some_and(|text| text.trim() == "[]")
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

impl Ignored {
    /// The result with a note on the blanks. A call that had nothing else to write is refused with the same words.
    pub fn told_in(&self, result: ToolResult) -> ToolResult {
        match result {
            _ if self.names.is_empty() && !self.was_filled_in => result,
            Ok(reply) => Ok(reply.noting([self])),
            Err(Failure::NothingToChange { .. }) => {
                Err(Failure::NothingToChange { note: Some(self.to_string()) })
            }
            Err(_) => result,
        }
    }
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.names.join(", ");
        match (self.was_filled_in, names.is_empty()) {
            (false, _) => write!(f, "Blank, and so ignored: {names}.")?,
            (true, true) => write!(f, "The call's blank arguments were ignored.")?,
            (true, false) => write!(
                f,
                "The call's unused arguments were filled with blanks, so all blanks were ignored, including {names}. \
                 To write 0 or false, leave the unused arguments out, or give it as text."
            )?,
        }
        if self.tool_can_clear {
            write!(f, " To erase a field, name it in clear.")?;
        }
        Ok(())
    }
}
