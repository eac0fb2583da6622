//! The issues that Backlog itself ties to an issue, apart from its ancestors: siblings, children and related issues.

use std::cmp::Reverse;

use super::fetch::{Fetcher, Memo, Priority};
use super::gap::{Gaps, Part, Reason};
use super::neighbour::{Neighbour, NeighbourComments, Shown};
use crate::backlog::{AllowedIssue, ErrorCode, Issue, IssueId, IssueKey, Params, Project, Result, Session};
use crate::review::citations::Citations;

pub const MAX_CHILDREN: usize = 100;
const MAX_SIBLINGS: usize = 20;
/// How many come with their description and last comments. The others are rows.
const CHILDREN_IN_DETAIL: usize = 8;
const RELATED_IN_DETAIL: usize = 3;

#[derive(Default)]
pub struct Relatives {
    pub siblings: Vec<Issue>,
    pub has_more_siblings: bool,
    pub children: Vec<Neighbour>,
    pub related: Vec<Neighbour>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    Children,
    Related,
    Siblings,
}

pub(super) struct Family {
    issue: AllowedIssue,
    lists: Memo<Tie, Vec<Issue>>,
    /// The children and related issues that come with their description and last comments.
    in_detail: Vec<IssueKey>,
}

impl Family {
    pub fn new(issue: AllowedIssue) -> Self {
        Self { issue, lists: Memo::default(), in_detail: Vec::new() }
    }

    pub fn list(&mut self, fetcher: &mut Fetcher) {
        let issue = &self.issue;
        let children_of =
            |parent, count| move |session| children(session, issue.project().clone(), parent, count);
        if issue.child_count() != Some(0) {
            self.lists.want(fetcher, Priority::Normal, &Tie::Children, children_of(issue.id(), MAX_CHILDREN));
        }
        self.lists.want(fetcher, Priority::Normal, &Tie::Related, |session| {
            let handle = issue.handle().through(&session);
            async move {
                match handle.related_issues().await {
                    // An older Enterprise has no related issues, and so no such route.
                    Err(error) if error.code() == Some(ErrorCode::NoResource) => Ok(Vec::new()),
                    related => related,
                }
            }
        });
        if let Some(parent) = issue.parent_id() {
            // One more shows that there are more, and one is the issue itself.
            self.lists.want(fetcher, Priority::Normal, &Tie::Siblings, children_of(parent, MAX_SIBLINGS + 2));
        }
    }

    /// Whether that list is still on its way.
    pub fn awaits(&self, tie: Tie) -> bool {
        self.lists.has_started(&tie) && self.lists.result(&tie).is_none()
    }

    pub fn has(&self, tie: Tie, key: &IssueKey) -> bool {
        self.rows(tie).iter().any(|issue| issue.key() == key)
    }

    pub fn in_detail(&self) -> &[IssueKey] {
        &self.in_detail
    }

    fn rows(&self, tie: Tie) -> &[Issue] {
        self.lists.value(&tie).map_or(&[], Vec::as_slice)
    }

    /// Chooses the relatives that come in detail, apart from those in `shown_elsewhere`, and asks for their comments.
    ///
    /// Those that the issue's text cites come first. Then come the children that were not given up, in their
    /// order, and the related issues that changed last.
    pub fn read_details(
        &mut self,
        fetcher: &mut Fetcher,
        comments: &mut NeighbourComments,
        cited: &Citations,
        shown_elsewhere: &[IssueKey],
    ) {
        let (mut children, mut related) =
            (Vec::from_iter(self.rows(Tie::Children)), Vec::from_iter(self.rows(Tie::Related)));
        children.sort_by_cached_key(|child| {
            (!cited.points_to(child.key()), !cited.names(child.key()), child.was_given_up())
        });
        related.sort_by_cached_key(|issue| (!cited.names(issue.key()), Reverse(issue.updated())));
        let mut in_detail = Vec::new();
        for (mut issues, places) in [(children, CHILDREN_IN_DETAIL), (related, RELATED_IN_DETAIL)] {
            issues.retain(|issue| !shown_elsewhere.contains(issue.key()) && !in_detail.contains(issue.key()));
            for issue in issues.into_iter().take(places) {
                comments.want(fetcher, Priority::Optional, issue, Shown::LAST);
                in_detail.push(issue.key().clone());
            }
        }
        self.in_detail = in_detail;
    }

    /// `in_context` are all the issues that the answer holds as more than a row.
    pub fn finish(self, comments: &NeighbourComments, in_context: &[IssueKey], gaps: &mut Gaps) -> Relatives {
        let (of, id, parent) = (|| self.issue.key().clone(), self.issue.id(), self.issue.parent_id());
        for (tie, part) in [
            (Tie::Children, Part::Children { of: of(), id, offset: 0 }),
            (Tie::Related, Part::Related { of: of() }),
            (Tie::Siblings, Part::Siblings { of: of(), parent: parent.unwrap_or(id) }),
        ] {
            if let Some(error) = self.lists.error(&tie) {
                gaps.failed(part, error);
            }
        }
        if self.rows(Tie::Children).len() == MAX_CHILDREN
            && self.issue.child_count() != Some(MAX_CHILDREN as u64)
        {
            gaps.add(Part::Children { of: of(), id, offset: MAX_CHILDREN }, Reason::OverLimit);
        }
        let mut to_detail = self.in_detail.clone();
        let [children, related] = [Tie::Children, Tie::Related].map(|tie| {
            let keys = self.rows(tie).iter().map(|issue| issue.key().clone());
            gaps.add_rows(keys.filter(|key| !in_context.contains(key)).collect());
            let neighbour = |issue: &Issue| match to_detail.iter().position(|key| key == issue.key()) {
                Some(at) => comments.finish(
                    issue,
                    Shown::LAST,
                    in_context,
                    Part::RestOfNeighbour(to_detail.remove(at)),
                    gaps,
                ),
                None => Neighbour::row(issue.clone()),
            };
            self.rows(tie).iter().map(neighbour).collect()
        });
        // Backlog may list grandchildren too.
        let siblings =
            self.rows(Tie::Siblings).iter().filter(|issue| issue.id() != id && issue.parent_id() == parent);
        let has_more_siblings = siblings.clone().count() > MAX_SIBLINGS;
        Relatives {
            siblings: siblings.take(MAX_SIBLINGS).cloned().collect(),
            has_more_siblings,
            children,
            related,
        }
    }
}

/// The first children of `parent`, oldest first. A family lies in one project.
async fn children(session: Session, project: Project, parent: IssueId, count: usize) -> Result<Vec<Issue>> {
    let params = Params::default()
        .with("parentIssueId[]", parent)
        .with("sort", "created")
        .with("order", "asc")
        .with("count", count);
    Ok(session.search(&[project]).await?.page(&params).await?.rows)
}
