//! A tool's answer: JSON, a note about it, and perhaps images.

use serde_json::Value;

use super::node::Node;
use super::unread::Unread;
use crate::backlog::IssueKey;

pub struct Reply {
    pub(super) body: Node,
    /// Set where the body is none of Backlog's shapes, and so has its `unread` in the full format too.
    pub(super) has_own_shape: bool,
    /// Set where a part would be of no use, and the tool has bounded the whole.
    pub(super) is_never_cut: bool,
    pub(super) notes: Vec<String>,
    pub(super) next_page: Option<String>,
    pub(super) images: Vec<(String, &'static str)>,
    pub(super) issues: Option<String>,
}

impl Reply {
    pub fn new(body: impl Into<Value>) -> Self {
        Self::of(body.into().into())
    }

    pub(super) fn of(body: Node) -> Self {
        Self {
            body,
            has_own_shape: false,
            is_never_cut: false,
            notes: Vec::new(),
            next_page: None,
            images: Vec::new(),
            issues: None,
        }
    }

    pub(super) fn in_own_shape(self) -> Self {
        Self { has_own_shape: true, ..self }
    }

    /// A note is read as our own word, so it never holds text from Backlog.
    pub fn noting(mut self, notes: impl IntoIterator<Item = impl ToString>) -> Self {
        self.notes.extend(notes.into_iter().map(|note| note.to_string()));
        self
    }

    pub fn map_body(self, change: impl FnOnce(Value) -> Value) -> Self {
        Self { body: self.body.map_json(change), ..self }
    }

    /// How to get Backlog's next page. It is said once this page's last row has been shown.
    pub fn with_next_page(self, next_page: Option<String>) -> Self {
        Self { next_page, ..self }
    }

    /// For what may hold a requirement: any cut is named in `unread`, as well as in the note.
    pub fn naming_what_is_cut(self) -> Self {
        Self { body: self.body.listing_unread(), ..self }
    }

    /// Adds what the result as a whole left unread. In a list, it goes on the last row.
    pub(super) fn with_unread(self, unread: impl IntoIterator<Item = Unread>) -> Self {
        Self { body: self.body.lacking(unread), ..self }.naming_what_is_cut()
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
}
