//! An issue with everything around it that bears on what was asked for.
//!
//! All of it is read out of one allowance of requests, each part as soon as what it depends on has arrived
//! (`fetch`). Files come after the texts that choose them, and the oldest comments last. Whatever was not read,
//! for any reason, becomes a [`Gap`].

mod citing;
mod discussion;
mod edits;
mod family;
mod fetch;
mod file_order;
mod files;
mod gap;
mod lineage;
mod mentioned;
mod neighbour;
mod notices;
mod pages;
mod pull_requests;
mod thread;
mod unfollowable;
mod unfollowed;

use super::citations::{Citation, Citations};
use crate::backlog::{AllowedIssue, Issue, IssueKey, Result, Session};
use citing::Citing;
pub use edits::Edit;
use family::Family;
pub use family::{MAX_CHILDREN, Relatives};
use fetch::{Fetcher, Memo, Priority};
pub use files::ContextFile;
use files::Files;
use gap::Gaps;
pub use gap::{Gap, Part, Reason};
use lineage::Lineage;
use mentioned::Mentions;
pub use neighbour::Neighbour;
use neighbour::NeighbourComments;
use notices::PullRequest;
pub use pages::LinkedPage;
use pages::Pages;
use pull_requests::PullRequests;
pub use thread::Requirement;
use thread::Thread;
pub use unfollowed::{links_in_body, links_in_comments};

/// Requests for an issue's context, after the issue itself is read, which can take two.
pub(super) const MAX_REQUESTS: usize = 28;

/// The text that led to the issue: a pull request's body, or a pasted URL.
#[derive(Clone, Copy, Default)]
pub struct Focus<'a> {
    pub text: &'a str,
    /// The pull request's title, or else empty.
    pub title: &'a str,
    /// Of a pull request's several issues, only the first carries the pages and files that its body links to.
    pub only_comments: bool,
}

#[derive(Default)]
pub struct Surroundings {
    /// The parent, and then the grandparent.
    pub ancestors: Vec<Requirement>,
    pub relatives: Relatives,
    pub mentioned: Vec<Neighbour>,
    pub cited_by: Vec<Neighbour>,
    pub pull_requests: Vec<PullRequest>,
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
        Self { own: Requirement::bare(issue.into_issue()), around: Surroundings::default(), max_tokens: 0 }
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
    let cited_by_focus = focus_citations(session, &issue, focus);
    let mut fetcher = Fetcher::new(session.limited_to(MAX_REQUESTS));
    let own = Thread::new(issue.clone(), Priority::Essential, cited_by_focus.clone(), max_tokens);
    let mut texts = Texts { lineage: Lineage::new(own, max_tokens), pages: Pages::default() };
    let (mut neighbourhood, mut own_files) = (Neighbourhood::new(&issue), Memo::default());

    let until_the_texts_are_read = |fetcher: &mut Fetcher| {
        texts.advance(fetcher);
        neighbourhood.advance(fetcher, &texts);
        // The issue's own files need not wait for the texts, unless those must choose among them.
        own_files.want(fetcher, Priority::Optional, &(), |session| read_own_files(session, issue.clone()));
        texts.lineage.is_settled() && texts.pages.is_settled() && own_files.is_settled()
    };
    fetcher.run_until(until_the_texts_are_read).await;

    let mut files: Files = own_files.into_value().unwrap_or_default();
    let (for_files, cited) = (fetcher.session_for(Priority::Normal), texts.followed_citations());
    let read_files = async {
        files.follow_links(&for_files, &texts.lineage.threads, &cited).await;
        files.read(&for_files, &texts.lineage.threads, &texts.pages).await;
    };
    tokio::join!(biased; read_files, fetcher.run(|fetcher| neighbourhood.advance(fetcher, &texts)));
    fetcher.run(|fetcher| texts.lineage.read_on(fetcher)).await;

    let mut gaps = Gaps::new(session, fetcher.is_frugal());
    let mut cited = texts.followed_citations();
    let Texts { lineage, pages } = texts;
    let in_context = [lineage.keys(), neighbourhood.issues_in_detail()].concat();
    let Neighbourhood { family, mentions, citing, pull_requests, comments } = neighbourhood;
    cited.extend(pages.further_citations().cloned());
    lineage.report(&mut gaps);
    pages.report(&cited, &mut gaps);
    files.report(&lineage.threads, &pages, &cited, &mut gaps);
    let mentioned = mentions.finish(&comments, &lineage, &family, &pages, &in_context, &mut gaps);
    unfollowable::report_links(&lineage.threads, &cited, &mut gaps);
    unfollowable::report_attachments(&lineage.threads, &mentioned, &cited, &mut gaps);
    let relatives = family.finish(&comments, &in_context, &mut gaps);
    let cited_by = citing.finish(&comments, &in_context, &mut gaps);
    let pull_requests = pull_requests.finish(lineage.own().discussion(), focus.title, &mut gaps);

