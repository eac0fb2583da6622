//! An issue with everything around it that bears on what was asked for.
//!
//! It is read in three stages, the most important first, out of one allowance of requests. A stage gets
//! only a share of the time left, so a route that stalls costs its own part and no other. Whatever was
//! not read, for any reason, becomes a [`Gap`].

mod discussion;
mod edits;
mod family;
mod file_order;
mod files;
mod gap;
mod mentioned;
mod notices;
mod pages;
mod thread;
mod unfollowed;

use super::citations::{Citation, Citations};
use crate::backlog::{AllowedFile, AllowedIssue, Class, Comment, Id, Issue, Link, Session};
pub use edits::Edit;
pub use family::MAX_CHILDREN;
use family::{Ancestors, Relatives};
pub use files::ContextFile;
use files::Files;
use gap::Gaps;
pub use gap::{Gap, Part, Reason};
pub use mentioned::MentionedIssue;
pub use pages::LinkedPage;
use pages::Pages;
use thread::Thread;
pub use unfollowed::{links_in_body, links_in_comments};

/// Requests for an issue's context, after the issue itself is read, which can take two.
pub(super) const MAX_REQUESTS: usize = 18;
/// Pages of the issue's own comments that are read before anything else gets its turn.
const FIRST_COMMENT_PAGES: usize = 3;
/// Of the time left, what a stage may take. Of 25 s, the first has enough for one retry of a dead connection.
const STAGE_SHARE: f32 = 0.6;

/// The text that led to the issue: a pull request's body, or a pasted URL.
#[derive(Clone, Copy, Default)]
pub struct Focus<'a> {
    pub text: &'a str,
    /// Of a pull request's several issues, only the first carries the pages and files that its body links to.
    pub only_comments: bool,
}

/// One issue's own word on what is asked for.
pub struct Requirement {
    pub issue: Issue,
    /// What people wrote, oldest first.
    pub comments: Vec<Comment>,
    /// The comments that were linked to.
    pub pinned: Vec<Id>,
    /// How many machine-posted notices `comments` leaves out.
    pub notices: usize,
    /// Oldest first.
    pub edits: Vec<Edit>,
    pub pages: Vec<LinkedPage>,
    /// The shared files that a text links to. Only the issue itself lists them.
    pub linked_files: Vec<AllowedFile>,
}

#[derive(Default)]
pub struct Surroundings {
    /// The parent, and then the grandparent.
    pub ancestors: Vec<Requirement>,
    pub siblings: Vec<Issue>,
    pub has_more_siblings: bool,
    pub children: Vec<Issue>,
    pub related: Vec<Issue>,
    pub mentioned: Vec<MentionedIssue>,
    /// The files whose content was read, whoever owns them.
    pub files: Vec<ContextFile>,
    pub gaps: Vec<Gap>,
}

pub struct IssueContext {
    pub own: Requirement,
    pub around: Surroundings,
    /// Its share of the result.
    pub max_tokens: usize,
}

impl IssueContext {
    /// The issue with nothing around it.
    pub fn alone(issue: AllowedIssue) -> Self {
        Self { own: Thread::new(issue, 0).finish(Vec::new()), around: Surroundings::default(), max_tokens: 0 }
    }
}

