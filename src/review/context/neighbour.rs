//! An issue beside the one that was asked for: a child, a related issue, one that it cites or one that cites it.
//!
//! A neighbour comes with its description and its last comments. Its own links and files are not followed.

use super::discussion::PAGE;
use super::edits::edits_in;
use super::fetch::{Fetcher, Memo, Priority};
use super::gap::{Gaps, Part, Reason};
use super::notices::is_notice;
use crate::backlog::{Comment, Id, Issue, IssueKey, Listing, Params, Result};
use crate::config::SpaceUrl;
use crate::review::citations::{Citation, Citations};

const LAST_COMMENTS: usize = 5;

pub struct Neighbour {
    pub issue: Issue,
    /// Oldest first. `None` where there was no place for more than its row.
    pub comments: Option<Vec<Comment>>,
}

impl Neighbour {
    pub(super) fn row(issue: Issue) -> Self {
        Self { issue, comments: None }
    }
}

/// Which of a neighbour's comments are shown.
#[derive(Clone, Copy)]
pub(super) enum Shown<'a> {
    /// The last few, and these.
    LastAnd(&'a [Id]),
    /// Those that links name. There is at least one.
    Only(&'a [Id]),
}

impl Shown<'_> {
    pub const LAST: Self = Self::LastAnd(&[]);

    /// Linked comments are read from the oldest on, since only a later comment can override one.
    fn oldest(self) -> Option<Id> {
        match self {
            Self::LastAnd(_) => None,
            Self::Only(ids) => ids.iter().copied().min(),
        }
    }
}

/// The comments of all neighbours, so that an issue that is one in two ways is read once.
pub(super) struct NeighbourComments {
    space: SpaceUrl,
    pages: Memo<(IssueKey, Option<Id>), Listing<Comment>>,
}

impl NeighbourComments {
    pub fn new(space: &SpaceUrl) -> Self {
        Self { space: space.clone(), pages: Memo::default() }
    }

    pub fn want(
        &mut self,
        fetcher: &mut Fetcher,
        priority: Priority,
        issue: &Issue,
        shown: Shown<'_>,
    ) -> Option<&Result<Listing<Comment>>> {
        self.pages.want(fetcher, priority, &(issue.key().clone(), shown.oldest()), |session| {
            let params = match shown.oldest() {
                Some(oldest) => Params::default().with("order", "asc").with("minId", oldest.0.get() - 1),
                None => Params::default().with("order", "desc"),
            };
            let issue = session.allow(issue.clone());
            async move { issue?.handle().comments(&params.with("count", PAGE)).await }
        })
    }

    /// The issue with its comments. If it has more that may matter, `rest` becomes a gap.
    ///
    /// `in_context` are the issues that the answer holds anyway.
    pub fn finish(
        &self,
        issue: &Issue,
        shown: Shown<'_>,
        in_context: &[IssueKey],
        rest: Part,
        gaps: &mut Gaps,
    ) -> Neighbour {
        let key = (issue.key().clone(), shown.oldest());
        let Some(page) = self.pages.value(&key) else {
            gaps.missed(rest, self.pages.error(&key));
            return Neighbour { issue: issue.clone(), comments: Some(Vec::new()) };
        };
        let (comments, leaves_some_out) = choose(&page.rows, shown);
        if leaves_some_out || page.received == PAGE || self.has_more_elsewhere(issue, &comments, in_context) {
            gaps.add(rest, Reason::NotFollowed);
        }
        Neighbour { issue: issue.clone(), comments: Some(comments) }
    }

    /// Whether the issue keeps a part of its requirement in files, behind links or in its parent.
    fn has_more_elsewhere(&self, issue: &Issue, comments: &[Comment], in_context: &[IssueKey]) -> bool {
        let mut citations = Citations::default();
        let fields = issue.custom_fields().map(|field| field.text());
        for text in
            [issue.description()].into_iter().chain(fields).chain(comments.iter().map(Comment::content))
        {
            citations.add(text, &self.space, Some(&issue.key().project));
        }
        let leads_elsewhere = |citation: &Citation| match citation.issue() {
            Some((key, _)) => citation.is_pointed_to() && !in_context.contains(key),
            None => true,
        };
        citations.found.iter().any(leads_elsewhere)
            || issue.external_links().next().is_some()
            || !issue.attachments().is_empty()
            || !issue.shared_files().is_empty()
    }
}

/// The comments to show, oldest first, and whether the history holds more that may matter.
fn choose(history: &[Comment], shown: Shown<'_>) -> (Vec<Comment>, bool) {
    let (named, last) = match shown {
        Shown::LastAnd(named) => (named, LAST_COMMENTS),
        Shown::Only(named) => (named, 0),
    };
    let is_named = |comment: &Comment| named.contains(&comment.id());
    let mut written: Vec<_> = history
        .iter()
        .filter(|comment| comment.has_content() && (is_named(comment) || !is_notice(comment)))
        .collect();
    written.sort_by_key(|comment| comment.id());
    // Its description is current, but only `edits` would show that it is newer than a comment.
    let is_overridden = written.first().is_some_and(|first| {
        history.iter().any(|entry| first.id() < entry.id() && !edits_in(entry).is_empty())
    });
    let is_shown = |(place, comment): &(usize, &&Comment)| place + last >= written.len() || is_named(comment);
    let chosen: Vec<_> =
        written.iter().enumerate().filter(is_shown).map(|(_, comment)| Comment::clone(comment)).collect();
    let leaves_some_out = chosen.len() < written.len().max(named.len()) || is_overridden;
    (chosen, leaves_some_out)
}
