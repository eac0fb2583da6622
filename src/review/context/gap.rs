//! What may hold a requirement and was not read.

use crate::backlog::{DocumentId, Error, FileOwner, Id, IssueId, IssueKey, Link, Session};
use crate::formats::Unreadable;
use crate::logging::Outcome;
use crate::review::citations::Citation;

#[derive(Clone, Debug)]
pub struct Gap {
    pub part: Part,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// All of an issue's comments, or those older than one.
    Comments {
        of: IssueKey,
        before: Option<Id>,
    },
    Comment {
        of: IssueKey,
        id: Id,
    },
    Parent {
        of: IssueKey,
        id: Option<IssueId>,
    },
    Siblings {
        of: IssueKey,
        parent: IssueId,
    },
    /// The children from this place in their order on.
    Children {
        of: IssueKey,
        id: IssueId,
        offset: usize,
    },
    Related {
        of: IssueKey,
    },
    Issue(IssueKey),
    /// The comments and files of a cited issue that its entry does not show.
    RestOfIssue(IssueKey),
    /// What a link leads to, and the link as it was written.
    Linked(Link, String),
    DocumentComments(DocumentId),
    File {
        owner: FileOwner,
        id: Id,
        name: String,
    },
    /// A URL, perhaps after a name.
    Outside(String),
    FurtherLinks(IssueKey),
}

/// A cause is that of a Backlog error, which holds none of Backlog's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Failed {
        cause: String,
    },
    /// It does not exist, or the user or the fence may not see it. No call would read it.
    Unavailable,
    FewRequestsLeft,
    /// Beyond what one answer reads.
    OverLimit,
    NotFollowed,
    Outside,
    Image,
    /// A newer file has the same name.
    Superseded,
    Unreadable(Unreadable),
}

pub(super) struct Gaps {
    session: Session,
    is_frugal: bool,
    found: Vec<Gap>,
}

impl Gaps {
    pub fn new(session: &Session, is_frugal: bool) -> Self {
        Self { session: session.clone(), is_frugal, found: Vec::new() }
    }

    pub fn add(&mut self, part: Part, mut reason: Reason) {
        if self.is_frugal && reason == Reason::OverLimit {
            self.session.record_shortfall(Outcome::RateLimited);
            reason = Reason::FewRequestsLeft;
        }
        if !self.found.iter().any(|gap| gap.part == part) {
            self.found.push(Gap { part, reason });
        }
    }

    pub fn failed(&mut self, part: Part, error: &Error) {
        let reason = match error {
            Error::AllowanceSpent => Reason::OverLimit,
            _ if error.is_absence() => Reason::Unavailable,
            _ => Reason::Failed { cause: self.session.record_partial_failure(error) },
        };
        self.add(part, reason);
    }

    /// A part that failed with `error`, or that was never tried.
    pub fn missed(&mut self, part: Part, error: Option<&Error>) {
        self.failed(part, error.unwrap_or(&Error::AllowanceSpent));
    }

    /// Those that only the pull request leads to come first, since no later call would name them again.
    pub fn finish(mut self, cited_by_focus: &[Citation]) -> Vec<Gap> {
        self.found.sort_by_key(|gap| match &gap.part {
            Part::Linked(link, written) => {
                !cited_by_focus.contains(&Citation::Link(link.clone(), written.clone()))
            }
            Part::Outside(url) => !cited_by_focus.contains(&Citation::Outside(url.clone())),
            _ => true,
        });
        self.found
    }
}