/// `max_tokens` bounds how much discussion is worth fetching.
pub async fn issue_in_context(
    session: &Session,
    issue: AllowedIssue,
    focus: Focus<'_>,
    max_tokens: usize,
) -> IssueContext {
    if session.returns_raw_json() {
        return IssueContext::alone(issue);
    }
    let mut stages = Stages { session: session.limited_to(MAX_REQUESTS), is_frugal: false };
    let mut own = Thread::new(issue.clone(), max_tokens);
    let cited_by_focus = focus_citations(session, &issue, focus);
    own.cite(cited_by_focus.clone());
    let (mut pages, mut files) = (Pages::default(), Files::default());

    // First, all that the issue itself leads to. With few requests left this minute, only its newest comments
    // and the one that was linked to.
    let first =
        stages.next(1 + usize::from(cited_by_focus.iter().any(|citation| citation.issue().is_some())));
    let cited_by_issue = own.citations();
    let (_, ancestors, relatives, ()) = tokio::join!(
        biased;
        async {
            own.read_comments(&first, 1).await;
            own.pin_cited(&first, std::slice::from_ref(&cited_by_issue)).await;
            own.read_comments(&first, FIRST_COMMENT_PAGES - 1).await;
            files.read(&first, std::slice::from_ref(&own), &Pages::default()).await;
        },
        Ancestors::read(&first, &issue, max_tokens),
        Relatives::read(&first, &issue),
        pages.read(&first, [&cited_by_issue]),
    );
    let mut threads = vec![own];
    threads.extend(ancestors.threads);

    // Second, what the comments and the ancestors cite.
    let second = stages.next(0);
    let cited: Vec<_> = threads.iter().map(Thread::citations).collect();
    let (_, _, mentioned) = tokio::join!(
        biased;
        Thread::read_cited_comments(&second, &mut threads, &cited),
        pages.read(&second, &cited),
        mentioned::read(&second, &cited, &ancestors.keys, &relatives),
    );

    // Last, the files of all those, and older comments while requests and budget remain.
    let last = stages.last();
    files.follow_links(&last, &threads, &cited).await;
    files.read(&last, &threads, &pages).await;
    for thread in &mut threads {
        thread.read_comments(&last, usize::MAX).await;
    }

    let mut gaps = Gaps::new(session, stages.is_frugal);
    let cited: Vec<_> = threads.iter().map(Thread::citations).collect();
    threads.iter().for_each(|thread| thread.report(&mut gaps));
    if let Some((child, error)) = &ancestors.failure {
        gaps.failed(Part::Parent { of: child.key().clone(), id: child.parent_id() }, error);
    }
    pages.report(&cited, &mut gaps);
    files.report(&threads, &pages, &cited, &mut gaps);
    let mentioned = mentioned.report(&cited, &mut gaps);
    report_unreadable_links(&threads, &cited, &mut gaps);
    let mut around = relatives.finish(&issue, &mut gaps);

    let mut requirements =
        threads.into_iter().enumerate().map(|(owner, thread)| thread.finish(pages.take_those_of(owner)));
    let mut own = requirements.next().unwrap_or_else(|| IssueContext::alone(issue).own);
    own.linked_files = files.linked_files();
    around.ancestors = requirements.collect();
    IssueContext {
        own,
        around: Surroundings {
            mentioned,
            files: files.finish(),
            gaps: gaps.finish(&cited_by_focus),
            ..around
        },
        max_tokens,
    }
}

struct Stages {
    session: Session,
    /// Set once few of Backlog's requests remain this minute.
    is_frugal: bool,
}

impl Stages {
    fn next(&mut self, requests_if_scarce: usize) -> Session {
        if self.session.is_scarce(Class::Read) {
            self.session = self.session.limited_to(requests_if_scarce);
            self.is_frugal = true;
        }
        self.session.with_share_of_time(STAGE_SHARE)
    }

    fn last(&mut self) -> Session {
        self.next(0);
        self.session.clone()
    }
}

/// A pull request's keys are weighed elsewhere, so of other issues only a linked comment counts here.
fn focus_citations(session: &Session, issue: &Issue, focus: Focus<'_>) -> Vec<Citation> {
    let mut citations = Citations::default();
    citations.add(focus.text, session.space_url(), Some(&issue.key().project));
    citations.found.retain(|citation| match citation.issue() {
        Some((key, comment)) => comment.is_some() && (key == issue.key() || !focus.only_comments),
        None => !focus.only_comments,
    });
    citations.found
}

/// Links that no context follows: to other services, and to a comment on a Backlog pull request.
fn report_unreadable_links(threads: &[Thread], cited: &[Citations], gaps: &mut Gaps) {
    for (thread, citations) in threads.iter().zip(cited) {
        for link in thread.issue().external_links() {
            gaps.add(Part::Outside(format!("{} {}", link.name, link.url).trim().to_owned()), Reason::Outside);
        }
        for citation in &citations.found {
            match citation {
                Citation::Outside(url) => gaps.add(Part::Outside(url.clone()), Reason::Outside),
                Citation::Link(link @ Link::PullRequest { .. }, written) => {
                    gaps.add(Part::Linked(link.clone(), written.clone()), Reason::NotFollowed);
                }
                _ => {}
            }
        }
        if citations.is_cut {
            gaps.add(Part::FurtherLinks(thread.issue().key().clone()), Reason::OverLimit);
        }
    }
}
