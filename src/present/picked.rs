//! The short answer that confirms a write.

use serde_json::{Map, Value};

use super::{Presenter, Reply};

impl Presenter {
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
