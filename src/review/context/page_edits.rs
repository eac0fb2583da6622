//! How a wiki page has changed since some moment, as the lines that differ.

use super::edits::{Edit, changed_lines};
use crate::backlog::{Handle, Params, Result, WikiRoute, text};

/// Each version holds the page's whole text.
const VERSIONS: usize = 20;

#[derive(Clone, Default)]
pub struct PageEdits {
    /// Oldest first.
    pub edits: Vec<Edit>,
    /// Whether there were earlier ones since that moment too.
    pub has_earlier: bool,
}

/// `since` is a timestamp as Backlog writes one.
pub async fn page_edits(page: &Handle<WikiRoute>, since: &str) -> Result<PageEdits> {
    let params = Params::default().with("count", VERSIONS).with("order", "desc");
    let versions = page.at(WikiRoute::History).list(&params).await?;
    let is_later = |version: &serde_json::Value| text(version, "created") > since;
    let mut edits = Vec::new();
    for [new, old] in versions.array_windows().filter(|[new, _]| is_later(new)).rev() {
        let (removed, added) = changed_lines(text(old, "content"), text(new, "content"));
        if !removed.is_empty() || !added.is_empty() {
            let (created, created_user) = (new["created"].clone(), new["createdUser"].clone());
            edits.push(Edit { field: "content".into(), created, created_user, removed, added });
        }
    }
    Ok(PageEdits { edits, has_earlier: versions.len() == VERSIONS && versions.iter().all(is_later) })
}
