//! A document among those of an issue.

use crate::document::Document;

/// Names and words are looked for in this many blocks of a document.
pub(super) const MAX_BLOCKS_SEARCHED: usize = 20_000;

/// A file or a page to choose from.
pub struct Source<'a> {
    pub name: &'a str,
    pub document: &'a Document,
    pub supplied: Supplied,
    /// The links to it in the issue's texts, as they were written.
    pub links: &'a [String],
    /// The blocks that its previous version did not have.
    pub added: &'a [usize],
}

/// How a document came to be among an issue's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Supplied {
    /// The issue or the pull request attaches, links or names it.
    ByIssue,
    /// Its parent does, and perhaps for a sibling's sake.
    ByAncestor,
    /// It is one of the repository's sources.
    BySources,
    /// It lies below a folder.
    Found,
}
