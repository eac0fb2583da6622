//! Projects.

use super::labels;
use super::prelude::*;
use crate::backlog::{Error, ProjectKey, ProjectRoute, UnfencedRoute};

#[derive(Deserialize, Serialize, JsonSchema)]
struct Listing {
    archived: Option<bool>,
    /// For administrators: unjoined ones too.
    all: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Notation {
    Backlog,
    Markdown,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Settings {
    chart_enabled: Option<bool>,
    subtasking_enabled: Option<bool>,
    project_leader_can_edit_project_leader: Option<bool>,
    text_formatting_rule: Option<Notation>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct NewProject {
    name: Line,
    key: ProjectKey,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct EditedProject {
    name: Option<Line>,
    /// A new key. It changes every issue's key.
    key: Option<ProjectKey>,
    #[serde(flatten)]
    settings: Settings,
    archived: Option<bool>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_project_list",
            "The available projects and their keys.",
            |call, args: Listing| async move {
                let projects = call.backlog.project_rows(&Params::of(&args)).await?;
                if projects.is_empty() && !call.backlog.fence().is_open() && Params::of(&args).is_empty() {
                    return Ok(Reply::new(projects).noting([Error::NoProjects.to_string()]));
                }
                call.reply_as(Shape::ProjectRow, projects)
            },
        ),
        Tool::reads("get_project", "A project's settings.", |call, which: WhichProject| async move {
            call.reply_as(
                Shape::Project,
                which.find(&call).await?.at(ProjectRoute::Itself).get(Params::NONE).await?,
            )
        }),
        Tool::reads("get_project_users", "A project's members.", |call, which: WhichProject| async move {
            call.reply_as(
                Shape::Member,
                which.find(&call).await?.at(ProjectRoute::Users).list(Params::NONE).await?,
            )
        }),
        Tool::reads("get_statuses", "A project's statuses, custom ones included.", |call, which| {
            labels::list(call, which, ProjectRoute::Statuses)
        }),
        Tool::adds("add_project", "Adds a project.", |call, args: NewProject| async move {
            call.reply_as(
                Shape::Project,
                call.backlog
                    .unfenced(UnfencedRoute::Projects)?
                    .post(&call.permit, &Params::of(&args))
                    .await?,
            )
        })
        .needs_full_access()
        .unfenced(),
        Tool::changes(
            "update_project",
            "Changes a project's name or settings, or archives it.",
            update_project,
        )
        .needs_full_access(),
        Tool::changes(
            "delete_project",
            "Deletes a project and everything in it for good.",
            |call, which: WhichProject| async move {
                call.reply_as(
                    Shape::Project,
                    which.find(&call).await?.at(ProjectRoute::Itself).delete(&call.permit).await?,
                )
            },
        )
        .needs_full_access(),
    ]
}

async fn update_project(call: WriteCall, In { which, args }: In<WhichProject, EditedProject>) -> ToolResult {
    let params = changing(Params::of(&args))?;
    let project = which.find(&call).await?;
    // The fence is a list of keys, so a new key would move the project out of it, or into another's.
    if args.key.is_some_and(|key| key != *project.key()) && !call.backlog.fence().is_open() {
        return Err(Failure::Advised(Error::Fenced, "Leave key out; the other fields can be changed."));
    }
    call.reply_as(Shape::Project, project.at(ProjectRoute::Itself).patch(&call.permit, &params).await?)
}
