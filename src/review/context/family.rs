//! The issues that Backlog itself ties to an issue: its ancestors, siblings, children and related issues.

use super::Surroundings;
use super::gap::{Gaps, Part, Reason};
use super::thread::Thread;
use crate::backlog::{
    AllowedIssue, Error, ErrorCode, IdOrKey, Issue, IssueId, IssueKey, Params, Result, Session,
};

pub const MAX_CHILDREN: usize = 100;
const MAX_SIBLINGS: usize = 20;

pub(super) struct Ancestors {
    /// The parent, and then the grandparent. Backlog has no deeper tree.
    pub threads: Vec<Thread>,
    /// Theirs, and that of the issue itself.
    pub keys: Vec<IssueKey>,
    /// The issue whose parent could not be read, and why.
    pub failure: Option<(Issue, Error)>,
}

impl Ancestors {
    pub async fn read(session: &Session, issue: &Issue, max_tokens: usize) -> Self {
        let mut ancestors = Self { threads: Vec::new(), keys: vec![issue.key().clone()], failure: None };
        let Some(parent) = ancestors.note(issue, parent_of(session, issue).await) else { return ancestors };
        let with_comments = async |issue: AllowedIssue| {
            let mut thread = Thread::new(issue, max_tokens / 2);
            thread.read_comments(session, 1).await;
            thread
        };
        // The grandparent must not wait for the parent's comments, which may stall.
        let (thread, grandparent) = tokio::join!(biased; with_comments(parent.clone()), async {
            let grandparent = ancestors.note(&parent, parent_of(session, &parent).await)?;
            Some(with_comments(grandparent).await)
        });
        ancestors.threads = [thread].into_iter().chain(grandparent).collect();
        ancestors
    }

    fn note(&mut self, child: &Issue, parent: Result<Option<AllowedIssue>>) -> Option<AllowedIssue> {
        let parent = parent.map_err(|error| self.failure = Some((child.clone(), error))).ok()??;
        self.keys.push(parent.key().clone());
        Some(parent)
    }
}

async fn parent_of(session: &Session, issue: &Issue) -> Result<Option<AllowedIssue>> {
    match issue.parent_id() {
        Some(id) => session.issue(&IdOrKey::Id(id)).await.map(Some),
        None => Ok(None),
    }
}

/// The issues that a context shows as rows.
pub(super) struct Relatives {
    children: Result<Vec<Issue>>,
    related: Result<Vec<Issue>>,
    siblings: Result<Vec<Issue>>,
}

impl Relatives {
    pub async fn read(session: &Session, issue: &AllowedIssue) -> Self {
        let own_id = Some(issue.id()).filter(|_| issue.child_count() != Some(0));
        let (children, related, siblings) = tokio::join!(
            biased;
            children_of(session, issue, own_id, MAX_CHILDREN),
            related(session, issue),
            // One more shows that there are more, and one is the issue itself.
            children_of(session, issue, issue.parent_id(), MAX_SIBLINGS + 2),
        );
        Self { children, related, siblings }
    }

    /// Whether the issue is a child or a sibling, and so someone else's work.
    pub fn is_other_work(&self, key: &IssueKey) -> bool {
        self.children.iter().chain(&self.siblings).flatten().any(|issue| issue.key() == key)
    }

    pub fn finish(self, issue: &Issue, gaps: &mut Gaps) -> Surroundings {
        let (of, id) = (|| issue.key().clone(), issue.id());
        let mut or_gap = |rows: Result<Vec<Issue>>, part| {
            rows.map_err(|error| gaps.failed(part, &error)).unwrap_or_default()
        };
        let children = or_gap(self.children, Part::Children { of: of(), id, offset: 0 });
        let related = or_gap(self.related, Part::Related { of: of() });
        let mut siblings =
            or_gap(self.siblings, Part::Siblings { of: of(), parent: issue.parent_id().unwrap_or(id) });
        if children.len() == MAX_CHILDREN && issue.child_count() != Some(MAX_CHILDREN as u64) {
            gaps.add(Part::Children { of: of(), id, offset: MAX_CHILDREN }, Reason::OverLimit);
        }
        // Backlog may list grandchildren too.
        siblings.retain(|sibling| sibling.id() != id && sibling.parent_id() == issue.parent_id());
        let has_more_siblings = siblings.len() > MAX_SIBLINGS;
        siblings.truncate(MAX_SIBLINGS);
        Surroundings { siblings, has_more_siblings, children, related, ..Surroundings::default() }
    }
}

/// The first children of `parent`, oldest first. A family lies in one project, that of `relative`.
async fn children_of(
    session: &Session,
    relative: &AllowedIssue,
    parent: Option<IssueId>,
    count: usize,
) -> Result<Vec<Issue>> {
    let Some(parent) = parent else { return Ok(Vec::new()) };
    let params = Params::default()
        .with("parentIssueId[]", parent)
        .with("sort", "created")
        .with("order", "asc")
        .with("count", count);
    Ok(session.search(std::slice::from_ref(relative.project())).await?.page(&params).await?.rows)
}

async fn related(session: &Session, issue: &AllowedIssue) -> Result<Vec<Issue>> {
    match issue.handle().through(session).related_issues().await {
        // An older Enterprise has no related issues, and so no such route.
        Err(error) if error.code() == Some(ErrorCode::NoResource) => Ok(Vec::new()),
        related => related,
    }
}
