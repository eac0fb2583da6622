//! Keeping an update, with the history that Backlog makes of a changed text.

use serde_json::{Value, json};

use super::content::{Content, shapes};
use super::refusal::Refusal;
use crate::backlog::text;

/// Above the ids of the sample's own comments.
const FIRST_ENTRY_ID: u64 = 100_000;

impl Content {
    /// Puts `updated` in place of the thing at an API path, such as `wikis/51`, as a save in Backlog does.
    pub fn save(&mut self, path: &str, updated: Value) {
        drop(self.replace(path, updated));
    }

    fn replace(&mut self, path: &str, mut updated: Value) -> Result<(), Refusal> {
        let place = self.locate(&Vec::from_iter(path.split('/')))?;
        let (list, old) = (place.list, place.item.ok_or_else(Refusal::missing)?.clone());
        match list.as_str() {
            "issues" if text(&old, "description") != text(&updated, "description") => {
                let comments = self.list_mut(&format!("issues/{}/comments", old["id"]));
                let id = FIRST_ENTRY_ID + comments.len() as u64;
                comments.push(shapes::change(
                    id,
                    20,
                    "description",
                    text(&old, "description"),
                    text(&updated, "description"),
                ));
            }
            "wikis" => {
                let versions = self.list_mut(&format!("wikis/{}/history", old["id"]));
                // The sample's pages start without a history, and a test may have set the text directly.
                let is_listed = versions.last().is_some_and(|latest| latest["content"] == old["content"]);
                for page in [&old, &updated].into_iter().skip(usize::from(is_listed)) {
                    versions.push(json!({
                        "pageId": page["id"], "version": versions.len() + 1, "name": page["name"], "content": page["content"],
                        "createdUser": shapes::user(2), "created": shapes::TODAY,
                    }));
                }
            }
            "documents" if updated["plain"].is_null() => {
                updated = shapes::with(updated, json!({"plain": old["plain"], "json": old["json"]}));
            }
            "documents" => updated["json"] = shapes::editor_tree(text(&updated, "plain")).into(),
            _ => {}
        }
        if let Some(row) = self.list_mut(&list).iter_mut().find(|row| row["id"] == old["id"]) {
            *row = updated;
        }
        Ok(())
    }
}
