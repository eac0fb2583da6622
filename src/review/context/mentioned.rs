//! The issues that an issue's text cites, followed for one hop and through the fence.

use futures_util::future::join_all;

use super::edits::edits_in;
use super::family::Relatives;
use super::gap::{Gaps, Part, Reason};
use super::notices::is_notice;
use crate::backlog::{Comment, Error, Id, IdOrKey, Issue, IssueKey, Params, ProjectKey, Result, Session};
use crate::formats::Kind;
use crate::review::citations::{Citation, Citations};

const MAX_MENTIONED: usize = 3;
const LAST_COMMENTS: usize = 5;
const PAGE: usize = 100;

pub struct MentionedIssue {
    pub issue: Issue,
    /// The comments that were cited, or else its last few. Oldest first.
    pub comments: Vec<Comment>,
}

/// A cited issue, with the comments on it that links name.
struct Wanted {
    key: IssueKey,
    comments: Vec<Id>,
    came_as_url: bool,
    is_pointed_to: bool,
}

struct Read {
    mentioned: MentionedIssue,
    /// Whether it has other comments or files that may matter, or why its comments are missing.
    has_more: Result<bool>,
}

pub(super) struct Mentions {
    /// The keys that need no entry, since the context holds them.
    family: Vec<IssueKey>,
    /// `None` where they could not be listed.
    projects: Option<Vec<ProjectKey>>,
    is_fenced: bool,
    tried: Vec<(IssueKey, Result<Read>)>,
}

/// `cited` holds the citations of the issue and then of its ancestors, whose keys are `line`.
pub(super) async fn read(
    session: &Session,
    cited: &[Citations],
    line: &[IssueKey],
    relatives: &Relatives,
) -> Mentions {
    // A parent often lists its children, which are someone else's work unless it says to look there.
    let by_ancestors = cited.iter().skip(1).flat_map(|citations| &citations.found);
    let pointed_to: Vec<_> = by_ancestors
        .filter(|citation| citation.is_pointed_to())
        .filter_map(Citation::issue)
        .map(|(key, _)| key)
        .collect();
    let is_meant = |key: &IssueKey| {
        pointed_to.contains(&key) || cited.iter().take(1).flat_map(keys_in).any(|own| own == key)
    };
    let other_work =
        cited.iter().flat_map(keys_in).filter(|key| relatives.is_other_work(key) && !is_meant(key));
    let family = line.iter().chain(other_work).cloned().collect();
    let home: Vec<_> = line.iter().map(|key| key.project.clone()).collect();
    let projects = match cited.iter().flat_map(keys_in).all(|key| home.contains(&key.project)) {
        true => Some(home),
        false => session.project_keys().await.ok().map(|joined| [joined, home].concat()),
    };
    let mut mentions =
        Mentions { family, projects, is_fenced: !session.fence().is_open(), tried: Vec::new() };

    let mut waiting = mentions.wanted(cited);
    waiting.retain(|wanted| mentions.may_be_an_issue(wanted));
    // A key that leads nowhere gives its place to the next.
    while !waiting.is_empty() && session.requests_left() > 0 {
        let places = MAX_MENTIONED - mentions.tried.iter().filter(|(_, read)| read.is_ok()).count();
        if places == 0 {
            break;
        }
        let batch: Vec<_> = waiting.drain(..places.min(waiting.len())).collect();
        let read = join_all(batch.iter().map(|wanted| read_one(session, wanted))).await;
        mentions.tried.extend(batch.into_iter().map(|wanted| wanted.key).zip(read));
    }
    mentions
}

fn keys_in(citations: &Citations) -> impl Iterator<Item = &IssueKey> {
    citations.found.iter().filter_map(|citation| Some(citation.issue()?.0))
}

