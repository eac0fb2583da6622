//! Where to read on in a result that was cut: a path into it, and an offset there.
//!
//! Nothing is stored. The same call is made again, and the cursor picks a part of its result.
//! `comments/#52/content@900~3fa2c1` is the text of comment 52 from byte 900. What follows `~` is a
//! digest of what was already shown, so that a change in Backlog cannot shift the place unnoticed.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::str::FromStr;

use serde_json::{Map, Value};

use super::outline::{Fill, Outline};

#[derive(Debug, thiserror::Error)]
pub enum BadCursor {
    #[error(
        "The cursor does not fit this result. Copy it from the note and repeat the other arguments unchanged; if the item has changed since, call without a cursor."
    )]
    DoesNotFit,
    #[error(
        "What came before this cursor has changed in Backlog since it was shown, so reading on could skip a part. Call again without a cursor."
    )]
    Changed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub(super) path: Vec<String>,
    pub(super) shown: Progress,
    /// Set to read the rest of that answer's `unread`, which was itself too long.
    pub(super) unread_shown: Option<Progress>,
}

/// How much of a value was already shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Progress {
    /// Bytes of a text, rows of a list or fields of an object.
    pub offset: usize,
    pub digest: Option<u32>,
}

pub(super) fn digest(what: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish() as u32 & 0xFF_FFFF
}

impl Progress {
    /// `None` if `value` is too short to have had `offset` shown.
    pub fn through(value: &Value, fill: Fill, offset: usize) -> Option<Self> {
        let digest = match value {
            Value::String(text) => digest(text.get(..offset)?),
            Value::Array(rows) => {
                let shown = match fill {
                    Fill::FromEnd => &rows[rows.len().checked_sub(offset)?..],
                    Fill::FromStart | Fill::EveryRow => rows.get(..offset)?,
                };
                digest(Vec::from_iter(shown.iter().map(|row| row.get("id").unwrap_or(row))))
            }
            Value::Object(fields) if offset <= fields.len() => {
                digest(Vec::from_iter(fields.keys().take(offset)))
            }
            _ => return None,
        };
        Some(Self { offset, digest: Some(digest).filter(|_| offset > 0) })
    }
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

/// The rows or fields of `value`, each with the step that a path takes to it.
pub(super) fn steps(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Array(rows) => rows.iter().enumerate().map(|(at, row)| (row_name(row, at), row)).collect(),
        Value::Object(fields) => {
            fields.iter().enumerate().map(|(at, (name, field))| (field_name(name, at), field)).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn follow<'a>(value: &'a Value, path: &[String]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, step| Some(steps(value).into_iter().find(|part| part.0 == *step)?.1))
}

impl Cursor {
    /// The first row that this cursor reads, in a result that is a list of things with these ids.
    pub fn first_row(&self, mut ids: impl Iterator<Item = u64>) -> usize {
        match self.path.first() {
            Some(step) => ids.position(|id| format!("#{id}") == *step).unwrap_or_default(),
            None => self.shown.offset,
        }
    }

    /// Whether it reads on in this field of the result.
    pub fn is_within(&self, field: &str) -> bool {
        self.path.first().is_some_and(|step| step == field)
    }

    pub(super) fn is_at_start(&self) -> bool {
        self.path.is_empty() && self.shown.offset == 0
    }

    /// The part of `body` that is still to be read.
    pub(super) fn select(&self, body: &Value, outline: &Outline) -> Result<Value, BadCursor> {
        let part = follow(body, &self.path).ok_or(BadCursor::DoesNotFit)?;
        let (fill, offset) = (outline.at(&self.path).fill, self.shown.offset);
        let now = Progress::through(part, fill, offset);
        if self.shown.digest.is_some() && now != Some(self.shown) {
            return Err(BadCursor::Changed);
        }
        now.ok_or(BadCursor::DoesNotFit)?;
        Ok(match part {
            Value::String(text) => text[offset..].into(),
            Value::Array(rows) if fill == Fill::FromEnd => rows[..rows.len() - offset].into(),
            Value::Array(rows) => rows[offset..].into(),
            Value::Object(fields) => Map::from_iter(fields.clone().into_iter().skip(offset)).into(),
            _ => return Err(BadCursor::DoesNotFit),
        })
    }

    /// A result is an object or a list of them, so the rest of a text or of its lines goes under its field's name.
    pub(super) fn wrap(&self, part: Value) -> Value {
        match self.path.last() {
            Some(name) if part.is_string() || part[0].is_string() => {
                Map::from_iter([(name.clone(), part)]).into()
            }
            _ => part,
        }
    }
}

impl FromStr for Progress {
    type Err = BadCursor;

    fn from_str(text: &str) -> Result<Self, BadCursor> {
        let (offset, digest) =
            text.split_once('~').map_or((text, None), |(offset, digest)| (offset, Some(digest)));
        let digest = digest.map(|digest| u32::from_str_radix(digest, 16)).transpose();
        match (offset.parse(), digest) {
            (Ok(offset), Ok(digest)) => Ok(Self { offset, digest }),
            _ => Err(BadCursor::DoesNotFit),
        }
    }
}

impl FromStr for Cursor {
    type Err = BadCursor;

    fn from_str(text: &str) -> Result<Self, BadCursor> {
        let (path, place) = text.trim().trim_matches('"').rsplit_once('@').ok_or(BadCursor::DoesNotFit)?;
        let path = path.split('/').filter(|step| !step.is_empty()).map(str::to_owned).collect();
        let (shown, unread) =
            place.split_once('+').map_or((place, None), |(shown, unread)| (shown, Some(unread)));
        Ok(Self { path, shown: shown.parse()?, unread_shown: unread.map(str::parse).transpose()? })
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.offset)?;
        self.digest.map_or(Ok(()), |digest| write!(f, "~{digest:x}"))
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.path.join("/"), self.shown)?;
        self.unread_shown.map_or(Ok(()), |unread| write!(f, "+{unread}"))
    }
}
