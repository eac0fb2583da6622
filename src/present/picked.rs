//! Results that hold only some fields: those that the caller chose, or those that confirm a write.

use serde_json::{Map, Value};

use super::{Presenter, Reply, Shape};
use crate::backlog::{Issue, text};

impl Presenter {
    /// The issue's key and these fields. One that is not set stays, as `null` or `[]`, since a report counts on it.
    pub(super) fn picked(&self, issue: Issue, fields: &[&str]) -> Value {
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

    /// The answer to a change of a part of a text: what was written to, and how long its text now is.
    pub fn confirmation(&self, written: &Value, url: Option<String>, characters: usize) -> Reply {
        const KEPT: [&str; 6] = ["id", "issueKey", "summary", "name", "title", "updated"];
        let kept = KEPT.into_iter().filter_map(|name| Some((name.to_owned(), written.get(name)?.clone())));
        let mut confirmation: Map<_, _> = kept.collect();
        confirmation.extend(url.map(|url| ("url".to_owned(), url.into())));
        confirmation.insert("characters".into(), characters.into());
        Reply::new(confirmation)
    }
}
