//! The issues that cite this one, such as a question about it or a later change of its specification.
//!
//! Backlog keeps no list of them, so its key is searched for. A search for `WEB-6` also finds `WEB-60`, and
//! does not say where it matched, so every hit is checked here: by its own texts, or else by its comments.

use super::discussion::PAGE;
use super::fetch::{Fetcher, Memo, Priority};
use super::gap::{Gaps, Part, Reason};
use super::neighbour::{Neighbour, NeighbourComments, Shown};
use super::notices::is_notice;
use crate::backlog::{AllowedIssue, Class, Comment, Error, Id, Issue, IssueKey, Params, Result, Session};
use crate::config::{Fence, SpaceUrl};
use crate::review::citations::Citations;
use crate::text::caseless;

const MAX_CITING: usize = 3;
/// Hits whose comments are read only to learn whether they cite the issue.
const MAX_CHECKED: usize = 3;
const MAX_HITS: usize = 100;
/// An issue that cites more than this many is a list, such as that of a release, and says little about each.
const MOST_IN_PROSE: usize = 10;

struct Hits {
    /// Those whose summary, description or fields cite the issue, the likeliest to be about it first.
    certain: Vec<Issue>,
    /// Those that may cite it in a comment, the most recently changed first. Last come those whose own
    /// texts explain the match, as a longer key does.
    unchecked: Vec<Issue>,
    may_be_more: bool,
}

pub(super) struct Citing {
    issue: AllowedIssue,
    hits: Memo<(), Hits>,
    /// Each with those of its comments that cite the issue.
    chosen: Vec<(Issue, Vec<Id>)>,
    /// Whether a hit that may cite the issue found no place.
    is_cut: bool,
}

impl Citing {
    pub fn new(issue: AllowedIssue) -> Self {
        Self { issue, hits: Memo::default(), chosen: Vec::new(), is_cut: false }
    }

    pub fn search(&mut self, fetcher: &mut Fetcher) {
        self.hits.want(fetcher, Priority::Optional, &(), |session| search(session, self.issue.clone()));
    }

    pub fn chosen(&self) -> impl Iterator<Item = &IssueKey> {
        self.chosen.iter().map(|(issue, _)| issue.key())
    }

    /// Chooses among the hits that are not `shown_elsewhere`, and asks for their comments.
    pub fn read_details(
        &mut self,
        fetcher: &mut Fetcher,
        comments: &mut NeighbourComments,
        shown_elsewhere: &[IssueKey],
    ) {
        let Some(hits) = self.hits.value(&()) else { return };
        let is_new = |issue: &&Issue| !shown_elsewhere.contains(issue.key());
        let (space, key) = (self.issue.handle().space_url(), self.issue.key());
        let mut certain = hits.certain.iter().filter(is_new);
        self.chosen = certain.by_ref().take(MAX_CITING).map(|issue| (issue.clone(), Vec::new())).collect();
        for (issue, _) in &self.chosen {
            comments.want(fetcher, Priority::Optional, issue, Shown::LAST);
        }

        let mut unchecked = hits.unchecked.iter().filter(is_new);
        let mut has_unknown = false;
        for issue in unchecked.by_ref().take(MAX_CHECKED.min(MAX_CITING - self.chosen.len())) {
            let Some(Ok(page)) = comments.want(fetcher, Priority::Optional, issue, Shown::LAST) else {
                has_unknown = true;
                continue;
            };
            let cites = |comment: &&Comment| {
                cited_in([comment.content()], issue, space).names(key) && !is_notice(comment)
            };
            let citing = Vec::from_iter(page.rows.iter().filter(cites).map(Comment::id));
            // The key may stand in a comment that is older than the page.
            has_unknown |= citing.is_empty() && page.received == PAGE;
            if !citing.is_empty() {
                self.chosen.push((issue.clone(), citing));
            }
        }
        let has_unchecked = hits.may_be_more || unchecked.next().is_some();
        self.is_cut = certain.next().is_some() || has_unknown || has_unchecked;
    }

    pub fn finish(
        self,
        comments: &NeighbourComments,
        in_context: &[IssueKey],
        gaps: &mut Gaps,
    ) -> Vec<Neighbour> {
        let part = Part::Citing(self.issue.key().clone());
        match self.hits.error(&()) {
            Some(Error::AllowanceSpent) => gaps.yielded(part, Class::Search),
            Some(error) => gaps.failed(part, error),
            None if self.is_cut => gaps.add(part, Reason::OverLimit),
            None => {}
        }
        let neighbour = |(issue, citing): &(Issue, Vec<Id>)| {
            comments.finish(
                issue,
                Shown::LastAnd(citing),
                in_context,
                Part::RestOfNeighbour(issue.key().clone()),
                gaps,
            )
        };
        self.chosen.iter().map(neighbour).collect()
    }
}

fn cited_in<'a>(texts: impl IntoIterator<Item = &'a str>, issue: &Issue, space: &SpaceUrl) -> Citations {
    let mut citations = Citations::default();
    texts.into_iter().for_each(|text| citations.add(text, space, Some(&issue.key().project)));
    citations
}

/// One search of all allowed projects, since questions are often kept in a project of their own.
async fn search(session: Session, issue: AllowedIssue) -> Result<Hits> {
    if session.is_scarce(Class::Search) {
        return Err(Error::AllowanceSpent);
    }
    let is_only_project = matches!(session.fence(), Fence::Only(keys) if keys.len() == 1);
    let projects = Vec::from_iter(is_only_project.then(|| issue.project().clone()));
    let (key, space) = (issue.key(), session.space_url());
    let params = Params::default().with("keyword", key).with("sort", "updated").with("count", MAX_HITS);
    let page = session.search(&projects).await?.page(&params).await?;

    let (mut certain, mut unchecked, written) = (Vec::new(), Vec::new(), caseless(&key.to_string()));
    let mut explained = Vec::new();
    for hit in page.rows.into_iter().filter(|hit| hit.key() != key) {
        let fields = hit.custom_fields().map(|field| field.text());
        let texts = Vec::from_iter([hit.summary(), hit.description()].into_iter().chain(fields));
        let cited = cited_in(texts.iter().copied(), &hit, space);
        if cited.names(key) {
            let is_list =
                cited.found.iter().filter(|citation| citation.issue().is_some()).count() > MOST_IN_PROSE;
            let is_in_summary = cited_in([hit.summary()], &hit, space).names(key);
            certain.push(((!is_in_summary, is_list, hit.was_given_up()), hit));
        } else if !texts
            .into_iter()
            .chain([hit.key().to_string().as_str()])
            .any(|text| caseless(text).contains(&written))
        {
            unchecked.push(hit);
        } else {
            explained.push(hit);
        }
    }
    unchecked.extend(explained);
    certain.sort_by_key(|(order, _)| *order);
    let certain = certain.into_iter().map(|(_, hit)| hit).collect();
    Ok(Hits { certain, unchecked, may_be_more: page.received == MAX_HITS })
}
