//! `unread`: whatever may hold a requirement and is not in the answer.
//!
//! Some clients show a model only a result's first block, so this stands there and not in a note.

use serde_json::{Map, Value, json};

use super::cursor::{Cursor, follow, steps};
use super::outline::{Fill, Outline, Resume, Source};

const CUT: &str = "Cut to fit MAX_TOKENS";

#[derive(Clone, Debug)]
pub struct Unread {
    /// It may quote Backlog's text, such as a file's name or a link.
    pub what: String,
    pub why: String,
    pub call: Option<ToolCall>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    pub tool: &'static str,
    pub arguments: Map<String, Value>,
}

impl ToolCall {
    /// `arguments` is an object. Its nulls are left out.
    pub fn new(tool: &'static str, arguments: Value) -> Self {
        let mut arguments = if let Value::Object(arguments) = arguments { arguments } else { Map::new() };
        arguments.retain(|_, value| !value.is_null());
        Self { tool, arguments }
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.insert(name.to_owned(), value.into());
        self
    }
}

impl Unread {
    pub(super) fn cut(what: String, call: Option<ToolCall>) -> Self {
        Self { what, why: CUT.into(), call }
    }

    /// The entry, with its call as this caller must make it.
    pub(super) fn to_json(&self, prefix: &str, extra_arguments: &Map<String, Value>) -> Value {
        let mut entry = json!({"what": self.what, "why": self.why});
        if let Some(call) = &self.call {
            let mut arguments = call.arguments.clone();
            arguments.extend(extra_arguments.clone());
            entry["call"] = json!({"tool": format!("{prefix}{}", call.tool), "arguments": arguments});
        }
        entry
    }
}

/// The entries that stand for one cut in `body`, or none where no part around it has a source.
///
/// Rows that were dropped are named one by one where each has a source. Otherwise the nearest source
/// around the cut is told where to go on.
pub(super) fn for_cut(cut: &Cursor, body: &Value, outline: &Outline) -> Vec<Unread> {
    let (part, value) = (outline.at(&cut.path), follow(body, &cut.path).unwrap_or_default());
    if part.source.is_none() && part.fill == Fill::EveryRow {
        let dropped = steps(value).into_iter().skip(cut.shown.offset);
        let dropped: Vec<_> = dropped.map(|(step, _)| part.part(&step)).collect();
        if dropped.iter().all(|row| row.source.is_some()) {
            return dropped.into_iter().flat_map(from_the_start).collect();
        }
    }
    if part.source.is_some() && value.is_object() {
        return from_the_start(part);
    }
    let nearest = (0..=cut.path.len())
        .rev()
        .find_map(|depth| Some((outline.at(&cut.path[..depth]).source.as_ref()?, &cut.path[depth..])));
    Vec::from_iter(nearest.map(|(source, inside)| resumed(source, inside, cut, value)))
}

/// The entries for a whole part: its own, and those for its files and a document's comments, which its call does not read.
fn from_the_start(part: &Outline) -> Vec<Unread> {
    let apart = part
        .parts
        .iter()
        .flat_map(|(_, field)| [field].into_iter().chain(field.parts.iter().map(|(_, row)| row)));
    let apart = apart
        .filter_map(|inner| inner.source.as_ref())
        .filter(|source| matches!(source.resume, Resume::FromStart));
    part.source
        .iter()
        .chain(apart)
        .map(|source| Unread::cut(source.what.clone(), Some(source.call.clone())))
        .collect()
}

/// `inside` is the path from the source's part to the cut, and `value` is what was cut.
fn resumed(source: &Source, inside: &[String], cut: &Cursor, value: &Value) -> Unread {
    let (what, call) = (source.what.clone(), source.call.clone());
    match (&source.resume, inside.first()) {
        (Resume::Cursor(start), Some(field)) => {
            let cursor = Cursor { path: [start, inside].concat(), ..cut.clone() };
            let what = format!("{what}: {}{field}", if cut.shown.offset > 0 { "the rest of " } else { "" });
            Unread::cut(what, Some(call.with("cursor", cursor.to_string())))
        }
        (Resume::OlderComments, None) if cut.shown.offset > 0 => {
            let oldest_shown =
                crate::backlog::rows(value).iter().rev().nth(cut.shown.offset - 1).unwrap_or_default();
            Unread::cut(what, Some(call.with("maxId", oldest_shown["id"].clone())))
        }
        _ => Unread::cut(what, Some(call)),
    }
}
