//! What the compact format keeps of Backlog's JSON. A kept field has Backlog's name, type and value.

use serde_json::{Map, Value};

use crate::backlog::text;
use crate::config::{Format, SpaceUrl};
use crate::text::passage;

pub const EXCERPT_CHARS: usize = 160;

/// Of no use to a reviewer, wherever they appear. `json` is a document's editor tree.
const NOISE: [&str; 7] =
    ["color", "displayOrder", "stars", "json", "notifications", "notificationInfo", "keyId"];
/// Inside an issue, these repeat its project and their own settings.
const LABELS: [&str; 2] = ["issueType", "status"];
const ISSUE_ROW: [&str; 12] = [
    "id",
    "projectId",
    "issueKey",
    "issueType",
    "summary",
    "status",
    "priority",
    "assignee",
    "dueDate",
    "parentIssueId",
    "updated",
    "type",
];

#[derive(Clone)]
pub struct Presenter {
    space: SpaceUrl,
    format: Format,
}

impl Presenter {
    pub fn new(space: SpaceUrl, format: Format) -> Self {
        Self { space, format }
    }

    pub fn is_compact(&self) -> bool {
        self.format == Format::Compact
    }

    /// Any answer. People, issues and projects are known by their fields, wherever they lie.
    pub fn thing(&self, mut value: Value) -> Value {
        if self.is_compact() {
            self.trim(&mut value);
        }
        value
    }

    /// Users who are the answer, and so keep their login and role.
    pub fn users(&self, value: Value) -> Value {
        match value {
            Value::Array(users) => users.into_iter().map(|user| self.users(user)).collect(),
            user => self.thing_with_only(user, &["id", "userId", "name", "roleType"]),
        }
    }

    /// An issue in a list. The excerpt is the start of its description unless one is given.
    pub fn issue_row(&self, issue: Value, excerpt: Option<String>) -> Value {
        let excerpt = excerpt.unwrap_or_else(|| passage(text(&issue, "description"), 0, EXCERPT_CHARS));
        self.adding(self.thing_with_only(issue, &ISSUE_ROW), "excerpt", excerpt)
    }

    pub fn issue_row_with_description(&self, issue: Value) -> Value {
        let description = text(&issue, "description").to_owned();
        self.adding(self.issue_row(issue, Some(String::new())), "description", description)
    }

    /// A thing in a list, with the start of its long text in place of that text.
    pub fn row(&self, mut row: Value, long_text: &str) -> Value {
        let excerpt = passage(text(&row, long_text), 0, EXCERPT_CHARS);
        if let (true, Some(fields)) = (self.is_compact(), row.as_object_mut()) {
            fields.retain(|name, _| ![long_text, "attachments", "updatedUser"].contains(&name.as_str()));
        }
        self.adding(self.thing(row), "excerpt", excerpt)
    }

    /// An activity, whose `content` repeats a whole description or wiki page.
    pub fn activity(&self, mut activity: Value) -> Value {
        if let Some(content) = activity.get_mut("content") {
            let long_text = if content.get("description").is_some() { "description" } else { "content" };
            *content = self.row(content.take(), long_text);
        }
        self.thing(activity)
    }

    pub fn thing_with_only(&self, mut value: Value, names: &[&str]) -> Value {
        if let (true, Some(fields)) = (self.is_compact(), value.as_object_mut()) {
            keep_only(fields, names);
            self.trim_fields(fields);
        }
        value
    }

    /// Adds a field of our own, which the full format goes without.
    pub fn adding(&self, mut thing: Value, name: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        if let (true, Some(fields)) = (self.is_compact() && !is_blank(&value), thing.as_object_mut()) {
            fields.insert(name.to_owned(), value);
        }
        thing
    }

    pub fn url(&self, path: &[&str]) -> String {
        self.space.join(path).into()
    }

    pub fn with_wiki_url(&self, page: Value) -> Value {
        let url = self.url(&["alias", "wiki", &page["id"].to_string()]);
        self.adding(page, "url", url)
    }

    pub fn with_document_url(&self, document: Value, project: &str) -> Value {
        let url = self.url(&["document", project, text(&document, "id")]);
        self.adding(document, "url", url)
    }

    fn trim(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.trim(item)),
            Value::Object(fields) => {
                if fields.contains_key("roleType") || fields.contains_key("mailAddress") {
                    keep_only(fields, &["id", "name"]);
                }
                self.trim_fields(fields);
            }
            _ => {}
        }
    }

    fn trim_fields(&self, fields: &mut Map<String, Value>) {
        fields.retain(|name, value| {
            match (name.as_str(), &mut *value) {
                (name, _) if NOISE.contains(&name) => return false,
                ("issue", issue @ Value::Object(_)) => *issue = self.issue_row(issue.take(), None),
                ("project", Value::Object(project)) => keep_only(project, &["id", "projectKey", "name"]),
                (name, Value::Object(label)) if LABELS.contains(&name) => keep_only(label, &["id", "name"]),
                ("attachments", Value::Array(files)) => {
                    files
                        .iter_mut()
                        .filter_map(Value::as_object_mut)
                        .for_each(|file| keep_only(file, &["id", "name", "size"]));
                }
                // Backlog lists every defined field, set or not.
                ("customFields", Value::Array(all)) => {
                    all.retain(|field| !is_blank(&field["value"]) || !is_blank(&field["otherValue"]))
                }
                _ => {}
            }
            self.trim(value);
            !is_blank(value)
        });
        let key = |name| fields.get(name).and_then(Value::as_str);
        let path =
            key("issueKey").map(|key| ["view", key]).or(key("projectKey").map(|key| ["projects", key]));
        if let Some(url) = path.map(|path| self.url(&path)) {
            fields.insert("url".into(), url.into());
        }
    }
}

fn keep_only(fields: &mut Map<String, Value>, names: &[&str]) {
    fields.retain(|name, _| names.contains(&name.as_str()));
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}
