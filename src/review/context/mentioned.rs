//! The issues that a context's texts cite, followed for one hop and through the fence.

use super::family::{Family, Tie};
use super::fetch::{Fetcher, Memo, Priority, leads_nowhere};
use super::gap::{Gaps, Part, Reason};
use super::lineage::Lineage;
use super::neighbour::{Neighbour, NeighbourComments, Shown};
use super::pages::Pages;
use crate::backlog::{Id, IdOrKey, Issue, IssueKey, ProjectKey, Session};
use crate::review::citations::{Citation, Citations};

const MAX_MENTIONED: usize = 3;

/// Whose text cites an issue, the nearest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CitedIn {
    Issue,
    Ancestor,
    /// A page that one of those links to.
    Page,
    /// A page that such a page links to. What it cites is only named.
    FurtherPage,
}

/// A cited issue, with the comments on it that links name.
struct Wanted {
    key: IssueKey,
    comments: Vec<Id>,
    first_cited_in: CitedIn,
    came_as_url: bool,
    is_pointed_to: bool,
}

impl Wanted {
    fn shown(&self) -> Shown<'_> {
        if self.comments.is_empty() { Shown::LAST } else { Shown::Only(&self.comments) }
    }

    /// A page's history of changes lists many keys that have no bearing on this change.
    fn is_worth_reading(&self) -> bool {
        match self.first_cited_in {
            CitedIn::Issue | CitedIn::Ancestor => true,
            CitedIn::Page => self.came_as_url || self.is_pointed_to,
            CitedIn::FurtherPage => false,
        }
    }
}

#[derive(Default)]
pub(super) struct Mentions {
    /// The allowed projects, which tell a key from a form's or a screen's number.
    projects: Memo<(), Vec<ProjectKey>>,
    issues: Memo<IssueKey, Issue>,
    chosen: Vec<IssueKey>,
}

impl Mentions {
    /// The issues that have a place in the answer.
    pub fn chosen(&self) -> &[IssueKey] {
        &self.chosen
    }

    /// Asks for the first issues that are cited. A key that leads nowhere gives its place to the next.
    pub fn advance(
        &mut self,
        fetcher: &mut Fetcher,
        comments: &mut NeighbourComments,
        lineage: &Lineage,
        family: &Family,
        pages: &Pages,
    ) {
        self.chosen.clear();
        if family.awaits(Tie::Children) {
            return;
        }
        for wanted in wanted(lineage, family, pages) {
            // The issue's own comments may yet take the places.
            let is_too_early = lineage.own().is_paging() || family.awaits(Tie::Siblings);
            if wanted.first_cited_in != CitedIn::Issue && is_too_early {
                return;
            }
            if !is_certainly_an_issue(&wanted, lineage) {
                let read = |session: Session| async move { session.project_keys().await };
                if self.projects.want(fetcher, Priority::Normal, &(), read).is_none() {
                    return;
                }
            }
            if self.chosen.len() == MAX_MENTIONED
                || !wanted.is_worth_reading()
                || !self.may_be_an_issue(&wanted, lineage)
            {
                continue;
            }
            let issue = self.issues.want(fetcher, Priority::Normal, &wanted.key, |session| {
                let key = IdOrKey::Key(wanted.key.clone());
                async move { Ok(session.issue(&key).await?.into_issue()) }
            });
            if let Some(Ok(issue)) = issue {
                comments.want(fetcher, Priority::Normal, issue, wanted.shown());
            }
            if !leads_nowhere(issue) {
                self.chosen.push(wanted.key);
            }
        }
    }

    fn may_be_an_issue(&self, wanted: &Wanted, lineage: &Lineage) -> bool {
        is_certainly_an_issue(wanted, lineage)
            || self.projects.value(&()).is_none_or(|projects| projects.contains(&wanted.key.project))
    }

    /// The issues that were read. Every other one that is cited becomes a gap, unless it is `in_context`.
    pub fn finish(
        self,
        comments: &NeighbourComments,
        lineage: &Lineage,
        family: &Family,
        pages: &Pages,
        in_context: &[IssueKey],
        gaps: &mut Gaps,
    ) -> Vec<Neighbour> {
        let mut read = Vec::new();
        for wanted in wanted(lineage, family, pages) {
            let (key, is_chosen) = (wanted.key.clone(), self.chosen.contains(&wanted.key));
            match self.issues.value(&key) {
                Some(issue) if is_chosen => {
                    let refers_to_parent = issue.parent_id().is_some()
                        && ["親課題", "parent"].iter().any(|word| issue.description().contains(word));
                    read.push(comments.finish(
                        issue,
                        wanted.shown(),
                        in_context,
                        Part::RestOfIssue(key.clone()),
                        gaps,
                    ));
                    if refers_to_parent {
                        gaps.add(Part::RestOfIssue(key), Reason::NotFollowed);
                    }
                }
                _ if !is_chosen && wanted.comments.is_empty() && in_context.contains(&key) => {}
                _ if self.may_be_an_issue(&wanted, lineage) && wanted.is_worth_reading() => {
                    gaps.missed(Part::Issue(key), self.issues.error(&wanted.key));
                }
                _ if self.may_be_an_issue(&wanted, lineage) => {
                    gaps.add(Part::Issue(key), Reason::NotFollowed)
                }
                // Behind a fence, another project's key cannot be told from a form's or a screen's number.
                _ if wanted.is_pointed_to && gaps.is_fenced() => {
                    gaps.add(Part::Issue(key), Reason::Unavailable)
                }
                _ => {}
            }
        }
        read
    }
}

fn is_certainly_an_issue(wanted: &Wanted, lineage: &Lineage) -> bool {
    wanted.came_as_url
        || lineage.threads.iter().any(|thread| thread.issue().key().project == wanted.key.project)
}

/// The cited issues in the order of their first citation, without those that have another place in the context.
fn wanted(lineage: &Lineage, family: &Family, pages: &Pages) -> Vec<Wanted> {
    let mut texts: Vec<(CitedIn, &Citations)> = vec![(CitedIn::Issue, lineage.own().citations())];
    texts.extend(lineage.threads[1..].iter().map(|ancestor| (CitedIn::Ancestor, ancestor.citations())));
    texts.extend(pages.followed_citations().map(|citations| (CitedIn::Page, citations)));
    texts.extend(pages.further_citations().map(|citations| (CitedIn::FurtherPage, citations)));

    let mut all: Vec<Wanted> = Vec::new();
    for (first_cited_in, citations) in texts {
        for citation in &citations.found {
            let Some((key, comment)) = citation.issue() else { continue };
            let at = all.iter().position(|wanted| wanted.key == *key).unwrap_or_else(|| {
                let (key, comments) = (key.clone(), Vec::new());
                all.push(Wanted { key, comments, first_cited_in, came_as_url: false, is_pointed_to: false });
                all.len() - 1
            });
            let wanted = &mut all[at];
            wanted.comments.extend(comment.filter(|id| !wanted.comments.contains(id)));
            wanted.came_as_url |= matches!(citation, Citation::Link(..));
            wanted.is_pointed_to |= citation.is_pointed_to();
        }
    }
    let lineage = lineage.keys();
    all.retain(|wanted| {
        // A parent often lists its children. The siblings are other work, unless it says to look there.
        let is_only_listed = wanted.first_cited_in != CitedIn::Issue && !wanted.is_pointed_to;
        let is_other_work = is_only_listed && family.has(Tie::Siblings, &wanted.key);
        let comes_as_child = wanted.comments.is_empty() && family.has(Tie::Children, &wanted.key);
        !(lineage.contains(&wanted.key) || is_other_work || comes_as_child)
    });
    all
}
