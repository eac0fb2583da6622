//! An issue with its context.

use serde_json::Value;

use super::{Presenter, Reply, Shape};
use crate::backlog::{Issue, IssueKey};
use crate::review::{IssueContext, LinkedPage};

/// One issue of a result, whole or as a row. A row is made from its JSON with `into`.
pub struct ShownIssue {
    /// Fields may be added to it.
    pub json: Value,
    /// The key, where the issue is whole.
    whole: Option<IssueKey>,
    notes: Vec<String>,
}

impl From<Value> for ShownIssue {
    fn from(json: Value) -> Self {
        Self { json, whole: None, notes: Vec::new() }
    }
}

impl Reply {
    pub fn of_issue(issue: ShownIssue) -> Self {
        Self::new(issue.json).noting(issue.notes).about(issue.whole)
    }

    /// A list of issues. Over budget, whole ones are shortened rather than dropped.
    pub fn of_issues(issues: Vec<ShownIssue>) -> Self {
        let (mut rows, mut keys, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for issue in issues {
            rows.push(issue.json);
            keys.extend(issue.whole);
            notes.extend(issue.notes);
        }
        let reply = Self::new(rows).noting(notes);
        if keys.is_empty() { reply } else { reply.showing_every_row().about(keys) }
    }
}

impl Presenter {
    pub fn whole_issue(&self, context: IssueContext) -> ShownIssue {
        let key = context.issue.key().clone();
        let as_rows = |issues: Vec<Issue>| issues.into_iter().map(|issue| self.issue_row(issue)).collect();
        let comments =
            context.comments.into_iter().map(|comment| self.compact(Shape::Remark, comment.into_raw()));
        let parent = context.parent.map(|parent| {
            let description = parent.description().to_owned();
            self.issue_row_with(parent, "description", description)
        });
        let linked = |linked: LinkedPage| self.page(Shape::LinkedPage, linked.page, linked.project.as_ref());
        let parts: [(_, Value); 5] = [
            ("comments", comments.collect()),
            ("parent", parent.into()),
            ("children", as_rows(context.children)),
            ("relatedIssues", as_rows(context.related)),
            ("linkedDocuments", context.linked.into_iter().map(linked).collect()),
        ];
        let mut json = self.issue(context.issue);
        for (name, part) in parts {
            json = self.adding(json, name, part);
        }
        ShownIssue { json, whole: Some(key), notes: context.notes }
    }
}
