//! One thing to paste or commit, under the place where it goes.

use std::fmt;

pub struct Piece {
    /// A field of a form, or the path of a file.
    pub place: &'static str,
    /// What to do with it.
    pub note: String,
    /// The language of its code block.
    pub syntax: &'static str,
    pub content: String,
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place, note, syntax, content } = self;
        write!(f, "## {place}\n\n{note}")?;
        if content.is_empty() {
            return Ok(());
        }
        write!(f, "\n\n```{syntax}\n{}\n```", content.trim_end())
    }
}
