//! An entry of the activity feeds.

use serde_json::Value;

use super::{Presenter, Shape};

impl Presenter {
    /// An activity, whose `content` repeats a whole description or wiki page.
    pub fn activity(&self, mut activity: Value) -> Value {
        if let Some(content) = activity.get_mut("content") {
            let long_text = if content.get("description").is_some() { "description" } else { "content" };
            *content = self.row(content.take(), long_text);
        }
        self.compact(Shape::Plain, activity)
    }
}
