//! A link to a pull request in Backlog Git stands for the issue that Backlog links that pull request to.

use std::collections::HashMap;

use super::MatchNote;
use crate::backlog::{
    Error, Id, IdOrKey, IssueId, IssueKey, Link, Params, ProjectKey, RepoName, RepoRoute, Result, Session,
    text,
};
use crate::review::links::urls;
use crate::text::markdown::Line;

const MAX_REQUESTS: usize = 12;
/// No more of a body's links are looked at.
const MAX_LINKS: usize = 20;

/// The body with the address of each such pull request replaced by its issue's, so that the words around it
/// are weighed as they are for a key: `参考: URL` names nothing.
pub(super) async fn with_linked_issues(
    session: &Session,
    body: &[Line],
    notes: &mut Vec<MatchNote>,
) -> Vec<Line> {
    let (session, mut issues) = (session.limited_to(MAX_REQUESTS), HashMap::new());
    let mut lines = Vec::new();
    for line in body {
        let (mut text, mut copied) = (String::new(), 0);
        for (at, written) in urls(&line.text) {
            // Prose may follow an address with no space.
            let url = written.split(|c: char| !c.is_ascii() || "(),".contains(c)).next().unwrap_or_default();
            let Some(Link::PullRequest { project, repo, number, .. }) = Link::parse(url, session.space_url())
            else {
                continue;
            };
            let which = format!("{project}/{repo}/{number}");
            if !issues.contains_key(&which) && issues.len() < MAX_LINKS {
                let issue = linked_issue(&session, project, repo, number).await.unwrap_or_else(|error| {
                    if !error.is_absence() {
                        notes.push(MatchNote::PullRequestNotRead {
                            number,
                            cause: session.record_partial_failure(&error),
                        });
                    }
                    None
                });
                issues.insert(which.clone(), issue);
            }
            if let Some(Some(key)) = issues.get(&which) {
                text.extend([
                    &line.text[copied..at],
                    session.space_url().join(["view", &key.to_string()]).as_str(),
                ]);
                copied = at + url.len();
            }
        }
        lines.push(Line { text: text + &line.text[copied..], ..line.clone() });
    }
    lines
}

async fn linked_issue(
    session: &Session,
    project: ProjectKey,
    repo: RepoName,
    number: Id,
) -> Result<Option<IssueKey>> {
    let repository = session.project(&IdOrKey::Key(project)).await?.repository(&IdOrKey::Key(repo));
    let pull = repository.at(RepoRoute::PullRequest(number)).get(Params::NONE).await?;
    match (text(&pull["issue"], "issueKey"), IssueId::of(&pull["issue"]["id"])) {
        ("", None) => Ok(None),
        // Backlog's reference shows the issue with only its id.
        ("", Some(id)) => Ok(Some(session.issue(&IdOrKey::Id(id)).await?.key().clone())),
        (key, _) => key.parse().map(Some).map_err(|_| Error::BadJson),
    }
}
