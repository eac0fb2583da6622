//! What issues are labelled with: types, categories, versions, priorities and the like.

use super::prelude::*;
use crate::backlog::SpaceFact;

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
}

#[derive(Deserialize, JsonSchema)]
struct WhichVersion {
    id: Id,
}

pub async fn list(call: Call, which: WhichProject, area: &'static str) -> Outcome {
    call.reply(which.find(&call).await?.at(area).list(Params::NONE).await?)
}

async fn add(
    call: Call,
    In { which, args }: In<WhichProject, impl Serialize>,
    area: &'static str,
) -> Outcome {
    let params = Params::of(&args);
    call.reply(which.find(&call).await?.at(area).post(&params).await?)
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("get_issue_types", "A project's issue types.", |call, which| {
            list(call, which, "issueTypes")
        }),
        Tool::new("get_categories", "A project's categories.", |call, which| list(call, which, "categories")),
        Tool::new(
            "get_custom_fields",
            "A project's custom fields, with their types and list items.",
            |call, which| list(call, which, "customFields"),
        ),
        Tool::new("get_version_milestone_list", "A project's versions and milestones.", |call, which| {
            list(call, which, "versions")
        }),
        Tool::new("get_priorities", "The priorities of issues.", |call, Nothing {}| async move {
            call.reply(call.backlog.fact(SpaceFact::Priorities).list(Params::NONE).await?)
        }),
        Tool::new("get_resolutions", "The reasons for closing an issue.", |call, Nothing {}| async move {
            call.reply(call.backlog.fact(SpaceFact::Resolutions).list(Params::NONE).await?)
        }),
        Tool::new("add_category", "Adds a category to a project.", |call, args: In<_, Category>| {
            add(call, args, "categories")
        })
        .adds(),
        Tool::new(
            "add_version_milestone",
            "Adds a version or milestone to a project.",
            |call, args: In<_, Version>| add(call, args, "versions"),
        )
        .adds(),
        Tool::new(
            "update_version_milestone",
            "Changes a version or milestone.",
            |call, In { which, args }: In<WhichProject, EditedVersion>| async move {
                call.reply(
                    which.find(&call).await?.at("versions").at(args.id).patch(&Params::of(&args)).await?,
                )
            },
        )
        .changes(),
        Tool::new(
            "delete_version",
            "Deletes a version or milestone for good.",
            |call, In { which, args }: In<WhichProject, WhichVersion>| async move {
                call.reply(which.find(&call).await?.at("versions").at(args.id).delete().await?)
            },
        )
        .changes()
        .needs_full_access(),
    ]
}
