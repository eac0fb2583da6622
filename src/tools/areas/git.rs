//! Repositories and pull requests that Backlog itself hosts.

use std::cmp::Reverse;

use futures_util::future::join_all;
use serde_json::json;

use super::prelude::*;
use crate::backlog::{
    IdOrKey, IssueId, Link, Listing, Project, ProjectRoute, RepoRoute, Resource, UserId, text,
};
use crate::review::urls;
use crate::tools::arguments::{IdOrText, Repo, WhichRepo, Words};

/// Each costs a request.
const MAX_REPOSITORIES: usize = 40;
/// The most that Backlog gives of one repository in one request.
const MAX_ROWS: usize = 100;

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
    async fn params(&self, call: &Call, project: &Project) -> Result<Params, Failure> {
        let (mut params, projects) = (Params::default(), std::slice::from_ref(project));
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

// A pull request to read, which may be given by its address.
#[derive(Deserialize, JsonSchema)]
struct PastedPull {
    url: Option<Words>,
    #[serde(flatten)]
    repo: WhichRepo,
    number: Option<Id>,
}

impl PastedPull {
    async fn find(&self, call: &Call) -> Result<(Repo, Id), Failure> {
        let Some(Words(url)) = &self.url else {
            let number = self
                .number
                .ok_or_else(|| Failure::invalid("give url, or number with its project and repository"))?;
            return Ok((self.repo.find(call).await?, number));
        };
        // It may come within a Markdown link or a sentence.
        let Some((_, url)) = urls(url).next() else {
            return Err(Failure::invalid("url must be the pull request's whole address, from https:// on"));
        };
        match Link::parse(url, call.backlog.space_url()) {
            Some(Link::PullRequest { number, .. }) if self.number.is_some_and(|given| given != number) => {
                Err(Failure::invalid("url and number disagree. Give one of them"))
            }
            Some(Link::PullRequest { project, repo, number, .. }) => {
                let project = call.backlog.project(&IdOrKey::Key(project)).await?;
                let handle = project.repository(&IdOrKey::Key(repo.clone()));
                let repo = Repo { handle, project, name: Some(repo) };
                self.repo.expect_same(call, &repo).await?;
                Ok((repo, number))
            }
            Some(_) => Err(Failure::invalid("url leads to no pull request")),
            None => Err(Failure::invalid(format!(
                "url is not in this space, {}. For a pull request on another site, give its title and branch to get_review_context",
                call.backlog.space_url()
            ))),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct PullListing {
    #[serde(flatten)]
    filters: Filters,
    #[serde(flatten)]
    paging: ByOffset,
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
            "Lists Backlog Git pull requests, of one repository or a whole project.",
            get_pull_requests,
        ),
        Tool::reads(
            "get_pull_requests_count",
            "Counts Backlog Git pull requests.",
            |call, In { which, args }: In<WhichRepo, Filters>| async move {
                let repo = which.find(&call).await?;
                let params = args.params(&call, &repo.project).await?;
                call.reply(repo.handle.at(RepoRoute::PullRequestCount).get(&params).await?)
            },
        ),
        Tool::reads(
            "get_pull_request",
            "One Backlog Git pull request, without its diff.",
            |call, which: PastedPull| async move {
                let (repo, number) = which.find(&call).await?;
                reply(&call, &repo, repo.handle.at(RepoRoute::PullRequest(number)).get(Params::NONE).await?)
            },
        ),
        Tool::reads(
            "get_pull_request_comments",
            "A Backlog Git pull request's comments, newest first.",
            |call, In { which, args }: In<PastedPull, ById>| async move {
                let (repo, number) = which.find(&call).await?;
                let comments = &repo.handle.at(RepoRoute::Comments(number));
                let page =
                    args.read(|paging| async move { comments.page(&Params::of(&paging)).await }).await?;
                Ok(args.reply(page, |comment| call.present.compact(Shape::Plain, comment)))
            },
        ),
    ]
}

async fn get_pull_requests(call: Call, In { which, args }: In<WhichRepo, PullListing>) -> ToolResult {
    if !which.is_given() {
        return pull_requests_of_project(&call, which.project.find(&call).await?, args).await;
    }
    let repo = which.find(&call).await?;
    let params = args.filters.params(&call, &repo.project).await?.and(&args.paging);
    let page = repo.handle.at(RepoRoute::PullRequests).page(&params).await?;
    Ok(args.paging.reply(page, |pull| with_url(&call, &repo, call.present.row(pull, "description"))))
}

/// Backlog lists them only by repository, so each one's newest are read and merged.
async fn pull_requests_of_project(call: &Call, project: Project, args: PullListing) -> ToolResult {
    let (offset, count) = (args.paging.offset.unwrap_or(0), args.paging.page_size());
    if offset + count > MAX_ROWS {
        return Err(Failure::invalid(format!(
            "a whole project's list ends at its newest {MAX_ROWS} pull requests. For older ones, add a filter or give repoName"
        )));
    }
    let params = args.filters.params(call, &project).await?.with("count", offset + count);
    let mut listed = project.at(ProjectRoute::Repositories).list(Params::NONE).await?;
    listed.sort_by_cached_key(|row| Reverse(text(row, "pushedAt").to_owned()));
    let repos = Vec::from_iter(listed.iter().filter_map(|row| {
        let handle = project.repository(&IdOrKey::Id(Id::of(&row["id"])?));
        Some((
            text(row, "name"),
            Repo { handle, project: project.clone(), name: text(row, "name").parse().ok() },
        ))
    }));
    let (searched, skipped) = repos.split_at(repos.len().min(MAX_REPOSITORIES));
    let lists = Vec::from_iter(searched.iter().map(|(_, repo)| repo.handle.at(RepoRoute::PullRequests)));
    let pages = join_all(lists.iter().map(|list| list.list(&params))).await;
    if let Some(Err(error)) = pages.first().filter(|_| pages.iter().all(Result::is_err)) {
        return Err(error.clone().into());
    }

    let (mut pulls, mut missed) = (Vec::new(), Vec::from_iter(skipped.iter().map(|(name, _)| *name)));
    let mut why = format!("Only the {MAX_REPOSITORIES} repositories last pushed to are searched");
    for ((name, repo), page) in searched.iter().zip(pages) {
        match page {
            Ok(rows) => pulls.extend(rows.into_iter().map(|pull| (pull, *name, repo))),
            Err(error) => {
                why = call.backlog.record_partial_failure(&error);
                missed.push(name);
            }
        }
    }
    pulls.sort_by_cached_key(|(pull, ..)| Reverse((text(pull, "created").to_owned(), pull["id"].as_u64())));
    let rows = Vec::from_iter(pulls.into_iter().skip(offset).take(count));
    let missed = (!missed.is_empty())
        .then(|| json!({"repositories": missed, "why": format!("{why}. Give each as repoName.")}));
    if let Some(missed) = missed.as_ref().filter(|_| rows.is_empty()) {
        return Err(Failure::stopped_short(format!("Not every repository was searched: {missed}")));
    }
    let reply =
        args.paging.reply(Listing { received: rows.len(), rows, last_id: None }, |(pull, name, repo)| {
            with_url(call, repo, call.present.adding(call.present.row(pull, "description"), "repoName", name))
        });
    Ok(telling(reply, missed.map(|missed| ("notSearched".to_owned(), missed))))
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
