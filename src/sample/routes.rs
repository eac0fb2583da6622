//! The routes that the sample space has, and the parameters that each takes.

use chrono::NaiveDate;

use super::{Refusal, Seen};

const BY_ID: &str = "minId maxId count order";
const ISSUE_FILTERS: &str = "projectId[] issueTypeId[] categoryId[] versionId[] milestoneId[] statusId[] priorityId[] assigneeId[] \
    createdUserId[] resolutionId[] parentIssueId[] id[] keyword startDateSince startDateUntil dueDateSince dueDateUntil createdSince \
    createdUntil updatedSince updatedUntil hasDueDate customField_";
const ISSUE_FIELDS: &str = "description startDate dueDate estimatedHours actualHours categoryId[] versionId[] milestoneId[] assigneeId \
    notifiedUserId[] attachmentId[] parentIssueId customField_";
const PROJECT_FIELDS: &str =
    "chartEnabled subtaskingEnabled projectLeaderCanEditProjectLeader textFormattingRule";
const PULL_FILTERS: &str = "statusId[] assigneeId[] issueId[] createdUserId[]";
const VERSION_FIELDS: &str = "!name description startDate releaseDueDate";

/// A method and a path, in which `*` is any segment, `**` all the rest and `~` is a repository; then the parameters, `!` marking a required one.
const ROUTES: &[(&str, &[&str])] = &[
    ("GET space", &[]),
    ("GET space/activities", &["activityTypeId[]", BY_ID]),
    ("POST space/attachment", &["!file"]),
    ("GET rateLimit", &[]),
    ("GET priorities", &[]),
    ("GET resolutions", &[]),
    ("GET users", &[]),
    ("GET users/myself", &[]),
    ("GET users/*/activities", &["activityTypeId[]", BY_ID]),
    ("GET users/*/stars/count", &["since until"]),
    ("GET users/*/watchings", &["offset count order"]),
    ("GET users/*/watchings/count", &[]),
    ("GET projects", &["archived all"]),
    ("POST projects", &["!name !key", PROJECT_FIELDS]),
    ("GET projects/*", &[]),
    ("PATCH projects/*", &["name key archived", PROJECT_FIELDS]),
    ("DELETE projects/*", &[]),
    ("GET projects/*/activities", &["activityTypeId[]", BY_ID]),
    ("GET projects/*/users", &[]),
    ("GET projects/*/statuses", &[]),
    ("GET projects/*/issueTypes", &[]),
    ("GET projects/*/customFields", &[]),
    ("GET projects/*/categories", &[]),
    ("POST projects/*/categories", &["!name"]),
    ("GET projects/*/versions", &[]),
    ("POST projects/*/versions", &[VERSION_FIELDS]),
    ("PATCH projects/*/versions/*", &[VERSION_FIELDS, "archived"]),
    ("DELETE projects/*/versions/*", &[]),
    ("GET projects/*/git/repositories", &[]),
    ("GET projects/*/files/metadata/**", &["offset count order"]),
    ("GET projects/*/files/*", &[]),
    ("GET ~", &[]),
    ("GET ~/pullRequests", &[PULL_FILTERS, "offset count"]),
    ("GET ~/pullRequests/count", &[PULL_FILTERS]),
    ("POST ~/pullRequests", &["!summary !description !base !branch issueId assigneeId notifiedUserId[]"]),
    ("GET ~/pullRequests/*", &[]),
    ("PATCH ~/pullRequests/*", &["summary description issueId assigneeId notifiedUserId[] comment"]),
    ("GET ~/pullRequests/*/attachments", &[]),
    ("GET ~/pullRequests/*/attachments/*", &[]),
    ("GET ~/pullRequests/*/comments", &[BY_ID]),
    ("POST ~/pullRequests/*/comments", &["!content notifiedUserId[]"]),
    ("PATCH ~/pullRequests/*/comments/*", &["!content"]),
    ("GET issues", &[ISSUE_FILTERS, "sort order offset count"]),
    ("GET issues/count", &[ISSUE_FILTERS]),
    ("POST issues", &["!projectId !summary !issueTypeId !priorityId", ISSUE_FIELDS]),
    ("GET issues/*", &["expand[]"]),
    ("PATCH issues/*", &["summary issueTypeId priorityId statusId resolutionId comment", ISSUE_FIELDS]),
    ("DELETE issues/*", &[]),
    ("GET issues/*/comments", &[BY_ID]),
    ("POST issues/*/comments", &["!content notifiedUserId[] attachmentId[]"]),
    ("GET issues/*/comments/*", &[]),
    ("PATCH issues/*/comments/*", &["!content"]),
    ("GET issues/*/attachments/*", &[]),
    ("GET issues/*/relatedIssues", &[]),
    ("POST issues/*/relatedIssues", &["!targetIssueId"]),
    ("DELETE issues/*/relatedIssues/*", &[]),
    ("POST watchings", &["!issueIdOrKey note"]),
    ("GET watchings/*", &[]),
    ("PATCH watchings/*", &["note"]),
    ("DELETE watchings/*", &[]),
    ("POST watchings/*/markAsRead", &[]),
    ("GET wikis", &["!projectIdOrKey keyword"]),
    ("GET wikis/count", &["!projectIdOrKey"]),
    ("POST wikis", &["!projectId !name !content mailNotify"]),
    ("GET wikis/*", &[]),
    ("GET wikis/*/attachments/*", &[]),
    ("GET wikis/*/history", &[BY_ID]),
    ("PATCH wikis/*", &["name content mailNotify"]),
    ("GET documents", &["projectId[] keyword sort order !offset count"]),
    ("GET documents/tree", &["!projectIdOrKey"]),
    ("POST documents", &["!projectId title content emoji parentId addLast"]),
    ("GET documents/*", &[]),
    ("GET documents/*/attachments/*", &[]),
    ("GET documents/*/comments", &[]),
    ("PATCH documents/*", &["title emoji"]),
    ("PATCH documents/*/content", &["!content"]),
    ("GET notifications", &[BY_ID]),
    ("GET notifications/count", &["alreadyRead resourceAlreadyRead"]),
    ("POST notifications/markAsRead", &[]),
    ("POST notifications/*/markAsRead", &[]),
];

