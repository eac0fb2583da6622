//! What issues are labelled with: types, categories, versions, priorities and the like.

use super::prelude::*;
use crate::backlog::{ProjectRoute, SpaceRoute};

#[derive(Deserialize, Serialize, JsonSchema)]
struct Category {
    name: Line,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Version {
    name: Line,
    description: Option<String>,
    start_date: Option<Date>,
    release_due_date: Option<Date>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct EditedVersion {
    #[serde(skip_serializing)]
    id: Id,
    #[serde(flatten)]
    version: Version,
    archived: Option<bool>,
    #[serde(flatten, skip_serializing)]
    consent: Consent,
}

#[derive(Deserialize, JsonSchema)]
struct WhichVersion {
    id: Id,
}

pub async fn list(call: Call, which: WhichProject, route: ProjectRoute) -> ToolResult {
    call.reply(which.find(&call).await?.at(route).list(Params::NONE).await?)
}

async fn add(
    call: WriteCall,
    In { which, args }: In<WhichProject, impl Serialize>,
    route: ProjectRoute,
) -> ToolResult {
    let params = Params::of(&args);
    call.reply(which.find(&call).await?.at(route).post(&call.permit, &params).await?)
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads("get_issue_types", "A project's issue types.", |call, which| {
            list(call, which, ProjectRoute::IssueTypes)
        }),
        Tool::reads("get_categories", "A project's categories.", |call, which| {
            list(call, which, ProjectRoute::Categories)
        }),
        Tool::reads(
            "get_custom_fields",
            "A project's custom fields, with their types and list items.",
            |call, which| list(call, which, ProjectRoute::CustomFields),
        ),
        Tool::reads("get_version_milestone_list", "A project's versions and milestones.", |call, which| {
            list(call, which, ProjectRoute::Versions)
        }),
        Tool::reads("get_priorities", "The priorities of issues.", |call, Nothing {}| async move {
            call.reply(call.backlog.space(SpaceRoute::Priorities).list(Params::NONE).await?)
        }),
        Tool::reads("get_resolutions", "The reasons for closing an issue.", |call, Nothing {}| async move {
            call.reply(call.backlog.space(SpaceRoute::Resolutions).list(Params::NONE).await?)
        }),
        Tool::adds("add_category", "Adds a category to a project.", |call, args: In<_, Category>| {
            add(call, args, ProjectRoute::Categories)
        }),
        Tool::adds(
            "add_version_milestone",
            "Adds a version or milestone to a project.",
            |call, args: In<_, Version>| add(call, args, ProjectRoute::Versions),
        ),
        Tool::changes("update_version_milestone", "Changes a version or milestone.", update_version),
        Tool::changes(
            "delete_version",
            "Deletes a version or milestone for good.",
            |call, In { which, args }: In<WhichProject, WhichVersion>| async move {
                call.reply(
                    which.find(&call).await?.at(ProjectRoute::Version(args.id)).delete(&call.permit).await?,
                )
            },
        )
        .needs_full_access(),
    ]
}

async fn update_version(call: WriteCall, In { which, args }: In<WhichProject, EditedVersion>) -> ToolResult {
    let (project, params) = (which.find(&call).await?, Params::of(&args));
    let versions = project.at(ProjectRoute::Versions);
    args.consent
        .check_field(&call, "description", &params, versions.row_as_stored(args.id, Params::NONE))
        .await?;
    call.reply(project.at(ProjectRoute::Version(args.id)).patch(&call.permit, &params).await?)
}
