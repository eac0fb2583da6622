//! Parsing Backlog's JSON, and reading fields that it may leave null or out.

use std::fmt;

use http::StatusCode;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Error, Result, editor};
use crate::text::mask::masked;

/// Each level of a document tree or of a nested list takes two to four of these. The bound protects the stack.
const MAX_DEPTH: usize = 400;
/// Fields that the compact format never shows. `json` is a document's editor tree, which takes
/// seventeen times its size once parsed.
pub(super) const NEVER_SHOWN: [&str; 4] = ["json", "stars", "notifications", "nulabAccount"];

/// How much of an answer is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Detail {
    /// Whether the fields that the compact format never shows are.
    pub has_every_field: bool,
    /// Whether secrets and invisible characters are. If not, they are gone before anything is cut from a text.
    pub is_unmasked: bool,
}

impl Detail {
    /// Only what the compact format can show.
    pub const SHOWN: Self = Self { has_every_field: false, is_unmasked: false };
    pub const EVERYTHING: Self = Self { has_every_field: true, is_unmasked: true };
}

/// The text of a field, which Backlog may leave null or out.
pub fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

/// The rows of a list, which Backlog may leave null or out.
pub fn rows(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Parses a successful answer. Serde's message is dropped, since it quotes the body.
pub(super) fn parse(body: &[u8], detail: Detail) -> Result<Value> {
    expect_json(body)?;
    let mut reader = serde_json::Deserializer::from_slice(body);
    reader.disable_recursion_limit();
    let parsed = Keep { detail, depth: 0 }.deserialize(&mut reader);
    match parsed.and_then(|value| reader.end().map(|()| value)) {
        Ok(value) => Ok(value),
        // Skipping has no limit on depth, so JSON that can be skipped was only too deep.
        Err(_) if serde_json::from_slice::<IgnoredAny>(body).is_ok() => Err(Error::TooDeep(MAX_DEPTH)),
        Err(_) => Err(Error::BadJson),
    }
}

pub(super) fn parse_list(body: &[u8], detail: Detail) -> Result<Vec<Value>> {
    match parse(body, detail)? {
        Value::Array(rows) if rows.iter().all(Value::is_object) => Ok(rows),
        _ => Err(Error::BadJson),
    }
}

/// A document's text from its editor tree, if `plain` is flattened. `tree` is JSON: an object, or a string that holds one.
fn rebuilt_plain(plain: &str, tree: &str, detail: Detail) -> Option<String> {
    if !editor::may_be_flattened(plain, tree) {
        return None;
    }
    let unquoted = serde_json::from_str::<String>(tree).ok();
    editor::rebuilt(plain, &parse(unquoted.as_deref().unwrap_or(tree).as_bytes(), detail).ok()?)
}

/// Maintenance pages and proxies answer with HTML, even under the status 200.
pub(super) fn expect_json(body: &[u8]) -> Result<()> {
    match body.trim_ascii_start().first() {
        Some(b'{' | b'[') | None => Ok(()),
        Some(_) => Err(Error::NotJson(StatusCode::OK)),
    }
}

/// Builds a [`Value`] without what `detail` leaves out.
#[derive(Clone, Copy)]
struct Keep {
    detail: Detail,
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for Keep {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> std::result::Result<Value, D::Error> {
        if self.depth == MAX_DEPTH {
            return Err(de::Error::custom("too deep"));
        }
        reader.deserialize_any(Self { depth: self.depth + 1, ..self })
    }
}

macro_rules! keep_as_they_are {
    ($($visit:ident: $kind:ty),*) => {$(
        fn $visit<E>(self, value: $kind) -> std::result::Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Keep {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    keep_as_they_are!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_str<E>(self, text: &str) -> std::result::Result<Value, E> {
        Ok(if self.detail.is_unmasked { text.into() } else { masked(text).into() })
    }

    fn visit_unit<E>(self) -> std::result::Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> std::result::Result<Value, A::Error> {
        let (mut fields, mut editor_tree) = (Map::new(), None);
        while let Some(name) = object.next_key::<String>()? {
            if !self.detail.has_every_field && NEVER_SHOWN.contains(&name.as_str()) {
                let skipped: &RawValue = object.next_value()?;
                editor_tree = editor_tree.or((name == "json").then_some(skipped));
            } else {
                fields.insert(name, object.next_value_seed(self)?);
            }
        }
        let plain = fields.get("plain").and_then(Value::as_str).unwrap_or_default();
        if let Some(rebuilt) = editor_tree.and_then(|tree| rebuilt_plain(plain, tree.get(), self.detail)) {
            // A secret may run over several of the tree's texts, which were each masked alone.
            fields.insert("plain".into(), self.visit_str::<A::Error>(&rebuilt)?);
        }
        Ok(fields.into())
    }
}
