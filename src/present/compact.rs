//! What the compact format keeps of Backlog's JSON. A kept field has Backlog's name, type and value.

use serde_json::{Map, Value};

use super::shape::Shape;
use crate::backlog::{Issue, text};
use crate::config::{Format, SpaceUrl};
use crate::text::{EXCERPT_CHARS, passage};

/// Of no use to a reviewer, wherever they appear. Larger ones, such as stars, are skipped while parsing.
const NOISE: [&str; 4] = ["color", "displayOrder", "notificationInfo", "keyId"];

#[derive(Clone)]
pub struct Presenter {
    space: SpaceUrl,
    format: Format,
    /// What an issue's row holds, where the caller chose.
    issue_fields: Vec<&'static str>,
}

impl Presenter {
    pub fn new(space: SpaceUrl, format: Format) -> Self {
        Self { space, format, issue_fields: Vec::new() }
    }

    pub fn with_issue_fields(self, issue_fields: Vec<&'static str>) -> Self {
        Self { issue_fields, ..self }
    }

    pub fn is_compact(&self) -> bool {
        self.format == Format::Compact
    }

    /// A thing of this shape, or a list of them, in the configured format.
    pub fn compact(&self, shape: Shape, mut value: Value) -> Value {
        if self.is_compact() {
            self.trim(shape, &mut value);
        }
        value
    }

    /// An issue in a list, with the start of its description.
    pub fn issue_row(&self, issue: Issue) -> Value {
        let excerpt = passage(issue.description(), 0, EXCERPT_CHARS);
        self.issue_row_with(issue, "excerpt", excerpt)
    }

    /// An issue in a list, with this text of it.
    pub fn issue_row_with(&self, issue: Issue, name: &str, text: String) -> Value {
        if !self.issue_fields.is_empty() {
            return self.picked(issue, &self.issue_fields);
        }
        self.adding(self.compact(Shape::IssueRow, issue.into_raw()), name, text)
    }

    /// The issue's key and these fields. One that is not set stays, as `null` or `[]`, since a report counts on it.
    fn picked(&self, issue: Issue, fields: &[&str]) -> Value {
        let mut row = Map::from_iter([("issueKey".to_owned(), issue.raw()["issueKey"].clone())]);
        for &name in fields {
            if name == "url" {
                row.insert(name.to_owned(), self.url(&["view", text(issue.raw(), "issueKey")]).into());
            } else if let Some(value) = issue.raw().get(name) {
                row.insert(name.to_owned(), self.compact(Shape::of_field(name), value.clone()));
            }
        }
        row.into()
    }

    /// A thing in a list, with the start of its long text in place of that text.
    pub fn row(&self, mut row: Value, long_text: &str) -> Value {
        let excerpt = passage(text(&row, long_text), 0, EXCERPT_CHARS);
        if let (true, Some(fields)) = (self.is_compact(), row.as_object_mut()) {
            fields.retain(|name, _| ![long_text, "attachments", "updatedUser"].contains(&name.as_str()));
        }
        self.adding(self.compact(Shape::Plain, row), "excerpt", excerpt)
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

    fn trim(&self, shape: Shape, value: &mut Value) {
        match value {
            Value::Array(items) => {
                if shape == Shape::CustomField {
                    // Backlog lists every defined field, set or not.
                    items.retain(|field| !is_blank(&field["value"]) || !is_blank(&field["otherValue"]));
                }
                items.iter_mut().for_each(|item| self.trim(shape, item));
            }
            Value::Object(fields) => self.trim_fields(shape, fields),
            _ => {}
        }
    }

    fn trim_fields(&self, shape: Shape, fields: &mut Map<String, Value>) {
        let field_text = |fields: &Map<String, Value>, name| fields.get(name)?.as_str().map(str::to_owned);
        let description = field_text(fields, "description").filter(|_| shape == Shape::IssueInside);
        fields.retain(|name, value| {
            if NOISE.contains(&name.as_str()) || !shape.keeps(name) {
                return false;
            }
            self.trim(shape.inside(name), value);
            !is_blank(value)
        });
        if let Some((area, key_field)) = shape.web_page()
            && let Some(key) = field_text(fields, key_field)
        {
            fields.insert("url".into(), self.url(&[area, &key]).into());
        }
        let excerpt = description.map(|description| passage(&description, 0, EXCERPT_CHARS));
        if let Some(excerpt) = excerpt.filter(|excerpt| !excerpt.is_empty()) {
            fields.insert("excerpt".into(), excerpt.into());
        }
    }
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
