//! An issue with everything around it that bears on what was asked for.
//!
//! All of it is read out of one allowance of requests, each part as soon as what it depends on has arrived
//! (`fetch`). Files come after the texts that choose them, and the oldest comments last. Whatever was not read,
//! for any reason, becomes a [`Gap`].

mod citing;
mod discussion;
mod documents;
mod edits;
mod family;
mod fetch;
mod gap;
mod lineage;
mod mentioned;
mod neighbour;
mod notices;
mod page_edits;
mod pages;
mod pull_requests;
mod thread;
mod unfollowable;
mod unfollowed;

use super::citations::{Citation, Citations};
use crate::backlog::{AllowedIssue, Issue, IssueKey, Result, Session, text};
use citing::Citing;
pub use documents::{Chosen, ContextFile, FileChanges, FoundContent, FoundDocument, MAX_SOURCES};
use documents::{Documents, Leads};
pub use edits::Edit;
use family::Family;
pub use family::{MAX_CHILDREN, Relatives};
use fetch::{Fetcher, Memo, Priority};
use gap::Gaps;
pub use gap::{Gap, Part, Reason};
use lineage::Lineage;
use mentioned::Mentions;
pub use neighbour::Neighbour;
use neighbour::NeighbourComments;
use notices::PullRequest;
pub use page_edits::{PageEdits, page_edits};
pub use pages::LinkedPage;
use pages::Pages;
use pull_requests::PullRequests;
pub use thread::Requirement;
use thread::Thread;
pub use unfollowed::{links_in_body, links_in_comments};

/// Requests for an issue's context, after the issue itself is read, which can take two.
pub(super) const MAX_REQUESTS: usize = 28;

/// The same where folders are walked.
const MAX_REQUESTS_WITH_FOLDERS: usize = 58;
/// About what a related or cited issue costs with its last comments. Passages leave room for them.
const NEIGHBOUR_TOKENS: usize = 400;

/// The text that led to the issue: a pull request's body, or a pasted URL.
#[derive(Clone, Copy, Default)]
pub struct Focus<'a> {
    pub text: &'a str,
    /// Its words, or else none.
    pub pull: crate::text::PullRequest<'a>,
    /// The URLs of what the repository's reviews should consult.
    pub sources: &'a [String],
    /// Of the session's requests, this many are only for walking folders.
    pub requests_for_folders: usize,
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
    pub documents: Chosen,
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
    let session = &session.limited_to(MAX_REQUESTS_WITH_FOLDERS);
    let cited_by_focus = focus_citations(session, &issue, focus);
    let mut fetcher = Fetcher::new(session.reserving(focus.requests_for_folders).limited_to(MAX_REQUESTS));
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

    let mut documents: Documents = own_files.into_value().unwrap_or_default();
    let (for_files, cited) = (fetcher.session_for(Priority::Normal), texts.followed_citations());
    let for_folders = if fetcher.is_frugal() { for_files.clone() } else { session.clone() };
    let leads =
        Leads { threads: &texts.lineage.threads, pages: &texts.pages, cited: &cited, pull: focus.pull };
    let read_files = documents.read(&for_files, &for_folders, leads, focus.sources);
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
    let (linked_files, neighbours) = (documents.linked_files(), in_context.len() - lineage.threads.len());
    let leads = Leads { threads: &lineage.threads, pages: &pages, cited: &cited, pull: focus.pull };
    let documents = documents.finish(leads, max_tokens, neighbours * NEIGHBOUR_TOKENS, &mut gaps);
    let mentioned = mentions.finish(&comments, &lineage, &family, &pages, &in_context, &mut gaps);
    unfollowable::report_links(&lineage.threads, &cited, &mut gaps);
    unfollowable::report_attachments(&lineage.threads, &mentioned, &cited, &mut gaps);
    let relatives = family.finish(&comments, &in_context, &mut gaps);
    let cited_by = citing.finish(&comments, &in_context, &mut gaps);
    let pull_requests = pull_requests.finish(lineage.own().discussion(), focus.pull.title, &mut gaps);

    let threads = lineage.threads.into_iter().enumerate();
    let mut ancestors = Vec::from_iter(threads.map(|(owner, thread)| thread.finish(pages.those_of(owner))));
    let own = Requirement { linked_files, ..ancestors.remove(0) };
    let gaps = gaps.finish(&cited_by_focus);
    let around = Surroundings { ancestors, relatives, mentioned, cited_by, pull_requests, documents, gaps };
    IssueContext { own, around, max_tokens }
}

async fn read_own_files(session: Session, issue: AllowedIssue) -> Result<Documents> {
    let mut documents = Documents::default();
    documents.read_if_few(&session, &Thread::new(issue, Priority::Normal, Vec::new(), 0)).await;
    Ok(documents)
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
        self.pages.read_edits(fetcher, text(self.lineage.own().issue().raw(), "created"));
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
