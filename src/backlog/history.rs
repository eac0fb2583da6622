//! Texts exactly as Backlog stores them, and their latest revisions. A write starts from these, and no result shows them.

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::json::{Detail, parse};
use super::{
    ChangedField, Comment, Error, Handle, Id, IssueRoute, Params, Resource, Result, WikiRoute, rows, text,
};

/// Enough for a write to be found among those that raced with it.
const LATEST: usize = 20;

/// One save that changed a text.
#[derive(Clone, Debug)]
pub struct Revision {
    pub old: String,
    pub new: String,
    pub saved: Option<DateTime<Utc>>,
}

impl Revision {
    fn new(old: &str, new: &str, entry: &Value) -> Self {
        Self { old: old.to_owned(), new: new.to_owned(), saved: text(entry, "created").parse().ok() }
    }
}

impl Resource {
    /// The thing with nothing masked or skipped.
    pub async fn as_stored(&self) -> Result<Value> {
        self.stored(Params::NONE).await
    }

    /// One row of a list, for what Backlog has no route of its own to read. `params` narrow the list.
    pub async fn row_as_stored(&self, id: Id, params: &Params) -> Result<Value> {
        let list = self.stored(params).await?;
        Ok(rows(&list).iter().find(|row| Id::of(&row["id"]) == Some(id)).cloned().unwrap_or_default())
    }

    async fn stored(&self, params: &Params) -> Result<Value> {
        parse(&self.get_bytes(params).await?, Detail::EVERYTHING)
    }

    async fn latest_entries(&self) -> Result<Value> {
        self.stored(&Params::default().with("count", LATEST).with("order", "desc")).await
    }
}

impl Handle<IssueRoute> {
    /// The newest first. Every change of a field makes a comment, which holds both texts.
    pub async fn description_revisions(&self) -> Result<Vec<Revision>> {
        let mut revisions = Vec::new();
        for entry in rows(&self.at(IssueRoute::Comments).latest_entries().await?) {
            let comment = Comment::parse(entry.clone()).ok_or(Error::BadJson)?;
            let changes = comment.changes().filter(|change| change.field() == ChangedField::Description);
            revisions
                .extend(changes.map(|change| Revision::new(change.old_value(), change.new_value(), entry)));
        }
        Ok(revisions)
    }
}

impl Handle<WikiRoute> {
    /// The newest first. A version that only renamed the page is none.
    pub async fn revisions(&self) -> Result<Vec<Revision>> {
        let versions = self.at(WikiRoute::History).latest_entries().await?;
        let revision =
            |pair: &[Value]| Revision::new(text(&pair[1], "content"), text(&pair[0], "content"), &pair[0]);
        Ok(rows(&versions).windows(2).map(revision).filter(|revision| revision.old != revision.new).collect())
    }
}
