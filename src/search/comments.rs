//! An issue's comments, perhaps only those that hold some words. Backlog cannot filter them, so it is done here.

use crate::backlog::{Comment, Handle, Id, IssueRoute, Params, Result};
use crate::text::caseless;

const PAGE: usize = 100;
/// Pages that one search by words reads.
const MAX_PAGES: usize = 20;

/// Which comments are wanted. The bounds themselves are not, since the caller has seen them.
pub struct CommentQuery<'a> {
    pub min_id: Option<Id>,
    pub max_id: Option<Id>,
    /// Backlog's default is newest first.
    pub oldest_first: Option<bool>,
    /// Backlog's default is 20.
    pub count: Option<usize>,
    pub words: Option<&'a str>,
}

pub struct FoundComments {
    pub comments: Vec<Comment>,
    /// The last entry that was looked at, if there may be more after it.
    pub more_beyond: Option<Id>,
}

pub async fn find_comments(issue: &Handle<IssueRoute>, mut query: CommentQuery<'_>) -> Result<FoundComments> {
    let wanted = query.count.unwrap_or(20);
    let words: Vec<_> =
        caseless(query.words.unwrap_or_default()).split_whitespace().map(str::to_owned).collect();
    let mut page_size = if words.is_empty() { query.count } else { Some(PAGE) };
    let mut found = FoundComments { comments: Vec::new(), more_beyond: None };
    for _ in 0..MAX_PAGES {
        let page = issue.comments(&query.params(page_size)).await?;
        let last = page.rows.last().map(Comment::id);
        found.more_beyond = last.filter(|_| page.received >= page_size.unwrap_or(wanted));
        let is_bound = |comment: &Comment| [query.min_id, query.max_id].contains(&Some(comment.id()));
        for comment in page.rows.into_iter().filter(|comment| !is_bound(comment) && holds(comment, &words)) {
            if found.comments.len() == wanted {
                found.more_beyond = found.comments.last().map(Comment::id);
                return Ok(found);
            }
            found.comments.push(comment);
        }
        // Where Backlog includes the bounds, they took the place of comments that are still to be read.
        if found.comments.len() == wanted || found.more_beyond.is_none() {
            break;
        }
        *if query.oldest_first == Some(true) { &mut query.min_id } else { &mut query.max_id } = last;
        page_size = Some(PAGE);
    }
    Ok(found)
}

impl CommentQuery<'_> {
    fn params(&self, count: Option<usize>) -> Params {
        let order = self.oldest_first.map(|oldest_first| if oldest_first { "asc" } else { "desc" });
        Params::of(
            &serde_json::json!({"minId": self.min_id, "maxId": self.max_id, "count": count, "order": order}),
        )
    }
}

/// Whether each word is in the comment's text or in what it changed.
fn holds(comment: &Comment, words: &[String]) -> bool {
    if words.is_empty() {
        return true;
    }
    let changed = comment.changes().flat_map(|change| [change.old_value(), change.new_value()]);
    let texts: Vec<_> = [comment.content()].into_iter().chain(changed).map(caseless).collect();
    words.iter().all(|word| texts.iter().any(|text| text.contains(word)))
}
