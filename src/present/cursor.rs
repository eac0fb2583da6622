//! Where to read on in a result that was cut: a path into it, and an offset there.
//!
//! Nothing is stored. The same call is made again, and the cursor picks a part of its result.

use std::fmt;
use std::str::FromStr;

use serde_json::{Map, Value};

#[derive(Debug, thiserror::Error)]
#[error(
    "The cursor does not fit this result. Copy it from the note and repeat the other arguments unchanged; if the item has changed since, call without a cursor."
)]
pub struct BadCursor;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub(super) path: Vec<String>,
    /// Bytes of a text, rows of a list or fields of an object that were already shown.
    pub(super) offset: usize,
}

/// A row goes by its id, which still means the same row after the list has grown.
pub(super) fn row_name(row: &Value, index: usize) -> String {
    match &row["id"] {
        Value::Number(id) => format!("#{id}"),
        Value::String(id) if is_plain(id) => format!("#{id}"),
        _ => index.to_string(),
    }
}

/// A cursor stands in a note, so it repeats a field's name only where that cannot be prose.
pub(super) fn field_name(name: &str, index: usize) -> String {
    if is_plain(name) && !name.starts_with(|c: char| c.is_ascii_digit()) {
        name.to_owned()
    } else {
        index.to_string()
    }
}

fn is_plain(name: &str) -> bool {
    (1..=32).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A discussion is cut from its start and read backwards, since the newest word counts most.
pub(super) fn keeps_its_end(path: &[String]) -> bool {
    path.last().is_some_and(|name| name == "comments")
}

impl Cursor {
    /// The first row that this cursor reads, in a result that is a list of things with these ids.
    pub fn first_row(&self, mut ids: impl Iterator<Item = u64>) -> usize {
        match self.path.first() {
            Some(step) => ids.position(|id| format!("#{id}") == *step).unwrap_or_default(),
            None => self.offset,
        }
    }

    /// The part of `value` that is still to be read.
    pub(super) fn select(&self, value: Value) -> Result<Value, BadCursor> {
        let part = self.path.iter().try_fold(value, |value, step| match value {
            Value::Array(rows) => rows
                .into_iter()
                .enumerate()
                .find(|(at, row)| row_name(row, *at) == *step)
                .map(|found| found.1),
            Value::Object(fields) => fields
                .into_iter()
                .enumerate()
                .find(|(at, (name, _))| field_name(name, *at) == *step)
                .map(|(_, field)| field.1),
            _ => None,
        });
        Ok(match part.ok_or(BadCursor)? {
            Value::String(text) => text.get(self.offset..).ok_or(BadCursor)?.into(),
            Value::Array(mut rows) if self.offset <= rows.len() => {
                if keeps_its_end(&self.path) {
                    rows.truncate(rows.len() - self.offset)
                } else {
                    drop(rows.drain(..self.offset))
                }
                rows.into()
            }
            Value::Object(fields) if self.offset <= fields.len() => {
                fields.into_iter().skip(self.offset).collect::<Map<_, _>>().into()
            }
            _ => return Err(BadCursor),
        })
    }

    /// A result is a list or an object, so the rest of a text goes under its field's name.
    pub(super) fn wrap(&self, part: Value) -> Value {
        match (part, self.path.last()) {
            (text @ Value::String(_), Some(name)) => Map::from_iter([(name.clone(), text)]).into(),
            (part, _) => part,
        }
    }
}

impl FromStr for Cursor {
    type Err = BadCursor;

    fn from_str(text: &str) -> Result<Self, BadCursor> {
        let (path, offset) = text.trim().trim_matches('"').rsplit_once('@').ok_or(BadCursor)?;
        let path = path.split('/').filter(|step| !step.is_empty()).map(str::to_owned).collect();
        Ok(Self { path, offset: offset.parse().map_err(|_| BadCursor)? })
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.path.join("/"), self.offset)
    }
}