pub(super) fn check(seen: &Seen) -> Result<(), Refusal> {
    let asked = format!("{} {}", seen.method, seen.path);
    let route = ROUTES.iter().find(|(pattern, _)| {
        let pattern = pattern.replace('~', "projects/*/git/repositories/*");
        let asked = match pattern.ends_with("/**") {
            true => asked.split('/').take(pattern.split('/').count()).collect::<Vec<_>>().join("/"),
            false => asked.clone(),
        };
        pattern.split('/').count() == asked.split('/').count()
            && pattern
                .split('/')
                .zip(asked.split('/'))
                .all(|(step, sent)| step.starts_with('*') || step == sent)
    });
    let (_, parameters) = route.ok_or_else(|| Refusal::new(400, 6, "Undefined resource."))?;
    let parameters: Vec<_> = parameters.iter().flat_map(|group| group.split(' ')).collect();
    for (name, value) in &seen.params {
        let general = if name.starts_with("customField_") { "customField_" } else { name };
        if !parameters.iter().any(|known| known.trim_start_matches('!') == general) {
            return Err(Refusal::invalid(format!("error.unknownParameter : {name}")));
        }
        let erases = value.is_empty() && seen.method == "PATCH";
        if !erases && !is_valid(general, value) {
            return Err(Refusal::invalid(format!("error.invalid : {name}")));
        }
    }
    match parameters.iter().filter_map(|name| name.strip_prefix('!')).find(|name| seen.get(name).is_none()) {
        Some(name) => Err(Refusal::invalid(format!("error.required : {name}"))),
        None => Ok(()),
    }
}

/// Backlog's names say what a parameter holds.
fn is_valid(name: &str, value: &str) -> bool {
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    match name {
        "count" => value.parse().is_ok_and(|count: u8| (1..=100).contains(&count)),
        "order" => ["asc", "desc"].contains(&value),
        "textFormattingRule" => ["backlog", "markdown"].contains(&value),
        "hasDueDate" => value == "false",
        "parentId" => value.len() == 32,
        "summary" | "name" | "content" => !value.is_empty(),
        _ if ends(&["Id", "Id[]", "id[]", "offset"]) => value.parse::<u64>().is_ok(),
        _ if ends(&["Date", "ince", "ntil"]) => value.len() == 10 && value.parse::<NaiveDate>().is_ok(),
        _ if ends(&["Hours"]) => value.parse().is_ok_and(|hours: f64| hours >= 0.0),
        _ if ends(&["Enabled", "Leader", "Read", "Notify", "addLast", "archived", "all"]) => {
            value.parse::<bool>().is_ok()
        }
        _ => true,
    }
}
