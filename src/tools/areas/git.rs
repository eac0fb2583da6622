//! Repositories and pull requests that Backlog itself hosts.

use super::comments::EditedComment;
use super::prelude::*;
use crate::backlog::{IssueId, IssueKey, ProjectRoute, RepoRoute, Resource, UserId};
use crate::tools::arguments::{Repo, WhichRepo};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Filters {
    /// 1 open, 2 closed, 3 merged.
    status_id: Option<Vec<Id>>,
    assignee_id: Option<Vec<UserId>>,
    issue_id: Option<Vec<IssueId>>,
    created_user_id: Option<Vec<UserId>>,
}

#[derive(Deserialize, JsonSchema)]
struct WhichPull {
    #[serde(flatten)]
    repo: WhichRepo,
    number: Id,
}

impl WhichPull {
    async fn find(&self, call: &Call) -> Result<(Repo, Resource), Failure> {
        let repo = self.repo.find(call).await?;
        let pull = repo.handle.at(RepoRoute::PullRequest(self.number));
        Ok((repo, pull))
    }

    async fn comments(&self, call: &Call) -> Result<Resource, Failure> {
        Ok(self.repo.find(call).await?.handle.at(RepoRoute::Comments(self.number)))
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Links {
    #[serde(skip_serializing)]
    issue_id: Option<IssueId>,
    #[serde(skip_serializing)]
    issue_key: Option<IssueKey>,
    assignee_id: Option<UserId>,
    notified_user_id: Option<Vec<UserId>>,
}

impl Links {
    async fn with_issue(&self, call: &Call, params: Params) -> Result<Params, Failure> {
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
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NewComment {
    content: String,
    notified_user_id: Option<Vec<UserId>>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_git_repositories",
            "A project's repositories on Backlog Git (not GitHub or GitLab).",
            |call, which: WhichProject| async move {
                call.reply(which.find(&call).await?.at(ProjectRoute::Repositories).list(Params::NONE).await?)
            },
        ),
        Tool::reads(
            "get_git_repository",
            "One Backlog Git repository.",
            |call, which: WhichRepo| async move {
                call.reply(which.find(&call).await?.handle.at(RepoRoute::Itself).get(Params::NONE).await?)
            },
        ),
        Tool::reads(
            "get_pull_requests",
            "Lists Backlog Git pull requests.",
            |call, In { which, args }: In<WhichRepo, In<Filters, ByOffset>>| async move {
                let repo = which.find(&call).await?;
                let page = repo
                    .handle
                    .at(RepoRoute::PullRequests)
                    .page(&Params::of(&args.which).and(&args.args))
                    .await?;
                Ok(args
                    .args
                    .reply(page, |pull| with_url(&call, &repo, call.present.row(pull, "description"))))
            },
        ),
        Tool::reads(
            "get_pull_requests_count",
            "Counts Backlog Git pull requests.",
            |call, In { which, args }: In<WhichRepo, Filters>| async move {
                call.reply(
                    which
                        .find(&call)
                        .await?
                        .handle
                        .at(RepoRoute::PullRequestCount)
                        .get(&Params::of(&args))
                        .await?,
                )
            },
        ),
        Tool::reads(
            "get_pull_request",
            "One Backlog Git pull request, without its diff.",
            |call, which: WhichPull| async move {
                let (repo, pull) = which.find(&call).await?;
                reply(&call, &repo, pull.get(Params::NONE).await?)
            },
        ),
        Tool::reads(
            "get_pull_request_comments",
            "A Backlog Git pull request's comments, newest first.",
            |call, In { which, args }: In<WhichPull, ById>| async move {
                Ok(args.reply(which.comments(&call).await?.page(&Params::of(&args)).await?, |comment| {
                    call.present.compact(Shape::Plain, comment)
                }))
            },
        ),
        Tool::adds(
            "add_pull_request",
            "Opens a Backlog Git pull request.",
            |call, In { which, args }: In<WhichRepo, NewPull>| async move {
                let repo = which.find(&call).await?;
                let params = args.links.with_issue(&call, Params::of(&args)).await?;
                reply(
                    &call,
                    &repo,
                    repo.handle.at(RepoRoute::PullRequests).post(&call.permit, &params).await?,
                )
            },
        ),
        Tool::changes(
            "update_pull_request",
            "Changes the given fields of a Backlog Git pull request.",
            update_pull_request,
        ),
        Tool::adds(
            "add_pull_request_comment",
            "Comments on a Backlog Git pull request.",
            |call, In { which, args }: In<WhichPull, NewComment>| async move {
                call.reply(which.comments(&call).await?.post(&call.permit, &Params::of(&args)).await?)
            },
        ),
        Tool::changes(
            "update_pull_request_comment",
            "Replaces the text of one of your own comments on a Backlog Git pull request.",
            |call, In { which, args }: In<WhichPull, EditedComment>| async move {
                let repo = which.repo.find(&call).await?;
                call.reply(
                    repo.handle
                        .at(RepoRoute::Comment(which.number, args.comment_id))
                        .patch(&call.permit, &Params::of(&args))
                        .await?,
                )
            },
        ),
    ]
}

async fn update_pull_request(call: WriteCall, In { which, args }: In<WhichPull, EditedPull>) -> ToolResult {
    if args.status_id.is_some() {
        return Err(Failure::invalid(
            "statusId is not a documented Backlog parameter. A pull request is merged or closed on its web page",
        ));
    }
    let params = changing(args.links.with_issue(&call, Params::of(&args)).await?)?;
    let (repo, pull) = which.find(&call).await?;
    reply(&call, &repo, pull.patch(&call.permit, &params).await?)
}

fn reply(call: &Call, repo: &Repo, pull: Value) -> ToolResult {
    Ok(Reply::new(with_url(call, repo, call.present.compact(Shape::Plain, pull))))
}

fn with_url(call: &Call, repo: &Repo, pull: Value) -> Value {
    let number = pull["number"].to_string();
    let url = repo.names.as_ref().map(|(project, name)| {
        call.present.url(&["git", project.as_str(), &name.to_string(), "pullRequests", &number])
    });
    call.present.adding(pull, "url", url)
}