async fn read_one(session: &Session, wanted: &Wanted) -> Result<Read> {
    let issue = session.issue(&IdOrKey::Key(wanted.key.clone())).await?;
    // From the oldest cited comment on, since only a later one can override it.
    let params = match wanted.comments.iter().min() {
        Some(oldest) => Params::default().with("order", "asc").with("minId", oldest.0.get() - 1),
        None => Params::default().with("order", "desc"),
    };
    let (mut comments, has_more) = match issue.handle().comments(&params.with("count", PAGE)).await {
        Ok(page) => (page.rows, Ok(page.received == PAGE)),
        Err(error) => (Vec::new(), Err(error)),
    };
    // Its description is current, but only `edits` would show that it is newer than a comment.
    let first_written = comments.iter().filter(|comment| comment.has_content()).map(Comment::id).min();
    let is_overridden = comments
        .iter()
        .any(|entry| first_written.is_some_and(|id| id < entry.id()) && !edits_in(entry).is_empty());
    comments.retain(|comment| {
        comment.has_content() && (wanted.comments.contains(&comment.id()) || !is_notice(comment))
    });
    comments.sort_by_key(Comment::id);
    let written = comments.len();
    if wanted.comments.is_empty() {
        comments.drain(..written.saturating_sub(LAST_COMMENTS));
    } else {
        comments.retain(|comment| wanted.comments.contains(&comment.id()));
    }
    let lacks_some = comments.len() < written.max(wanted.comments.len())
        || is_overridden
        || has_more_elsewhere(session, &issue, &comments);
    Ok(Read {
        mentioned: MentionedIssue { issue: issue.into_issue(), comments },
        has_more: has_more.map(|more| more || lacks_some),
    })
}

/// Whether the issue keeps a part of its requirement in files, behind links or in its parent.
fn has_more_elsewhere(session: &Session, issue: &Issue, comments: &[Comment]) -> bool {
    let mut citations = Citations::default();
    let fields = issue.custom_fields().map(|field| field.text());
    for text in [issue.description()].into_iter().chain(fields).chain(comments.iter().map(Comment::content)) {
        citations.add(text, session.space_url(), Some(&issue.key().project));
    }
    citations.found.iter().any(|citation| citation.issue().is_none() || citation.is_pointed_to())
        || issue.external_links().next().is_some()
        || (issue.parent_id().is_some()
            && ["親課題", "parent"].iter().any(|word| issue.description().contains(word)))
        || issue
            .attachments()
            .iter()
            .chain(&issue.shared_files())
            .any(|file| Kind::of(file.name()) != Kind::Image)
}

impl Mentions {
    fn may_be_an_issue(&self, wanted: &Wanted) -> bool {
        wanted.came_as_url
            || self.projects.as_ref().is_none_or(|projects| projects.contains(&wanted.key.project))
    }

    fn wanted(&self, cited: &[Citations]) -> Vec<Wanted> {
        let mut all: Vec<Wanted> = Vec::new();
        for citation in cited.iter().flat_map(|citations| &citations.found) {
            let Some((key, comment)) = citation.issue().filter(|(key, _)| !self.family.contains(key)) else {
                continue;
            };
            let (came_as_url, is_pointed_to) =
                (matches!(citation, Citation::Link(..)), citation.is_pointed_to());
            match all.iter_mut().find(|wanted| wanted.key == *key) {
                Some(wanted) => {
                    wanted.comments.extend(comment.filter(|id| !wanted.comments.contains(id)));
                    wanted.came_as_url |= came_as_url;
                    wanted.is_pointed_to |= is_pointed_to;
                }
                None => all.push(Wanted {
                    key: key.clone(),
                    comments: Vec::from_iter(comment),
                    came_as_url,
                    is_pointed_to,
                }),
            }
        }
        all
    }

    /// The issues that were read. Every other one that is cited becomes a gap.
    pub fn report(self, cited: &[Citations], gaps: &mut Gaps) -> Vec<MentionedIssue> {
        for wanted in self.wanted(cited) {
            let (may_be_an_issue, key) = (self.may_be_an_issue(&wanted), wanted.key);
            let tried = self.tried.iter().find(|tried| tried.0 == key).map(|tried| &tried.1);
            match tried {
                Some(Ok(Read { has_more: Ok(false), .. })) => {}
                Some(Ok(Read { has_more: Ok(true), .. })) => {
                    gaps.add(Part::RestOfIssue(key), Reason::NotFollowed)
                }
                Some(Ok(Read { has_more: Err(error), .. })) => gaps.failed(Part::RestOfIssue(key), error),
                Some(Err(error)) => gaps.failed(Part::Issue(key), error),
                None if may_be_an_issue => gaps.failed(Part::Issue(key), &Error::AllowanceSpent),
                // Behind a fence, another project's key cannot be told from a form's or a screen's number.
                None if wanted.is_pointed_to && self.is_fenced => {
                    gaps.add(Part::Issue(key), Reason::Unavailable)
                }
                None => {}
            }
        }
        self.tried.into_iter().filter_map(|(_, read)| Some(read.ok()?.mentioned)).collect()
    }
}
