//! Repositories and pull requests that Backlog itself hosts.

use super::prelude::*;
use crate::backlog::{IssueId, ProjectRoute, RepoRoute, Resource, UserId};
use crate::tools::arguments::{IdOrText, Repo, WhichRepo};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Filters {
    /// 1 open, 2 closed, 3 merged.
    status_id: Option<Vec<Id>>,
    assignee_id: Option<Vec<IdOrText<UserId>>>,
    issue_id: Option<Vec<IdOrText<IssueId>>>,
    created_user_id: Option<Vec<IdOrText<UserId>>>,
}

impl Filters {
    async fn params(&self, call: &Call, repo: &Repo) -> Result<Params, Failure> {
        let (mut params, projects) = (Params::default(), std::slice::from_ref(&repo.project));
        for status in self.status_id.iter().flatten() {
            params.push("statusId[]", status);
        }
        for person in self.assignee_id.as_deref().unwrap_or_default() {
            params.push("assigneeId[]", person.user(call, projects, "assignee").await?);
        }
        for issue in self.issue_id.as_deref().unwrap_or_default() {
            params.push("issueId[]", issue.issue(call).await?);
        }
        for person in self.created_user_id.as_deref().unwrap_or_default() {
            params.push("createdUserId[]", person.user(call, projects, "createdUser").await?);
        }
        Ok(params)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct WhichPull {
    #[serde(flatten)]
    pub repo: WhichRepo,
    pub number: Id,
}

impl WhichPull {
    pub async fn find(&self, call: &Call) -> Result<(Repo, Resource), Failure> {
        let repo = self.repo.find(call).await?;
        let pull = repo.handle.at(RepoRoute::PullRequest(self.number));
        Ok((repo, pull))
    }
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
                let params = args.which.params(&call, &repo).await?.and(&args.args);
                let page = repo.handle.at(RepoRoute::PullRequests).page(&params).await?;
                Ok(args
                    .args
                    .reply(page, |pull| with_url(&call, &repo, call.present.row(pull, "description"))))
            },
        ),
        Tool::reads(
            "get_pull_requests_count",
            "Counts Backlog Git pull requests.",
            |call, In { which, args }: In<WhichRepo, Filters>| async move {
                let repo = which.find(&call).await?;
                let params = args.params(&call, &repo).await?;
                call.reply(repo.handle.at(RepoRoute::PullRequestCount).get(&params).await?)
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
                let comments = &which.repo.find(&call).await?.handle.at(RepoRoute::Comments(which.number));
                let page =
                    args.read(|paging| async move { comments.page(&Params::of(&paging)).await }).await?;
                Ok(args.reply(page, |comment| call.present.compact(Shape::Plain, comment)))
            },
        ),
    ]
}

pub fn reply(call: &Call, repo: &Repo, pull: Value) -> ToolResult {
    Ok(Reply::new(with_url(call, repo, call.present.compact(Shape::Plain, pull))))
}

fn with_url(call: &Call, repo: &Repo, pull: Value) -> Value {
    let number = pull["number"].to_string();
    let url = repo.name.as_ref().map(|name| {
        call.present.url(&["git", repo.project.key().as_str(), &name.to_string(), "pullRequests", &number])
    });
    call.present.adding(pull, "url", url)
}
