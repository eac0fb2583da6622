//! An issue's history, read from the newest entry backwards.
//!
//! Every change of a field is a comment too, so a whole page may hold no discussion.

use std::collections::BTreeMap;

use super::edits::{Edit, edits_in};
use super::notices::is_notice;
use crate::backlog::{Comment, Error, Handle, Id, IssueRoute, Params};
use crate::text::tokens::cost;

const PAGE: usize = 100;
/// What a comment's id, author and date cost beside its text.
const TOKENS_AROUND_A_COMMENT: usize = 40;

#[derive(Default)]
pub(super) struct Discussion {
    /// What people wrote, by id.
    pub comments: BTreeMap<Id, Comment>,
    /// By the id of the entry that made them.
    pub edits: BTreeMap<Id, Vec<Edit>>,
    pub notices: usize,
    /// The oldest entry that paging has reached.
    pub reached: Option<Id>,
    pub is_complete: bool,
    pub failure: Option<Error>,
    tokens_left: usize,
}

impl Discussion {
    /// Paging stops once the comments read would fill `max_tokens`.
    pub fn new(max_tokens: usize) -> Self {
        Self { tokens_left: max_tokens, ..Self::default() }
    }

    pub async fn read(&mut self, issue: &Handle<IssueRoute>, pages: usize) {
        for _ in 0..pages {
            if self.is_complete || self.failure.is_some() || self.tokens_left == 0 {
                return;
            }
            let mut params = Params::default().with("order", "desc").with("count", PAGE);
            if let Some(id) = self.reached {
                params.push("maxId", id);
            }
            match issue.comments(&params).await {
                Ok(page) => {
                    self.is_complete = page.received < PAGE;
                    page.rows.into_iter().for_each(|comment| self.add_older(comment));
                }
                Err(error) => self.failure = Some(error),
            }
        }
    }

    /// Keeps a comment that was linked to, whatever its age or form.
    pub fn pin(&mut self, comment: Comment) {
        self.edits.insert(comment.id(), edits_in(&comment));
        if comment.has_content() {
            self.comments.insert(comment.id(), comment);
        }
    }

    fn add_older(&mut self, comment: Comment) {
        // Sources disagree on whether `maxId` is inclusive.
        if self.reached.replace(comment.id()) == Some(comment.id()) {
            return;
        }
        if is_notice(&comment) {
            self.notices += 1;
            return;
        }
        if comment.has_content() {
            // One huge comment is shortened, and so must not keep the others from being read.
            let most = self.tokens_left / 2 + 1;
            let tokens = (cost(comment.content(), most) + TOKENS_AROUND_A_COMMENT).min(most);
            self.tokens_left = self.tokens_left.saturating_sub(tokens);
        }
        self.pin(comment);
    }
}
