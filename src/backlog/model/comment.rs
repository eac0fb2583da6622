//! Comments on issues and on documents.

use serde_json::Value;

use crate::backlog::{Id, rows, text};

/// An entry in an issue's history: what someone wrote, the fields that they changed, or both.
#[derive(Clone, Debug)]
pub struct Comment {
    id: Id,
    raw: Value,
}

impl Comment {
    pub(in crate::backlog) fn parse(raw: Value) -> Option<Self> {
        Some(Self { id: Id::of(&raw["id"])?, raw })
    }

    pub fn id(&self) -> Id {
        self.id
    }

    /// Empty where the entry only changes fields.
    pub fn content(&self) -> &str {
        text(&self.raw, "content")
    }

    pub fn has_content(&self) -> bool {
        !self.content().trim().is_empty()
    }

    /// Whether its text was changed after it was posted.
    pub fn is_edited(&self) -> bool {
        text(&self.raw, "updated") > text(&self.raw, "created")
    }

    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        rows(&self.raw["changeLog"]).iter().map(Change)
    }

    pub fn raw(&self) -> &Value {
        &self.raw
    }

    pub fn into_raw(self) -> Value {
        self.raw
    }
}

/// One field's change. Its values are display text, and a description's are the whole text.
#[derive(Clone, Copy)]
pub struct Change<'a>(&'a Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangedField {
    Summary,
    Description,
    Attachment,
    /// A commit that names the issue. Backlog posts its message as the comment's text.
    Commit,
    Custom,
    /// Status, assignee, dates and the like, which say nothing of what is asked for.
    Tracking,
}

impl<'a> Change<'a> {
    pub fn field(self) -> ChangedField {
        const TRACKING: [&str; 14] = [
            "component",
            "version",
            "milestone",
            "status",
            "assigner",
            "issueType",
            "startDate",
            "limitDate",
            "priority",
            "resolution",
            "estimatedHours",
            "actualHours",
            "parentIssue",
            "notification",
        ];
        match self.field_name() {
            _ if self.0["attributeInfo"].is_object() => ChangedField::Custom,
            "summary" => ChangedField::Summary,
            "description" => ChangedField::Description,
            "attachment" => ChangedField::Attachment,
            "commit" => ChangedField::Commit,
            name if TRACKING.contains(&name) => ChangedField::Tracking,
            // A custom field goes by its own name, and older answers do not mark it.
            _ => ChangedField::Custom,
        }
    }

    pub fn field_name(self) -> &'a str {
        text(self.0, "field")
    }

    pub fn old_value(self) -> &'a str {
        text(self.0, "originalValue")
    }

    pub fn new_value(self) -> &'a str {
        text(self.0, "newValue")
    }

    /// The id of the file that was added, where Backlog gives it. The new value is its name.
    pub fn attachment_id(self) -> Option<Id> {
        Id::of(&self.0["attachmentInfo"]["id"])
    }
}

/// A comment on a document, with its replies.
#[derive(Clone, Debug)]
pub struct DocumentComment(pub(in crate::backlog) Value);

impl DocumentComment {
    pub fn into_raw(self) -> Value {
        self.0
    }
}
