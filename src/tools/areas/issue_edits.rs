//! Adding, updating and deleting issues.

use super::hints::{self, Hint};
use super::issue_form::Fields;
use super::prelude::*;
use crate::backlog::{AllowedIssue, IssueRoute, ProjectRoute, text};
use crate::tools::arguments::names::{self, Kind};
use crate::tools::arguments::{LongText, Named, TextChange};

/// "Normal", in every space.
const DEFAULT_PRIORITY: u64 = 3;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::adds(
            "add_issue",
            "Adds an issue. Keep summary to one line, and put all detail in description, in the project's textFormattingRule (get_project_list) and following the type's template (get_issue_types). The type defaults to Task and the priority to Normal. Fields take ids or names (assignee: \"me\").",
            add_issue,
        ),
        Tool::changes(
            "update_issue",
            "Changes the given fields of an issue, by ids or names, with an optional comment. A list replaces the old one, so [] empties it, as it does a custom field's value; clear empties the others. To change a part of the description, use append or edits. Write text in the project's textFormattingRule.",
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

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Clearable {
    Description,
    Assignee,
    StartDate,
    DueDate,
    EstimatedHours,
    ActualHours,
    Resolution,
    ParentIssue,
    Category,
    Version,
    Milestone,
}

impl Clearable {
    fn parameter(self) -> &'static str {
        match self {
            Self::Description => "description",
            Self::Assignee => "assigneeId",
            Self::StartDate => "startDate",
            Self::DueDate => "dueDate",
            Self::EstimatedHours => "estimatedHours",
            Self::ActualHours => "actualHours",
            Self::Resolution => "resolutionId",
            Self::ParentIssue => "parentIssueId",
            Self::Category => "categoryId[]",
            Self::Version => "versionId[]",
            Self::Milestone => "milestoneId[]",
        }
    }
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
    let texts = args.change.new_texts().chain(args.fields.description()).chain(args.comment.as_deref());
    let has_markdown = hints::has_markdown(texts);
    let long_text = LongText::of(args.fields.description(), call.max_tokens);
    let needs_issue =
        args.fields.needs_project(&named) || args.change.is_given() || long_text.is_some() || has_markdown;
    let (handle, issue) = which.find_if(&call, needs_issue).await?;
    let project = issue.as_ref().map(AllowedIssue::project);

    let mut params = args.fields.add_to(&call, Params::of(&args), named, project).await?;
    let description = issue.as_ref().map(|issue| issue.description());
    let characters = args.change.apply(description, "description", &mut params)?;
    if let (Some(new), Some(stored)) = (long_text, description) {
        new.check_against(stored)?;
    }
    erase(&args, &mut params)?;
    let notation = hints::notation_if(&call, has_markdown, project.map(|project| project.id())).await;
    uploads.attach(&call, &mut params).await?;

    let updated = handle.at(IssueRoute::Itself).patch(&call.permit, &changing(params)?).await?;
    let reply = match characters {
        Some(characters) => {
            let url = call.present.url(&["view", text(&updated, "issueKey")]);
            call.present.confirmation(&updated, Some(url), characters)
        }
        None => call.reply_as(Shape::Issue, updated)?,
    };
    Ok(reply.noting(notation))
}

fn erase(args: &Update, params: &mut Params) -> Result<(), Failure> {
    let cleared: Vec<_> = args.clear.iter().flatten().map(|field| field.parameter()).collect();
    if let Some(both) = cleared.iter().find(|parameter| params.has(parameter)) {
        return Err(Failure::invalid(format!("{} is both set and cleared", both.trim_end_matches("[]"))));
    }
    // An empty value is how Backlog is told to erase.
    for parameter in cleared.into_iter().chain(args.fields.emptied_lists()) {
        if !params.has(parameter) {
            params.push(parameter, "");
        }
    }
    Ok(())
}
