//! An issue with everything around it that bears on what was asked for.

mod discussion;
mod linked;

use crate::backlog::{AllowedIssue, Class, Comment, ErrorCode, IdOrKey, Issue, Params, Result, Session};
use crate::logging::Outcome;
use discussion::Discussion;
use linked::Linked;
pub use linked::LinkedPage;

/// Requests for an issue's context, after the issue itself is read.
const MAX_REQUESTS: usize = 10;
const MAX_CHILDREN: usize = 100;

pub struct IssueContext {
    pub issue: Issue,
    pub comments: Vec<Comment>,
    pub parent: Option<Issue>,
    pub children: Vec<Issue>,
    pub related: Vec<Issue>,
    pub linked: Vec<LinkedPage>,
    pub notes: Vec<String>,
}

/// `max_tokens` bounds how much discussion is worth fetching. A part that fails is named in a note.
pub async fn issue_in_context(session: &Session, issue: AllowedIssue, max_tokens: usize) -> IssueContext {
    if session.returns_raw_json() {
        let (comments, children, related, linked, notes) = Default::default();
        return IssueContext {
            issue: issue.into_issue(),
            comments,
            parent: None,
            children,
            related,
            linked,
            notes,
        };
    }
    let session = &session.limited_to(MAX_REQUESTS);
    let issue = issue.through(session);
    let frugal = session.is_scarce(Class::Read);
    let mut discussion = Discussion::new(&issue, max_tokens);
    let mut linked = Linked::new(session, &issue);

    let fields = issue.custom_fields().map(|field| field.text());
    linked.collect([issue.description()].into_iter().chain(fields));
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
        session.record_shortfall(Outcome::RateLimited);
        notes.push("Few Backlog requests remain this minute, so the parent, children, related issues and linked documents were not read. Ask again in a minute.".into());
    }
    let mut part = |name: &str, read: Result<Vec<Issue>>| {
        read.inspect_err(|error| {
            notes.push(format!(
                "The {name} of {} could not be read: {}.",
                issue.key(),
                session.record_partial_failure(error)
            ))
        })
        .unwrap_or_default()
    };
    let (parent, children, related) =
        (part("parent", parent), part("children", children), part("related issues", related));
    if children.len() == MAX_CHILDREN {
        notes.push(format!(
            "More children may exist: get_issues with parentIssueId={} and offset={MAX_CHILDREN}.",
            issue.id()
        ));
    }
    let (comments, linked) = (discussion.finish(session, &mut notes), linked.finish(&mut notes));
    let parent = parent.into_iter().next();
    IssueContext { issue: issue.into_issue(), comments, parent, children, related, linked, notes }
}

async fn unless(skip: bool, part: impl Future<Output = Result<Vec<Issue>>>) -> Result<Vec<Issue>> {
    if skip { Ok(Vec::new()) } else { part.await }
}

async fn parent(session: &Session, issue: &AllowedIssue) -> Result<Vec<Issue>> {
    match issue.parent_id() {
        Some(id) => Ok(vec![session.issue(&IdOrKey::Id(id)).await?.into_issue()]),
        None => Ok(Vec::new()),
    }
}

async fn children(session: &Session, issue: &AllowedIssue) -> Result<Vec<Issue>> {
    if issue.child_count() == Some(0) {
        return Ok(Vec::new());
    }
    let params = Params::default()
        .with("parentIssueId[]", issue.id())
        .with("sort", "created")
        .with("order", "asc")
        .with("count", MAX_CHILDREN);
    Ok(session.search(std::slice::from_ref(issue.project())).await?.page(&params).await?.rows)
}

async fn related(issue: &AllowedIssue) -> Result<Vec<Issue>> {
    match issue.handle().related_issues().await {
        // An older Enterprise has no related issues, and so no such route.
        Err(error) if error.code() == Some(ErrorCode::NoResource) => Ok(Vec::new()),
        related => related,
    }
}
