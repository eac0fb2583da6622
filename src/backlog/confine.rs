//! The fence, applied to what a request names and to what an answer holds.

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{Error, ErrorCode, Params, ProjectId, ProjectKey, Result, Session, Thing, lock};
use crate::config::Fence;

/// Parameters whose value is an issue, which may lie in any project.
const ISSUE_REFERENCES: [&str; 5] =
    ["parentIssueId", "targetIssueId", "issueId", "issueId[]", "issueIdOrKey"];
const DOCUMENT_REFERENCE: &str = "parentId";

impl Session {
    /// Refuses parameters that name an issue or a document outside the fence.
    ///
    /// Boxed, because the look-ups come back through here.
    pub(super) fn admit_references<'a>(&'a self, params: &'a Params) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            if self.fence().is_open() {
                return Ok(());
            }
            for (name, value) in params.pairs().iter().filter(|(_, value)| !value.is_empty()) {
                if name == "issueId[]"
                    && lock(&self.call.seen_issues).iter().any(|id| id.to_string() == *value)
                {
                    continue;
                }
                if ISSUE_REFERENCES.contains(&name.as_str()) {
                    self.issue(&value.parse().map_err(|_| Error::NotFound(Thing::Issue))?).await?;
                } else if name == DOCUMENT_REFERENCE {
                    self.document(&value.parse().map_err(|_| Error::NotFound(Thing::Document))?).await?;
                }
            }
            Ok(())
        })
    }

    /// Removes the shared files of projects outside the fence from all issues and pages in `answers`.
    ///
    /// A file shows only its project's id, so one that is not its owner's needs the list of projects.
    /// If that cannot be read, all such files are removed, and the error is returned.
    pub(super) async fn confine_shared_files(&self, answers: &mut [Value]) -> Result<()> {
        if self.fence().is_open() {
            return Ok(());
        }
        let mut has_others = false;
        for answer in &mut *answers {
            retain_shared_files(answer, &mut |_| {
                has_others = true;
                true
            });
        }
        if !has_others {
            return Ok(());
        }
        let projects = self.uncounted().projects().await;
        let allowed = projects.as_deref().unwrap_or_default();
        for answer in answers {
            retain_shared_files(answer, &mut |id| allowed.iter().any(|project| project.id() == id));
        }
        projects.map(drop)
    }

    /// Behind a fence, "missing", "not yours" and "not in the plan" are one answer. Faults keep their own.
    pub(super) fn found<T>(&self, lookup: Result<T>, thing: Thing) -> Result<T> {
        lookup.map_err(|error| match error.code() {
            Some(ErrorCode::NotInPlan | ErrorCode::Forbidden) if self.fence().is_open() => error,
            _ if error.is_absence() => Error::NotFound(thing),
            _ => error,
        })
    }
}

/// Whether an object belongs to an allowed project, or `None` where it does not say.
///
/// An issue and a project carry their key. An activity or a notification holds its project, and a
/// watch its issue. A pull request holds an issue too, but belongs to its own `projectId`.
pub(super) fn is_allowed(fence: &Fence, object: &Value) -> Option<bool> {
    let allows = |key: &str| key.parse::<ProjectKey>().is_ok_and(|key| fence.allows(&key));
    let object = object.as_object()?;
    if let Some(key) = object.get("issueKey").or_else(|| object.get("projectKey")) {
        return Some(key.as_str().and_then(|key| key.split('-').next()).is_some_and(allows));
    }
    let owner =
        object.get("project").or_else(|| object.get("issue").filter(|_| !object.contains_key("projectId")));
    is_allowed(fence, owner?)
}

pub(super) fn rows(fence: &Fence, rows: &mut Vec<Value>) {
    if !fence.is_open() {
        rows.retain(|row| is_allowed(fence, row) != Some(false));
        rows.iter_mut().for_each(|row| within(fence, row));
    }
}

/// Removes everything of another project from inside `value`.
pub(super) fn within(fence: &Fence, value: &mut Value) {
    match value {
        _ if fence.is_open() => {}
        Value::Array(items) => rows(fence, items),
        Value::Object(fields) => {
            for (name, field) in fields {
                // An issue that does not show its key cannot be shown to be allowed.
                if is_allowed(fence, field).unwrap_or(name != "issue") {
                    within(fence, field);
                } else {
                    *field = Value::Null;
                }
            }
        }
        _ => {}
    }
}

/// Of the shared files in `value` that lie in another project than their owner, keeps those whose project `keeps` allows.
pub(super) fn retain_shared_files(value: &mut Value, keeps: &mut impl FnMut(ProjectId) -> bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| retain_shared_files(item, keeps)),
        Value::Object(fields) => {
            let own = fields.get("projectId").and_then(ProjectId::of);
            if let Some(Value::Array(files)) = fields.get_mut("sharedFiles") {
                files.retain(|file| {
                    ProjectId::of(&file["projectId"]).is_none_or(|id| Some(id) == own || keeps(id))
                });
            }
            fields.values_mut().for_each(|field| retain_shared_files(field, keeps));
        }
        _ => {}
    }
}
