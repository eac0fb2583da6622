//! A tool's answer: JSON, a note about it, and perhaps images.

use serde_json::{Map, Value};

use super::cursor::{BadCursor, Cursor};
use super::outline::{Outline, Outlined};
use super::render::Draft;
use super::unread::ToolCall;
use crate::backlog::IssueKey;

#[derive(Default)]
pub struct Reply {
    pub(super) body: Value,
    pub(super) outline: Outline,
    pub(super) notes: Vec<String>,
    pub(super) next_page: Option<String>,
    images: Vec<(String, &'static str)>,
    issues: Option<String>,
}

/// How the caller reads a reply.
#[derive(Default)]
pub struct Reading<'a> {
    pub max_tokens: usize,
    /// `None` for a write, which must not be repeated to read on.
    pub cursor: Option<&'a Cursor>,
    /// The call that is being answered, without its cursor. Without it, no `unread` is added.
    pub call: Option<ToolCall>,
    /// Stands before a tool's name in a call that the result suggests.
    pub prefix: &'a str,
    /// Added to every call that the result suggests.
    pub extra_arguments: Map<String, Value>,
}

pub struct Rendered {
    pub json: String,
    pub note: Option<String>,
    /// Base64 and its media type.
    pub images: Vec<(String, &'static str)>,
    pub issues: Option<String>,
}

impl From<Outlined> for Reply {
    fn from(Outlined { json, outline }: Outlined) -> Self {
        Self { body: json, outline, ..Self::default() }
    }
}

impl Reply {
    pub fn new(body: impl Into<Value>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    /// A note is read as our own word, so it never holds text from Backlog.
    pub fn noting(mut self, notes: impl IntoIterator<Item = impl ToString>) -> Self {
        self.notes.extend(notes.into_iter().map(|note| note.to_string()));
        self
    }

    pub fn map_body(self, change: impl FnOnce(Value) -> Value) -> Self {
        Self { body: change(self.body), ..self }
    }

    /// How to get Backlog's next page. It is said once this page's last row has been shown.
    pub fn with_next_page(self, next_page: Option<String>) -> Self {
        Self { next_page, ..self }
    }

    /// For what may hold a requirement: any cut is named in `unread`, as well as in the note.
    pub fn naming_what_is_cut(mut self) -> Self {
        self.outline.unread.get_or_insert_default();
        self
    }

    /// Adds what the result as a whole left unread. In a list, it goes on the last row.
    pub(super) fn with_unread(mut self, unread: Vec<super::unread::Unread>) -> Self {
        self.outline.unread.get_or_insert_default().extend(unread);
        self
    }

    /// Names, for the log, the issues that this reply holds in full.
    pub fn about(self, keys: impl IntoIterator<Item = IssueKey>) -> Self {
        Self {
            issues: Some(keys.into_iter().map(|key| key.to_string()).collect::<Vec<_>>().join(",")),
            ..self
        }
    }

    pub(super) fn with_images(self, images: Vec<(String, &'static str)>) -> Self {
        Self { images, ..self }
    }

    pub fn render(mut self, reading: &Reading<'_>) -> Result<Rendered, BadCursor> {
        remove_addresses(&mut self.body);
        let Draft { json, note, .. } = Draft::within_budget(&self, reading)?;
        Ok(Rendered {
            json,
            note: Some(note).filter(|note| !note.is_empty()),
            images: self.images,
            issues: self.issues,
        })
    }
}

/// Whatever we return may be quoted in a pull request.
fn remove_addresses(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_addresses),
        Value::Object(fields) => {
            fields.shift_remove("mailAddress");
            fields.values_mut().for_each(remove_addresses);
        }
        _ => {}
    }
}
