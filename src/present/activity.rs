//! An entry of the activity feeds, with names, keys and URLs beside Backlog's numbers.

use serde_json::Value;

use super::{Presenter, Shape};
use crate::backlog::{ChangeNames, DocumentId, NameList, Subject, activity_type, rows, text};

impl Presenter {
    /// An activity, whose `content` repeats a whole description or wiki page.
    pub fn activity(&self, mut activity: Value, names: &ChangeNames) -> Value {
        let kind = activity_type(&activity);
        let subject = kind.map_or(Subject::Other, |(_, subject)| subject);
        if activity["content"].is_object() {
            let project = text(&activity["project"], "projectKey").to_owned();
            let url = self.activity_url(subject, &project, &activity["content"]);
            let changes = self.named_changes(&activity, names);
            let mut content = self.adding(activity["content"].take(), "changes", changes);
            content = self.with_issue_keys(subject, &project, content);
            let long_text = if content.get("description").is_some() { "description" } else { "content" };
            activity["content"] = self.adding(self.row(content, long_text), "url", url);
        }
        self.adding(self.compact(Shape::Plain, activity), "typeName", kind.map(|(name, _)| name))
    }

    /// `{"field": "status", "old_value": "2"}` gains `"old_name": "処理中"`.
    fn named_changes(&self, activity: &Value, names: &ChangeNames) -> Value {
        let named = |change: &Value| {
            let list = NameList::of(activity, change);
            let name = |end| list.and_then(|list| names.name(list, text(change, end)));
            let with_old = self.adding(change.clone(), "old_name", name("old_value"));
            self.adding(with_old, "new_name", name("new_value"))
        };
        rows(&activity["content"]["changes"]).iter().map(named).collect()
    }

    fn with_issue_keys(&self, subject: Subject, project: &str, content: Value) -> Value {
        match subject {
            Subject::Issue | Subject::DeletedIssue => {
                let key = issue_key(project, &content);
                self.adding(content, "issueKey", key)
            }
            Subject::Issues => {
                let linked = |issue: &Value| {
                    let keyed = self.adding(issue.clone(), "issueKey", issue_key(project, issue));
                    self.adding(keyed, "url", self.activity_url(Subject::Issue, project, issue))
                };
                let issues: Value = rows(&content["link"]).iter().map(linked).collect();
                self.adding(content, "link", issues)
            }
            _ => content,
        }
    }

    fn activity_url(&self, subject: Subject, project: &str, content: &Value) -> Option<String> {
        let page = match subject {
            Subject::Issue => self.url(&["view", &issue_key(project, content)?]),
            Subject::WikiPage => self.url(&["alias", "wiki", &content["id"].as_u64()?.to_string()]),
            Subject::Document => {
                self.url(&["document", project, &text(content, "id").parse::<DocumentId>().ok()?.to_string()])
            }
            Subject::PullRequest => {
                let (repository, number) =
                    (content["repository"]["name"].as_str()?, content["number"].as_u64()?);
                self.url(&["git", project, repository, "pullRequests", &number.to_string()])
            }
            Subject::DeletedIssue | Subject::Issues | Subject::Other => return None,
        };
        Some(match content["comment"]["id"].as_u64() {
            Some(comment) => format!("{page}#comment-{comment}"),
            None => page,
        })
    }
}

fn issue_key(project: &str, issue: &Value) -> Option<String> {
    let number = issue["key_id"].as_u64().filter(|_| !project.is_empty())?;
    Some(format!("{project}-{number}"))
}
