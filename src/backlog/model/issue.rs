//! An issue and its custom fields.

use serde_json::Value;

use super::File;
use crate::backlog::{IssueId, IssueKey, ProjectId, rows, text};

/// The id of the built-in status "Closed", in every project.
const CLOSED: u64 = 4;
/// The id of the resolution "Fixed".
const FIXED: u64 = 0;

#[derive(Clone, Debug)]
pub struct Issue {
    id: IssueId,
    key: IssueKey,
    project_id: ProjectId,
    raw: Value,
}

impl Issue {
    pub(in crate::backlog) fn parse(raw: Value) -> Option<Self> {
        let (id, project_id) = (IssueId::of(&raw["id"])?, ProjectId::of(&raw["projectId"])?);
        Some(Self { id, key: text(&raw, "issueKey").parse().ok()?, project_id, raw })
    }

    pub fn id(&self) -> IssueId {
        self.id
    }

    pub fn key(&self) -> &IssueKey {
        &self.key
    }

    pub fn project_id(&self) -> ProjectId {
        self.project_id
    }

    pub fn summary(&self) -> &str {
        text(&self.raw, "summary")
    }

    pub fn description(&self) -> &str {
        text(&self.raw, "description")
    }

    /// A timestamp that sorts as text.
    pub fn updated(&self) -> &str {
        text(&self.raw, "updated")
    }

    pub fn is_closed(&self) -> bool {
        self.raw["status"]["id"] == CLOSED
    }

    /// A user, or null.
    pub fn assignee(&self) -> &Value {
        &self.raw["assignee"]
    }

    /// Whether it has a resolution other than "Fixed", such as "Won't Fix" or "Duplication".
    pub fn was_given_up(&self) -> bool {
        self.raw["resolution"]["id"].as_u64().is_some_and(|id| id != FIXED)
    }

    pub fn parent_id(&self) -> Option<IssueId> {
        IssueId::of(&self.raw["parentIssueId"])
    }

    /// Known only where the issue was read with its child count.
    pub fn child_count(&self) -> Option<u64> {
        self.raw["childIssueSummary"]["total"].as_u64()
    }

    pub fn custom_fields(&self) -> impl Iterator<Item = CustomField<'_>> {
        rows(&self.raw["customFields"]).iter().map(CustomField)
    }

    pub fn attachments(&self) -> Vec<File> {
        File::list(&self.raw["attachments"])
    }

    pub fn shared_files(&self) -> Vec<File> {
        File::list(&self.raw["sharedFiles"])
    }

    pub fn external_links(&self) -> impl Iterator<Item = ExternalLink<'_>> {
        let links = rows(&self.raw["externalFileLinks"]).iter();
        // Nulab's client calls it `name`, and another `title`.
        links.map(|link| ExternalLink {
            name: link["name"].as_str().unwrap_or(text(link, "title")),
            url: text(link, "url"),
        })
    }

    pub fn raw(&self) -> &Value {
        &self.raw
    }

    pub fn into_raw(self) -> Value {
        self.raw
    }
}

/// A file that is kept in another service, such as Google Drive.
pub struct ExternalLink<'a> {
    pub name: &'a str,
    pub url: &'a str,
}

/// A custom field with its value on one issue. Backlog lists every defined field, set or not.
#[derive(Clone, Copy)]
pub struct CustomField<'a>(&'a Value);

impl<'a> CustomField<'a> {
    pub fn id(self) -> Option<u64> {
        self.0["id"].as_u64()
    }

    /// Empty unless the value is a text or a date.
    pub fn text(self) -> &'a str {
        text(self.0, "value")
    }

    /// The chosen items of a list field, which Backlog gives as one item or as several.
    pub fn item_ids(self) -> impl Iterator<Item = u64> + 'a {
        let value = &self.0["value"];
        rows(value).iter().chain([value]).filter_map(|item| item["id"].as_u64())
    }
}
