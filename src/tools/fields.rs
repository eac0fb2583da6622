//! The `fields` argument that `OPTIMIZE_RESPONSE` gives the list tools. `get_issues` always has its own.

use serde_json::{Map, Value, json};

use super::arguments::normalise;
use super::call::Failure;
use crate::backlog::rows;
use crate::present::{Presenter, Shape};

const ACTIVITY: &str = "id project type content notifications createdUser created";
const USER: &str = "id userId name roleType lang lastLoginTime";

/// The top-level fields of each tool's rows, as Backlog names them. `mailAddress` is never returned.
const ROWS: [(&str, &str); 20] = [
    ("get_categories", "id projectId name displayOrder"),
    (
        "get_custom_fields",
        "id projectId typeId name description required useIssueType applicableIssueTypes displayOrder version \
         min max initialValue unit initialDate items allowAddItem allowInput",
    ),
    (
        "get_documents",
        "id projectId title plain json statusId emoji attachments tags childDocumentIds \
         createdUser created updatedUser updated",
    ),
    (
        "get_git_repositories",
        "id projectId name description hookUrl httpUrl sshUrl displayOrder pushedAt \
         createdUser created updatedUser updated",
    ),
    (
        "get_issue_comments",
        "id projectId issueId content changeLog stars notifications createdUser created updated",
    ),
    ("get_issue_types", "id projectId name color displayOrder templateSummary templateDescription"),
    (
        "get_notifications",
        "id alreadyRead reason resourceAlreadyRead project issue comment pullRequest pullRequestComment \
         document documentComment documentCommentReply sender created",
    ),
    ("get_priorities", "id name"),
    (
        "get_project_list",
        "id projectKey name archived textFormattingRule displayOrder chartEnabled useResolvedForChart \
         subtaskingEnabled grandchildIssueEnabled projectLeaderCanEditProjectLeader useWiki useWikiTreeView \
         useOriginalImageSizeAtWiki useFileSharing useSubversion useGit useDevAttributes",
    ),
    ("get_project_users", USER),
    ("get_pull_request_comments", "id content changeLog stars notifications createdUser created updated"),
    (
        "get_pull_requests",
        "id projectId repositoryId number summary description base branch status assignee issue baseCommit \
         branchCommit mergeCommit closeAt mergeAt attachments stars createdUser created updatedUser updated",
    ),
    (
        "get_related_issues",
        "id type projectId issueKey keyId issueType summary description resolution priority status assignee \
         category versions milestone startDate dueDate estimatedHours actualHours parentIssueId customFields \
         attachments sharedFiles stars childIssueSummary createdUser created updatedUser updated",
    ),
    ("get_resolutions", "id name"),
    ("get_space_activities", ACTIVITY),
    ("get_user_recent_updates", ACTIVITY),
    ("get_users", USER),
    (
        "get_version_milestone_list",
        "id projectId name description startDate releaseDueDate archived displayOrder",
    ),
    ("get_watching_list_items", "id resourceAlreadyRead note type issue lastContentUpdated created updated"),
    ("get_wiki_pages", "id projectId name tags createdUser created updatedUser updated"),
];

/// The names that `tool` can be asked for, separated by spaces.
pub(super) fn offered_by(tool: &str) -> Option<&'static str> {
    ROWS.iter().find(|(name, _)| *name == tool).map(|(_, fields)| *fields)
}

pub(super) fn schema(offered: &str) -> Value {
    let names: Vec<_> = offered.split(' ').collect();
    json!({"type": "array", "items": {"type": "string", "enum": names}, "description": "Return only these."})
}

/// The fields that a call asks for.
pub(super) struct Fields(pub Vec<String>);

impl Fields {
    /// Takes `fields` out of the arguments, where the tool has it to offer. An empty list asks for the usual rows.
    pub fn take(offered: Option<&str>, arguments: &mut Map<String, Value>) -> Result<Option<Self>, Failure> {
        let Some(offered) = offered else { return Ok(None) };
        let given = Map::from_iter(arguments.shift_remove_entry("fields"));
        let clean = normalise(&json!({"properties": {"fields": schema(offered)}}), given);
        let clean = Value::from(clean.map_err(Failure::Invalid)?);
        let names: Vec<_> =
            rows(&clean["fields"]).iter().filter_map(Value::as_str).map(str::to_owned).collect();
        Ok((!names.is_empty()).then_some(Self(names)))
    }

    /// Backlog's own rows, each with only these fields and the `id` that cursors and later calls go by.
    pub fn pick(&self, mut rows: Value, present: &Presenter) -> Value {
        for row in rows.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            row.retain(|name, _| name == "id" || self.0.contains(name));
            // What lies inside a field is as compact as ever, but a field that was asked for is never dropped.
            if let Value::Object(compact) = present.compact(Shape::Plain, row.clone().into()) {
                row.extend(compact);
            }
        }
        rows
    }
}
