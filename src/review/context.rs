//! An issue with everything around it that bears on what was asked for.

mod discussion;
mod linked;

use serde_json::Value;

use super::Noted;
use crate::backlog::{Class, Error, IdOrKey, Issue, IssueId, Params, Result, Session, rows, text};
use crate::present::Presenter;
use discussion::Discussion;
use linked::Linked;

/// With the two that reading the issue can take, this makes twelve.
const MAX_REQUESTS: usize = 10;
const MAX_CHILDREN: usize = 100;

/// `max_tokens` bounds how much discussion is worth fetching. A part that fails is named in a note.
pub async fn issue_in_context(
    session: &Session,
    show: &Presenter,
    issue: Issue,
    max_tokens: usize,
) -> Noted<Value> {
    if !show.is_compact() {
        return Noted { found: issue.data, notes: Vec::new() };
    }
    let session = &session.limited_to(MAX_REQUESTS);
    let issue = issue.through(session);
    let frugal = session.is_scarce(Class::Read);
    let mut discussion = Discussion::new(&issue, max_tokens);
    let mut linked = Linked::new(session, &issue);

    let fields = rows(&issue.data["customFields"]).iter().map(|field| text(field, "value"));
    linked.collect([text(&issue.data, "description")].into_iter().chain(fields));
    let (_, parent, children, related, _) = tokio::join!(
        discussion.read(if frugal { 1 } else { 2 }),
        unless(frugal, parent(session, &issue)),
        unless(frugal, children(session, &issue)),
        unless(frugal, related(&issue)),
        linked.read(frugal),
    );
    linked.collect(discussion.texts());
    while !frugal && discussion.wants_more() && session.requests_left() > linked.requests_needed() {
        discussion.read(1).await;
        linked.collect(discussion.texts());
    }
    linked.read(frugal).await;

    let mut notes = Vec::new();
    if frugal {
        session.survive(&Error::RateLimited { seconds: 60 });
        notes.push("Few Backlog requests remain this minute, so the parent, children, related issues and linked documents were not read. Ask again in a minute.".into());
    }
    let mut part = |name: &str, read: Result<Vec<Value>>| {
        read.inspect_err(|error| {
            notes.push(format!("The {name} of {} could not be read: {}.", issue.key, session.survive(error)))
        })
        .unwrap_or_default()
    };
    let (parent, children, related) =
        (part("parent", parent), part("children", children), part("related issues", related));
    if children.len() == MAX_CHILDREN {
        notes.push(format!(
            "More children may exist: get_issues with parentIssueId={} and offset={MAX_CHILDREN}.",
            issue.id
        ));
    }
    let as_rows = |issues: Vec<Value>| issues.into_iter().map(|issue| show.issue_row(issue, None)).collect();
    let parts: [(_, Value); 5] = [
        ("comments", discussion.finish(session, show, &mut notes)),
        ("parent", parent.into_iter().next().map(|parent| show.issue_row_with_description(parent)).into()),
        ("children", as_rows(children)),
        ("relatedIssues", as_rows(related)),
        ("linkedDocuments", linked.finish(show, &mut notes)),
    ];
    let found =
        parts.into_iter().fold(show.thing(issue.data), |issue, (name, part)| show.adding(issue, name, part));
    Noted { found, notes }
}

async fn unless(skip: bool, part: impl Future<Output = Result<Vec<Value>>>) -> Result<Vec<Value>> {
    if skip { Ok(Vec::new()) } else { part.await }
}

async fn parent(session: &Session, issue: &Issue) -> Result<Vec<Value>> {
    match IssueId::of(&issue.data["parentIssueId"]) {
        Some(id) => Ok(vec![session.issue(&IdOrKey::Id(id)).await?.data]),
        None => Ok(Vec::new()),
    }
}

async fn children(session: &Session, issue: &Issue) -> Result<Vec<Value>> {
    if issue.data["childIssueSummary"]["total"] == 0 {
        return Ok(Vec::new());
    }
    let params = Params::default()
        .with("parentIssueId[]", issue.id)
        .with("sort", "created")
        .with("order", "asc")
        .with("count", MAX_CHILDREN);
    Ok(session.search(std::slice::from_ref(&issue.project)).await?.page(&params).await?.rows)
}

async fn related(issue: &Issue) -> Result<Vec<Value>> {
    match issue.resource.at("relatedIssues").list(Params::NONE).await {
        // An older Enterprise has no related issues, and so no such route.
        Err(error) if error.code() == Some(Error::NO_RESOURCE) => Ok(Vec::new()),
        related => related,
    }
}
