//! Adding, updating and deleting issues.

use super::hints::{self, Hint};
use super::issue_form::{Clearable, Fields, erase};
use super::prelude::*;
use crate::backlog::{AllowedIssue, IssueRoute, ProjectRoute, rows, text};
use crate::tools::arguments::Named;
use crate::tools::arguments::names::{self, Kind};
use crate::tools::rewrite::{Place, TextChange};

/// "Normal", in every space.
const DEFAULT_PRIORITY: u64 = 3;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::adds(
            "add_issue",
            "Adds an issue. Keep summary to one line, and put all detail in description, in the project's textFormattingRule (get_project_list) and following the type's template (get_issue_types). The type defaults to Task and the priority to Normal. Fields take ids or names (assignee: \"me\").",
            add_issue,
        ).needs_only_add_access(),
        Tool::changes(
            "update_issue",
            "Changes the given fields of an issue, by ids or names, with an optional comment. A list replaces the old one. Only clear erases a field. To change a part of the description, use append or edits. Write text in the project's textFormattingRule.",
            update_issue,
        )
        .idempotent(false),
        Tool::changes("delete_issue", "Deletes an issue for good.", |call, which: WhichIssue| async move {
            call.reply_as(Shape::Issue, which.handle(&call).await?.at(IssueRoute::Itself).delete(&call.permit).await?)
        })
        .needs_full_access(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct NewIssue {
    summary: Line,
    #[serde(flatten)]
    fields: Fields,
}

async fn add_issue(call: WriteCall, In { which, args }: In<WhichProject, NewIssue>) -> ToolResult {
    let uploads = args.fields.files.decode()?;
    let project = which.find(&call).await?;
    let params = Params::default().with("summary", args.summary.0);
    let mut params = args.fields.add_to(&call, params, args.fields.named(), Some(&project)).await?;
    if !params.has("issueTypeId") {
        let types = [project.at(ProjectRoute::IssueTypes).cached_or_fetch().await?];
        let task =
            names::choose(&types, Kind::IssueType, "issueType", "Task").ok().and_then(|mut ids| ids.pop());
        params.push_json(
            "issueTypeId",
            task.as_ref().or(types[0].first().map(|first| &first["id"])).unwrap_or_default(),
        );
    }
    if !params.has("priorityId") {
        params.push("priorityId", DEFAULT_PRIORITY);
    }
    let template = hints::unfollowed_template(&project, &params).await;
    let template_hint = (!template.is_empty()).then_some(Hint::Template);
    let notation = hints::notation(&call, project.id()).await;
    uploads.attach(&call, &mut params).await?;

    let mut added = call.present.compact(Shape::Issue, project.add_issue(&call.permit, params).await?);
    if let Some(fields) = added.as_object_mut() {
        fields.extend(template);
    }
    Ok(Reply::new(added).noting(notation).noting(template_hint))
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Update {
    summary: Option<Line>,
    comment: Option<String>,
    status_id: Option<Id>,
    /// 0 is Fixed.
    resolution_id: Option<u64>,
    #[serde(skip_serializing)]
    status: Option<Line>,
    #[serde(skip_serializing)]
    resolution: Option<Line>,
    #[serde(flatten, skip_serializing)]
    fields: Fields,
    #[serde(flatten, skip_serializing)]
    change: TextChange,
    #[serde(skip_serializing)]
    clear: Option<Vec<Clearable>>,
}

async fn update_issue(call: WriteCall, In { which, args }: In<WhichIssue, Update>) -> ToolResult {
    let uploads = args.fields.files.decode()?;
    let mut named = args.fields.named();
    named.extend([
        Named::one("statusId", Kind::Status, &args.status),
        Named::one("resolutionId", Kind::Resolution, &args.resolution),
    ]);
    let texts = args.change.edits.new_texts().chain(args.fields.description()).chain(args.comment.as_deref());
    let has_markdown = hints::has_markdown(texts);
    let changes_text = args.change.edits.are_given() || args.fields.description().is_some();
    let needs_issue = args.fields.needs_project(&named) || changes_text || has_markdown;
    let (handle, issue) = which.find_if(&call, needs_issue).await?;
    let project = issue.as_ref().map(AllowedIssue::project);

    let mut params = args.fields.add_to(&call, Params::of(&args), named, project).await?;
    erase(args.clear.iter().flatten().copied(), &mut params)?;
    if let Some(issue) = &issue {
        check_custom_texts(&call, issue, args.change.consent, &params).await?;
    }
    let notation = hints::notation_if(&call, has_markdown, project.map(|project| project.id())).await;
    let place = Place::Description(handle.clone());
    if changes_text && !uploads.is_empty() {
        args.change.rehearse(&call, &place, &params).await?;
    }
    uploads.attach(&call, &mut params).await?;

    let Some(issue) = issue.filter(|_| changes_text) else {
        let updated = handle.at(IssueRoute::Itself).patch(&call.permit, &changing(params)?).await?;
        return Ok(call.reply_as(Shape::Issue, updated)?.noting(notation));
    };
    let url = call.present.url(&["view", &issue.key().to_string()]);
    let written = args.change.write(&call, &place, url.clone(), params).await?;
    let reply = match written.characters {
        Some(characters) => call.present.confirmation(&written.answer, Some(url), characters),
        None => call.reply_as(Shape::Issue, written.answer)?,
    };
    Ok(telling(reply, written.told).noting(notation))
}

/// A custom field's text is cut and masked in results as a description is.
async fn check_custom_texts(
    call: &Call,
    issue: &AllowedIssue,
    consent: Consent,
    params: &Params,
) -> Result<(), Failure> {
    const TEXT_TYPES: [u64; 2] = [1, 2];
    let replaced = |field: &Value| {
        let is_text = field["fieldTypeId"].as_u64().is_some_and(|kind| TEXT_TYPES.contains(&kind));
        let parameter = format!("customField_{}", field["id"]);
        params.values(&parameter).find(|new| is_text && !new.is_empty()).map(str::to_owned)
    };
    if !rows(&issue.raw()["customFields"]).iter().any(|field| replaced(field).is_some()) {
        return Ok(());
    }
    let stored = issue.handle().at(IssueRoute::Itself).as_stored().await?;
    for field in rows(&stored["customFields"]) {
        if let Some(new) = replaced(field) {
            consent.check(
                call,
                &format!("value of custom field {}", field["id"]),
                text(field, "value"),
                &new,
                "",
            )?;
        }
    }
    Ok(())
}
