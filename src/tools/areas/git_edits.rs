//! Opening, updating and commenting on pull requests that Backlog itself hosts.

use super::comments::{EditedComment, NewComment};
use super::git::{WhichPull, reply};
use super::hints::{self, Hint};
use super::prelude::*;
use crate::backlog::{IssueId, IssueKey, RepoRoute, UserId};
use crate::tools::arguments::names::Kind;
use crate::tools::arguments::{Named, Repo, WhichRepo};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Links {
    #[serde(skip_serializing)]
    issue_id: Option<IssueId>,
    #[serde(skip_serializing)]
    issue_key: Option<IssueKey>,
    assignee_id: Option<UserId>,
    #[serde(skip_serializing)]
    assignee: Option<Line>,
    notified_user_id: Option<Vec<UserId>>,
    #[serde(skip_serializing)]
    notified_user: Option<Vec<Line>>,
}

impl Links {
    /// Adds what was given by name or key.
    async fn add_to(&self, call: &Call, repo: &Repo, mut params: Params) -> Result<Params, Failure> {
        Named::one("assigneeId", Kind::Person, &self.assignee)
            .add_to(call, &repo.project, &mut params)
            .await?;
        Named::notified(&self.notified_user).add_to(call, &repo.project, &mut params).await?;
        if self.issue_id.is_none() && self.issue_key.is_none() {
            return Ok(params);
        }
        Ok(params.with("issueId", WhichIssue::other(call, "issue", self.issue_id, &self.issue_key).await?))
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct NewPull {
    summary: Line,
    #[schemars(length(min = 0))]
    description: String,
    /// The branch to merge into.
    base: Line,
    branch: Line,
    #[serde(flatten)]
    links: Links,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EditedPull {
    summary: Option<Line>,
    description: Option<String>,
    #[serde(flatten)]
    links: Links,
    /// Always refused: Backlog's API cannot change the status.
    status_id: Option<Id>,
    #[serde(flatten, skip_serializing)]
    consent: Consent,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::adds("add_pull_request", "Opens a Backlog Git pull request.", add_pull_request),
        Tool::changes(
            "update_pull_request",
            "Changes the given fields of a Backlog Git pull request.",
            update_pull_request,
        ),
        Tool::adds("add_pull_request_comment", "Comments on a Backlog Git pull request.", add_comment)
            .needs_only_add_access(),
        Tool::changes(
            "update_pull_request_comment",
            "Replaces the text of one of your own comments on a Backlog Git pull request.",
            update_comment,
        ),
    ]
}

async fn add_pull_request(call: WriteCall, In { which, args }: In<WhichRepo, NewPull>) -> ToolResult {
    let repo = which.find(&call).await?;
    let params = args.links.add_to(&call, &repo, Params::of(&args)).await?;
    let notation = notation(&call, &repo, Some(&args.description)).await;
    let pull = repo.handle.at(RepoRoute::PullRequests).post(&call.permit, &params).await?;
    Ok(reply(&call, &repo, pull)?.noting(notation))
}

async fn update_pull_request(call: WriteCall, In { which, args }: In<WhichPull, EditedPull>) -> ToolResult {
    if args.status_id.is_some() {
        return Err(Failure::invalid(
            "statusId is not a documented Backlog parameter. A pull request is merged or closed on its web page",
        ));
    }
    let (repo, pull) = which.find(&call).await?;
    let params = changing(args.links.add_to(&call, &repo, Params::of(&args)).await?)?;
    args.consent.check_field(&call, "description", &params, pull.as_stored()).await?;
    let notation = notation(&call, &repo, args.description.as_deref()).await;
    Ok(reply(&call, &repo, pull.patch(&call.permit, &params).await?)?.noting(notation))
}

async fn add_comment(call: WriteCall, In { which, args }: In<WhichPull, NewComment>) -> ToolResult {
    let (repo, mut params) = (which.repo.find(&call).await?, Params::of(&args));
    Named::notified(&args.notified_user).add_to(&call, &repo.project, &mut params).await?;
    let notation = notation(&call, &repo, Some(&args.content)).await;
    let comment = repo.handle.at(RepoRoute::Comments(which.number)).post(&call.permit, &params).await?;
    Ok(call.reply(comment)?.noting(notation))
}

async fn update_comment(call: WriteCall, In { which, args }: In<WhichPull, EditedComment>) -> ToolResult {
    let repo = which.repo.find(&call).await?;
    let notation = notation(&call, &repo, Some(&args.content)).await;
    let (id, params) = (args.comment_id, Params::of(&args));
    // Whether or not Backlog includes the bound, the comment is one of the two rows below the next id.
    let around = Params::default().with("maxId", id.0.saturating_add(1)).with("count", 2);
    let comments = repo.handle.at(RepoRoute::Comments(which.number));
    args.consent.check_field(&call, "content", &params, comments.row_as_stored(id, &around)).await?;
    let comment = repo.handle.at(RepoRoute::Comment(which.number, id));
    Ok(call.reply(comment.patch(&call.permit, &params).await?)?.noting(notation))
}

async fn notation(call: &Call, repo: &Repo, text: Option<&str>) -> Option<Hint> {
    hints::notation_if(call, hints::has_markdown(text), Some(repo.project.id())).await
}
