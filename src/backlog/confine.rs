//! The fence, applied to what a request names and to what an answer holds.

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{Error, ErrorCode, Params, ProjectKey, Result, Session, Thing};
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
                if ISSUE_REFERENCES.contains(&name.as_str()) {
                    self.issue(&value.parse().map_err(|_| Error::NotFound(Thing::Issue))?).await?;
                } else if name == DOCUMENT_REFERENCE {
                    self.document(&value.parse().map_err(|_| Error::NotFound(Thing::Document))?).await?;
                }
            }
            Ok(())
        })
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
