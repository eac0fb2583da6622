//! An issue's history, read from the newest entry backwards.
//!
//! Every change of a field is a comment too, so a whole page may hold no discussion.

use std::collections::BTreeMap;

use super::edits::{Edit, edits_in};
use super::notices::is_notice;
use crate::backlog::{Comment, Id, Listing};
use crate::text::tokens::cost;

/// The most comments that Backlog gives at once.
pub(super) const PAGE: usize = 100;
/// What a comment's id, author and date cost beside its text.
const TOKENS_AROUND_A_COMMENT: usize = 40;

#[derive(Default)]
pub(super) struct Discussion {
    /// What people wrote, by id.
    pub comments: BTreeMap<Id, Comment>,
    /// By the id of the entry that made them.
    pub edits: BTreeMap<Id, Vec<Edit>>,
    /// What machines posted, newest first.
    pub notices: Vec<Comment>,
    /// The oldest entry that paging has reached.
    pub reached: Option<Id>,
    pub pages_read: usize,
    pub is_complete: bool,
    tokens_left: usize,
}

impl Discussion {
    /// Paging stops once the comments read would fill `max_tokens`.
    pub fn new(max_tokens: usize) -> Self {
        Self { tokens_left: max_tokens, ..Self::default() }
    }

    pub fn wants_more(&self) -> bool {
        !self.is_complete && self.tokens_left > 0
    }

    pub fn add_older_page(&mut self, page: &Listing<Comment>) {
        let reached_before = self.reached;
        page.rows.iter().for_each(|comment| self.add_older(comment));
        self.pages_read += 1;
        self.is_complete = page.received < PAGE;
        if self.reached == reached_before {
            self.tokens_left = 0;
        }
    }

    /// Keeps a comment whatever its age or form.
    pub fn keep(&mut self, comment: &Comment) {
        self.edits.insert(comment.id(), edits_in(comment));
        if comment.has_content() {
            self.comments.insert(comment.id(), comment.clone());
        }
    }

    fn add_older(&mut self, comment: &Comment) {
        // Sources disagree on whether `maxId` is inclusive.
        if self.reached.replace(comment.id()) == Some(comment.id()) {
            return;
        }
        if is_notice(comment) {
            self.notices.push(comment.clone());
            return;
        }
        if comment.has_content() {
            // One huge comment is shortened, and so must not keep the others from being read.
            let most = self.tokens_left / 2 + 1;
            let tokens = (cost(comment.content(), most) + TOKENS_AROUND_A_COMMENT).min(most);
            self.tokens_left = self.tokens_left.saturating_sub(tokens);
        }
        self.keep(comment);
    }
}
