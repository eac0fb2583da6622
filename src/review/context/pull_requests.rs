//! An issue's other pull requests, from the notices among its comments and from Backlog's own Git.
//!
//! Backlog lists an issue's pull requests only repository by repository. It leaves a comment on an issue that
//! it links one to, so an issue whose history shows no sign of that costs no request.

use std::cmp::Reverse;

use super::discussion::Discussion;
use super::fetch::{Fetcher, Memo, Priority};
use super::gap::{Gaps, Part};
use super::notices::{PullRequest, State, announced_in, repositories_named_in};
use crate::backlog::{
    AllowedIssue, ChangedField, Comment, IdOrKey, IssueId, Params, ProjectKey, ProjectRoute, RepoName,
    RepoRoute, Result, Session, text,
};
use crate::text::caseless;

const MAX_REPOSITORIES: usize = 3;

type Repository = (ProjectKey, RepoName);

pub(super) struct PullRequests {
    issue: AllowedIssue,
    /// The project's repositories, the most recently pushed first.
    listed: Memo<(), Vec<Repository>>,
    /// The repositories that may hold one of the issue's pull requests, the likeliest first.
    candidates: Vec<Repository>,
    linked: Memo<Repository, Vec<PullRequest>>,
}

impl PullRequests {
    pub fn new(issue: AllowedIssue) -> Self {
        Self { issue, listed: Memo::default(), candidates: Vec::new(), linked: Memo::default() }
    }

    pub fn advance(&mut self, fetcher: &mut Fetcher, discussion: &Discussion) {
        let history = discussion.notices.iter().chain(discussion.comments.values());
        self.candidates.clear();
        for repository in history.flat_map(|comment| repositories_named_in(comment.content())) {
            if repository.0 == self.issue.key().project && !self.candidates.contains(&repository) {
                self.candidates.push(repository);
            }
        }
        if self.candidates.is_empty() && suggests_backlog_git(discussion) {
            let read = |session| repositories(session, self.issue.key().project.clone());
            if let Some(Ok(listed)) = self.listed.want(fetcher, Priority::Optional, &(), read) {
                self.candidates = listed.clone();
            }
        }
        for repository in self.candidates.iter().take(MAX_REPOSITORIES) {
            let read = |session| linked_to(session, self.issue.id(), repository.clone());
            self.linked.want(fetcher, Priority::Optional, repository, read);
        }
    }

    /// The newest first, without the one under review, which has `own_title`.
    pub fn finish(self, discussion: &Discussion, own_title: &str, gaps: &mut Gaps) -> Vec<PullRequest> {
        let mut all: Vec<PullRequest> = Vec::new();
        for repository in &self.candidates {
            match self.linked.result(repository) {
                Some(Ok(linked)) => all.extend(linked.iter().cloned()),
                // Git may be off, or closed to the API key's user.
                Some(Err(error)) if error.is_absence() => {}
                _ => {
                    let (of, id, repo) = (self.issue.key().clone(), self.issue.id(), repository.1.clone());
                    gaps.missed(Part::PullRequests { of, id, repo }, self.linked.error(repository));
                }
            }
        }
        // The newest notice of a pull request has its state.
        let space = self.issue.handle().space_url();
        for announced in discussion.notices.iter().flat_map(|notice| announced_in(notice.content(), space)) {
            if all.iter().all(|known| known.url != announced.url) {
                all.push(announced);
            }
        }
        // A team may give every pull request of an issue the same title, so only one can be the one under review.
        let own_title = caseless(own_title.trim());
        let is_own =
            |pull: &PullRequest| pull.state == Some(State::Open) && caseless(pull.title.trim()) == own_title;
        if let Some(own) = all.iter().position(is_own).filter(|_| !own_title.is_empty()) {
            all.remove(own);
        }
        all
    }
}

/// The wording of Backlog's own notice depends on the space's language, so any talk of a pull request counts.
fn suggests_backlog_git(discussion: &Discussion) -> bool {
    let is_commit = |notice: &Comment| notice.changes().any(|change| change.field() == ChangedField::Commit);
    let speaks_of_one = |comment: &Comment| {
        ["プルリク", "ull request", "ull Request", "/pullRequests/"]
            .iter()
            .any(|word| comment.content().contains(word))
    };
    discussion.notices.iter().any(is_commit) || discussion.comments.values().any(speaks_of_one)
}

async fn repositories(session: Session, key: ProjectKey) -> Result<Vec<Repository>> {
    let project = session.project(&IdOrKey::Key(key.clone())).await?;
    let mut rows = project.at(ProjectRoute::Repositories).cached_or_fetch().await?;
    rows.sort_by_cached_key(|row| Reverse(text(row, "pushedAt").to_owned()));
    Ok(rows.iter().filter_map(|row| Some((key.clone(), text(row, "name").parse().ok()?))).collect())
}

async fn linked_to(
    session: Session,
    issue: IssueId,
    (project, repo): Repository,
) -> Result<Vec<PullRequest>> {
    let repository =
        session.project(&IdOrKey::Key(project.clone())).await?.repository(&IdOrKey::Key(repo.clone()));
    let params = Params::default().with("issueId[]", issue).with("count", 100);
    let mut rows = repository.at(RepoRoute::PullRequests).list(&params).await?;
    rows.sort_by_key(|row| Reverse(row["number"].as_u64()));
    let pull = |row: &serde_json::Value| {
        let state = match row["status"]["id"].as_u64() {
            Some(1) => Some(State::Open),
            Some(2) => Some(State::Closed),
            Some(3) => Some(State::Merged),
            _ => None,
        };
        let url = PullRequest::url_in_backlog(session.space_url(), &project, &repo, row["number"].as_u64()?);
        Some(PullRequest { title: text(row, "summary").to_owned(), url, state })
    };
    Ok(rows.iter().filter_map(pull).collect())
}
