//! Comments as the whole of an answer.

use serde_json::Value;

use super::context::unread_for;
use super::unread::{ToolCall, Unread};
use super::{Presenter, Reply, Shape};
use crate::backlog::{DocumentComment, Id};
use crate::review::Gap;
use crate::search::FoundComments;

impl Presenter {
    pub fn document_comments(&self, comments: Vec<DocumentComment>) -> Value {
        self.compact(Shape::DocumentComment, comments.into_iter().map(DocumentComment::into_raw).collect())
    }

    /// `call` is the one being answered. It reads on when given `bound`, which is `minId` or `maxId`.
    pub fn issue_comments(
        &self,
        found: FoundComments,
        links: Vec<Gap>,
        call: ToolCall,
        bound: &str,
    ) -> Reply {
        let rows = found.comments.into_iter().map(|comment| self.compact(Shape::Comment, comment.into_raw()));
        let next_page = found.more_beyond.map(|id| format!("More may follow: repeat with {bound}={id}."));
        let further = |id: Id| Unread {
            what: "Further comments".into(),
            why: "On the next page".into(),
            call: Some(call.with(bound, id.0.get())),
        };
        let unread = found.more_beyond.map(further).into_iter().chain(links.into_iter().flat_map(unread_for));
        Reply::new(Value::from_iter(rows)).with_next_page(next_page).with_unread(unread.collect())
    }
}
