//! Comments as the whole of an answer.

use serde_json::Value;

use super::context::unread_for;
use super::follow_up::{CommentBound, FollowUp};
use super::marks::explain_marks;
use super::node::Node;
use super::unread::{Source, Why};
use super::{Presenter, Reply, Shape};
use crate::backlog::DocumentComment;
use crate::budget::Fill;
use crate::review::Gap;
use crate::search::FoundComments;

impl Presenter {
    pub fn document_comments(&self, comments: Vec<DocumentComment>) -> Value {
        self.compact(Shape::DocumentComment, comments.into_iter().map(DocumentComment::into_raw).collect())
    }

    /// `links` are what the comments cite.
    pub fn issue_comments(&self, found: FoundComments, links: Vec<Gap>, oldest_first: bool) -> Reply {
        let rows = found.comments.into_iter().map(|comment| self.compact(Shape::Comment, comment.into_raw()));
        let mut rows = Vec::from_iter(rows.map(Node::from));
        if self.is_compact() {
            explain_marks(&mut rows);
        }
        let bound =
            found.more_beyond.map(if oldest_first { CommentBound::After } else { CommentBound::Before });
        let next_page = bound
            .map(CommentBound::argument)
            .map(|(name, id)| format!("More may follow: repeat with {name}={id}."));
        let further = bound.map(|bound| {
            Source::new("Further comments", FollowUp::NextComments(bound)).unread(Why::NextPage)
        });
        let unread = further.into_iter().chain(links.into_iter().flat_map(unread_for));
        Reply::of(Node::list(Fill::FromStart, rows)).with_next_page(next_page).with_unread(unread)
    }
}
