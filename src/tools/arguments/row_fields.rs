//! The fields of an issue that a list can be asked to show.

use serde_json::Value;

use super::Line;
use super::spelling::plain;
use crate::tools::Failure;

/// The top-level fields of Backlog's issue, and our `url`.
const FIELDS: [&str; 30] = [
    "id",
    "projectId",
    "issueKey",
    "keyId",
    "issueType",
    "summary",
    "description",
    "resolution",
    "priority",
    "status",
    "assignee",
    "category",
    "versions",
    "milestone",
    "startDate",
    "dueDate",
    "estimatedHours",
    "actualHours",
    "parentIssueId",
    "createdUser",
    "created",
    "updatedUser",
    "updated",
    "customFields",
    "attachments",
    "sharedFiles",
    "externalFileLinks",
    "stars",
    "childIssueSummary",
    "url",
];

/// The fields as Backlog spells them. `due_date`, `milestones` and `"summary, status"` are understood.
pub fn chosen(given: &[Line]) -> Result<Vec<&'static str>, Failure> {
    let stem = |name: &str| plain(name).replace('_', "").trim_end_matches('s').to_owned();
    let typed =
        given.iter().flat_map(|names| names.0.split([',', '、', ' '])).filter(|name| !name.is_empty());
    let field = |name: &str| {
        FIELDS.into_iter().find(|field| stem(field) == stem(name)).ok_or_else(|| {
            Failure::invalid(format!("fields has no {}. Valid: {}", Value::from(name), FIELDS.join(", ")))
        })
    };
    typed.map(field).collect()
}

/// Backlog counts children only on request, and the compact format drops stars while it parses.
pub fn is_absent(field: &str, is_compact: bool) -> bool {
    field == "childIssueSummary" || (field == "stars" && is_compact)
}
