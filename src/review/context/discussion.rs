//! What people said on an issue, read from the newest backwards.
//!
//! Every change of a field is a comment too, so a whole page may hold no discussion.

use crate::backlog::{AllowedIssue, Comment, Error, Params, Session};
use crate::text::tokens::estimate;

const PAGE: usize = 100;

pub(super) struct Discussion<'a> {
    issue: &'a AllowedIssue,
    newest_first: Vec<Comment>,
    /// How many of those `texts` has handed out.
    handed_out: usize,
    oldest_id: Option<u64>,
    tokens_left: usize,
    complete: bool,
    failure: Option<Error>,
}

impl<'a> Discussion<'a> {
    pub fn new(issue: &'a AllowedIssue, max_tokens: usize) -> Self {
        Self {
            issue,
            newest_first: Vec::new(),
            handed_out: 0,
            oldest_id: None,
            tokens_left: max_tokens,
            complete: false,
            failure: None,
        }
    }

    pub fn wants_more(&self) -> bool {
        !self.complete && self.failure.is_none() && self.tokens_left > 0
    }

    pub async fn read(&mut self, pages: usize) {
        for _ in 0..pages {
            if !self.wants_more() {
                return;
            }
            let params = Params::default().with("order", "desc").with("count", PAGE);
            let params = self.oldest_id.into_iter().fold(params, |params, id| params.with("maxId", id));
            let page = match self.issue.handle().comments(&params).await {
                Ok(page) => page,
                Err(error) => return self.failure = Some(error),
            };
            // Sources disagree on whether `maxId` is inclusive.
            let is_new = |comment: &Comment| self.oldest_id.is_none_or(|id| comment.id().0.get() != id);
            for comment in page.rows.into_iter().filter(|comment| is_new(comment) && comment.has_content()) {
                self.tokens_left = self
                    .tokens_left
                    .saturating_sub(estimate(comment.content()).min(self.tokens_left / 2 + 1));
                self.newest_first.push(comment);
            }
            self.complete = page.received < PAGE;
            self.oldest_id = page.last_id.or(self.oldest_id);
        }
    }

    /// The texts read since the last call, oldest first.
    pub fn texts(&mut self) -> impl Iterator<Item = &str> {
        let from = std::mem::replace(&mut self.handed_out, self.newest_first.len());
        self.newest_first[from..].iter().rev().map(Comment::content)
    }

    pub fn finish(self, session: &Session, notes: &mut Vec<String>) -> Vec<Comment> {
        let key = self.issue.key();
        if let Some(error) = &self.failure {
            notes.push(format!(
                "The comments of {key} could not all be read: {}.",
                session.record_partial_failure(error)
            ));
        }
        if let Some(id) = self.oldest_id.filter(|_| !self.complete) {
            notes.push(format!("Older comments of {key}: get_issue_comments with maxId={id}."));
        }
        self.newest_first.into_iter().rev().collect()
    }
}
