//! An issue and its discussion, while they are being read.

use futures_util::future::join_all;

use super::discussion::Discussion;
use super::gap::{Gaps, Part};
use super::{LinkedPage, Requirement};
use crate::backlog::{AllowedIssue, Comment, Error, Id, Session};
use crate::review::citations::{Citation, Citations};

/// Comments that are fetched one by one because a link names them.
const MAX_FETCHED_COMMENTS: usize = 3;

pub(super) struct Thread {
    issue: AllowedIssue,
    discussion: Discussion,
    /// What the text that led here cites. It comes before the issue's own citations.
    cited_from_outside: Vec<Citation>,
    pinned: Vec<Id>,
    /// The pinned comments that could not be read, each with its error if it was asked for.
    missed: Vec<(Id, Option<Error>)>,
}

impl Thread {
    pub fn new(issue: AllowedIssue, max_tokens: usize) -> Self {
        let discussion = Discussion::new(max_tokens);
        Self { issue, discussion, cited_from_outside: Vec::new(), pinned: Vec::new(), missed: Vec::new() }
    }

    pub fn issue(&self) -> &AllowedIssue {
        &self.issue
    }

    pub fn cite(&mut self, citations: Vec<Citation>) {
        self.cited_from_outside = citations;
    }

    pub async fn read_comments(&mut self, session: &Session, pages: usize) {
        self.discussion.read(&self.issue.handle().through(session), pages).await;
    }

    /// The description, the custom fields, and then the comments read so far, newest first.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let fields = self.issue.custom_fields().map(|field| field.text());
        let comments = self.discussion.comments.values().rev().map(Comment::content);
        [self.issue.description()].into_iter().chain(fields).chain(comments)
    }

    pub fn citations(&self) -> Citations {
        let (space, home) = (self.issue.handle().space_url(), self.issue.project().key());
        let mut citations = Citations { found: self.cited_from_outside.clone(), is_cut: false };
        for text in [self.issue.summary()].into_iter().chain(self.texts()) {
            citations.add(text, space, Some(home));
        }
        citations
    }

    /// Pins each comment of these threads that any of `cited` links to, and fetches it if paging has not reached it.
    pub async fn read_cited_comments(session: &Session, threads: &mut [Self], cited: &[Citations]) {
        join_all(threads.iter_mut().map(|thread| thread.pin_cited(session, cited))).await;
    }

    pub async fn pin_cited(&mut self, session: &Session, cited: &[Citations]) {
        let links = cited.iter().flat_map(|citations| &citations.found).filter_map(Citation::issue);
        let ids: Vec<_> =
            links.filter(|(key, _)| *key == self.issue.key()).filter_map(|(_, id)| id).collect();
        let (handle, mut fetched) = (self.issue.handle().through(session), 0);
        for id in ids {
            if self.pinned.contains(&id) {
                continue;
            }
            self.pinned.push(id);
            if self.discussion.comments.contains_key(&id) {
                continue;
            }
            if fetched == MAX_FETCHED_COMMENTS {
                self.missed.push((id, None));
                continue;
            }
            fetched += 1;
            match handle.comment(id).await {
                Ok(comment) => self.discussion.pin(comment),
                Err(error) => self.missed.push((id, Some(error))),
            }
        }
    }

    pub fn report(&self, gaps: &mut Gaps) {
        let (of, discussion) = (self.issue.key(), &self.discussion);
        for (id, error) in self.missed.iter().filter(|(id, _)| !discussion.comments.contains_key(id)) {
            gaps.missed(Part::Comment { of: of.clone(), id: *id }, error.as_ref());
        }
        if !discussion.is_complete {
            gaps.missed(
                Part::Comments { of: of.clone(), before: discussion.reached },
                discussion.failure.as_ref(),
            );
        }
    }

    pub fn finish(self, pages: Vec<LinkedPage>) -> Requirement {
        Requirement {
            issue: self.issue.into_issue(),
            comments: self.discussion.comments.into_values().collect(),
            pinned: self.pinned,
            notices: self.discussion.notices,
            edits: self.discussion.edits.into_values().flatten().collect(),
            pages,
            linked_files: Vec::new(),
        }
    }
}