    let threads = lineage.threads.into_iter().enumerate();
    let mut ancestors = Vec::from_iter(threads.map(|(owner, thread)| thread.finish(pages.those_of(owner))));
    let own = Requirement { linked_files: files.linked_files(), ..ancestors.remove(0) };
    let (files, gaps) = (files.finish(), gaps.finish(&cited_by_focus));
    let around = Surroundings { ancestors, relatives, mentioned, cited_by, pull_requests, files, gaps };
    IssueContext { own, around, max_tokens }
}

async fn read_own_files(session: Session, issue: AllowedIssue) -> Result<Files> {
    let mut files = Files::default();
    files.read_if_few(&session, &[Thread::new(issue, Priority::Normal, Vec::new(), 0)]).await;
    Ok(files)
}

/// The texts whose links are followed: those of the issue, of its ancestors, and of the pages that they link to.
struct Texts {
    lineage: Lineage,
    pages: Pages,
}

impl Texts {
    fn advance(&mut self, fetcher: &mut Fetcher) {
        self.lineage.advance(fetcher);
        self.pages.advance(fetcher, self.lineage.threads.iter().map(Thread::citations));
        let linked_comments = Vec::from_iter(self.citations().flat_map(Citations::comments));
        self.lineage.pin(fetcher, &linked_comments);
    }

    fn citations(&self) -> impl Iterator<Item = &Citations> {
        self.lineage.threads.iter().map(Thread::citations).chain(self.pages.followed_citations())
    }

    fn followed_citations(&self) -> Vec<Citations> {
        self.citations().cloned().collect()
    }
}

/// The other issues of a context, and its pull requests. Nothing is followed from them.
struct Neighbourhood {
    family: Family,
    mentions: Mentions,
    citing: Citing,
    pull_requests: PullRequests,
    comments: NeighbourComments,
}

impl Neighbourhood {
    fn new(issue: &AllowedIssue) -> Self {
        Self {
            family: Family::new(issue.clone()),
            mentions: Mentions::default(),
            citing: Citing::new(issue.clone()),
            pull_requests: PullRequests::new(issue.clone()),
            comments: NeighbourComments::new(issue.handle().space_url()),
        }
    }

    /// Starts every read that has become possible, the most important first.
    fn advance(&mut self, fetcher: &mut Fetcher, Texts { lineage, pages }: &Texts) {
        self.family.list(fetcher);
        self.mentions.advance(fetcher, &mut self.comments, lineage, &self.family, pages);
        self.citing.search(fetcher);

        // Which neighbours come in detail depends on what the issue's newest comments cite.
        let own = lineage.own();
        if own.is_paging() && own.discussion().pages_read == 0 {
            return;
        }
        let mut shown = lineage.keys();
        shown.extend_from_slice(self.mentions.chosen());
        self.family.read_details(fetcher, &mut self.comments, own.citations(), &shown);
        shown.extend_from_slice(self.family.in_detail());
        self.citing.read_details(fetcher, &mut self.comments, &shown);
        self.pull_requests.advance(fetcher, own.discussion());
    }

    /// The neighbours that the answer holds as more than a row.
    fn issues_in_detail(&self) -> Vec<IssueKey> {
        self.mentions
            .chosen()
            .iter()
            .chain(self.family.in_detail())
            .chain(self.citing.chosen())
            .cloned()
            .collect()
    }
}

/// A pull request's keys are weighed elsewhere, so of other issues only a linked comment counts here.
fn focus_citations(session: &Session, issue: &Issue, focus: Focus<'_>) -> Vec<Citation> {
    let mut citations = Citations::default();
    citations.add(focus.text, session.space_url(), Some(&issue.key().project));
    citations.found.retain(|citation| match citation.issue() {
        Some((key, comment)) => comment.is_some() && (key == issue.key() || !focus.only_comments),
        // Its pictures show the result, not what was asked for.
        None => !focus.only_comments && !matches!(citation, Citation::OutsideImage(_)),
    });
    citations.found
}
