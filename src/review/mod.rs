//! Finding the issue behind a pull request, and gathering what a reviewer needs to judge it.

mod context;
mod docs;
mod find;
mod keys;
mod links;
mod search;

pub use context::issue_in_context;
pub use docs::search_docs;
pub use find::{Filter, find_issues, named_issues};
pub use keys::{Mention, mentions};

/// What was found, and what the reader should know about it.
#[derive(Default)]
pub struct Noted<T> {
    pub found: T,
    pub notes: Vec<String>,
}
