//! What may hold a requirement and was not read.

use crate::backlog::{
    Class, DocumentId, Error, FileOwner, Id, IssueId, IssueKey, Link, PageId, ProjectKey, RepoName, Session,
    WikiId,
};
use crate::formats::Unreadable;
use crate::logging::Outcome;
use crate::review::citations::Citation;

#[derive(Clone, Debug, PartialEq)]
pub struct ChildPage {
    pub id: DocumentId,
    pub title: String,
}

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
        id: IssueId,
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
    /// The same of a child, a related issue or one that cites this one.
    RestOfNeighbour(IssueKey),
    /// The descriptions and comments of issues that are only rows.
    Rows(Vec<IssueKey>),
    /// The issues that cite this one.
    Citing(IssueKey),
    PullRequests {
        of: IssueKey,
        id: IssueId,
        repo: RepoName,
    },
    /// What a link leads to, and the link as it was written.
    Linked(Link, String),
    DocumentComments(DocumentId),
    File {
        owner: FileOwner,
        id: Id,
        name: String,
    },
    /// What lies below a folder and is not in the answer.
    Folder {
        project: ProjectKey,
        path: String,
        files: usize,
        /// The names of the likeliest of those.
        examples: Vec<String>,
        unopened: usize,
    },
    /// A file that a text names without a link.
    NamedFile {
        project: ProjectKey,
        name: String,
    },
    ChildPages {
        of: DocumentId,
        pages: Vec<ChildPage>,
    },
    PageEdits(WikiId),
    /// A URL, perhaps after a name.
    Outside(String),
    FurtherLinks(IssueKey),
    FurtherLinksOfPage(PageId),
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
    OutsideImage,
    /// A link to an attachment, which does not say of which issue.
    OwnerUnknown,
    /// The texts name the file only where they are struck out.
    Struck,
    NotRelevant,
    NameNotFound,
    /// A source that is no folder, file or page.
    NoSource,
    /// A newer file is another version of it.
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
            reason = Reason::FewRequestsLeft;
        }
        if reason == Reason::FewRequestsLeft {
            self.session.record_shortfall(Outcome::RateLimited);
        }
        if !self.found.iter().any(|gap| gap.part == part) {
            self.found.push(Gap { part, reason });
        }
    }

    pub fn is_fenced(&self) -> bool {
        !self.session.fence().is_open()
    }

    pub fn add_rows(&mut self, keys: Vec<IssueKey>) {
        if !keys.is_empty() {
            self.add(Part::Rows(keys), Reason::OverLimit);
        }
    }

    /// A part that was not asked for, to save requests of this class.
    pub fn yielded(&mut self, part: Part, class: Class) {
        self.add(
            part,
            if self.session.is_scarce(class) { Reason::FewRequestsLeft } else { Reason::OverLimit },
        );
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
