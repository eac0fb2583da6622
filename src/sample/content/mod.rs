//! What the sample space holds: lists of Backlog's JSON, each under its API path.

mod files;
mod history;
mod moongift;
mod payroll;
pub mod shapes;

use std::collections::HashMap;

use bytes::Bytes;
use serde_json::{Value, json};

use super::Refusal;

#[derive(Default)]
pub struct Content {
    lists: HashMap<String, Vec<Value>>,
    /// Attachments and shared files by id.
    pub files: HashMap<u64, Bytes>,
}

/// Where a path leads: a list, and perhaps one item of it.
pub(super) struct Place<'a> {
    pub list: String,
    pub item: Option<&'a Value>,
}

impl Content {
    pub(super) fn sample(space_url: &str) -> Self {
        let mut content = Self::default();
        content.add("users", (1..=5).map(shapes::user));
        content.add("priorities", [(2, "高"), (3, "中"), (4, "低")].map(shapes::named));
        content.add(
            "resolutions",
            [(0, "対応済み"), (1, "対応しない"), (2, "無効"), (3, "重複"), (4, "再現しない")]
                .map(shapes::named),
        );
        content.add("users/2/stars", [json!({"id": 1}), json!({"id": 2})]);
        moongift::add_to(&mut content, space_url);
        payroll::add_to(&mut content);
        files::add_to(&mut content);
        content
    }

    /// The list at an API path, in which every key is replaced by its id: `issues/1003/comments`.
    pub fn list(&self, path: &str) -> &[Value] {
        self.lists.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn list_mut(&mut self, path: &str) -> &mut Vec<Value> {
        self.lists.entry(path.to_owned()).or_default()
    }

    pub fn add(&mut self, path: &str, rows: impl IntoIterator<Item = Value>) {
        self.list_mut(path).extend(rows);
    }

    /// Adds a project with Backlog's built-in statuses and types.
    pub fn add_project(&mut self, project: &Value, members: &[u64]) {
        let id = &project["id"];
        self.add("projects", [project.clone()]);
        self.add(&format!("projects/{id}/users"), members.iter().copied().map(shapes::user));
        self.add(&format!("projects/{id}/statuses"), (1..=4).map(|status| shapes::status(project, status)));
        self.add(
            &format!("projects/{id}/issueTypes"),
            (0..3).map(|place| shapes::issue_type(project, place)),
        );
    }

    /// The user whose key the space accepts.
    pub(super) fn myself(&self) -> &Value {
        self.list("users").first().unwrap_or_default()
    }

    pub(super) fn find(&self, list: &str, id_or_key: &str) -> Result<&Value, Refusal> {
        let fields: &[&str] = match list.rsplit('/').next() {
            Some("pullRequests") => &["number"],
            Some("repositories") => &["id", "name"],
            _ => &["id", "issueKey", "projectKey"],
        };
        let number = id_or_key.parse::<u64>().ok();
        let is_it = |row: &&Value| {
            fields
                .iter()
                .any(|field| row[field] == id_or_key || number.is_some_and(|number| row[field] == number))
        };
        self.list(list).iter().find(is_it).ok_or_else(Refusal::missing)
    }

    pub(super) fn locate(&self, path: &[&str]) -> Result<Place<'_>, Refusal> {
        let mut place = Place { list: String::new(), item: None };
        for step in path {
            match (place.item.take(), place.list.rsplit('/').next()) {
                (Some(item), _) => {
                    let id = item["id"].as_str().map_or_else(|| item["id"].to_string(), str::to_owned);
                    place.list = format!("{}/{id}/{step}", place.list);
                }
                (None, Some("")) => place.list = (*step).to_owned(),
                (None, Some("git" | "space")) => place.list = format!("{}/{step}", place.list),
                (None, _) => place.item = Some(self.find(&place.list, step)?),
            }
        }
        Ok(place)
    }
}
