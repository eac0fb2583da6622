//! A wiki page or a document.

use serde_json::Value;

use super::File;
use crate::backlog::editor::without_noise;
use crate::backlog::{DocumentId, ProjectId, WikiId, rows, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PageId {
    Document(DocumentId),
    Wiki(WikiId),
}

#[derive(Clone, Debug)]
pub struct Page {
    id: PageId,
    raw: Value,
}

impl Page {
    pub(in crate::backlog) fn document(raw: Value) -> Option<Self> {
        Some(Self { id: PageId::Document(text(&raw, "id").parse().ok()?), raw })
    }

    pub(in crate::backlog) fn wiki(raw: Value) -> Option<Self> {
        Some(Self { id: PageId::Wiki(WikiId::of(&raw["id"])?), raw })
    }

    pub fn id(&self) -> &PageId {
        &self.id
    }

    pub fn project_id(&self) -> Option<ProjectId> {
        ProjectId::of(&self.raw["projectId"])
    }

    pub fn title(&self) -> &str {
        match self.id {
            PageId::Document(_) => text(&self.raw, "title"),
            PageId::Wiki(_) => text(&self.raw, "name"),
        }
    }

    /// The name of the field that holds its text.
    pub fn text_field(&self) -> &'static str {
        match self.id {
            PageId::Document(_) => "plain",
            PageId::Wiki(_) => "content",
        }
    }

    /// `None` where Backlog left the text out, as a wiki's list may.
    pub fn text(&self) -> Option<&str> {
        self.raw[self.text_field()].as_str()
    }

    /// A document with its text as ordinary Markdown, which is no longer the text that is stored.
    pub fn without_editor_noise(mut self) -> Self {
        if let (PageId::Document(_), Some(plain)) = (&self.id, self.text()) {
            self.raw["plain"] = without_noise(plain).into();
        }
        self
    }

    /// Backlog reads and lists a document in the trash like any other, and only its project's tree tells.
    /// Adds `trashed` if that has it there, or if it could not be read.
    pub fn mark_if_trashed(&mut self, tree: Option<&Value>) {
        fn holds(node: &Value, id: &Value) -> bool {
            node["id"] == *id || rows(&node["children"]).iter().any(|child| holds(child, id))
        }
        let trashed = match tree {
            Some(tree) if holds(&tree["trashTree"], &self.raw["id"]) => true.into(),
            Some(_) => return,
            None => "unknown".into(),
        };
        if let Some(fields) = self.raw.as_object_mut() {
            fields.shift_insert(0, "trashed".into(), trashed);
        }
    }

    pub fn is_trashed(&self) -> bool {
        self.raw["trashed"] == true
    }

    /// The same page with only some of its text.
    pub fn with_text(mut self, text: String) -> Self {
        let field = self.text_field();
        self.raw[field] = text.into();
        self
    }

    /// A timestamp that sorts as text.
    pub fn updated(&self) -> &str {
        text(&self.raw, "updated")
    }

    pub fn attachments(&self) -> Vec<File> {
        File::list(&self.raw["attachments"])
    }

    pub fn shared_files(&self) -> Vec<File> {
        File::list(&self.raw["sharedFiles"])
    }

    pub fn raw(&self) -> &Value {
        &self.raw
    }

    pub fn into_raw(self) -> Value {
        self.raw
    }
}
