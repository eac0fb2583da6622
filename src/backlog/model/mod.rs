//! The things that the code reasons about.
//!
//! Each wraps Backlog's raw JSON, which `RESPONSE_FORMAT=full` returns. Only a thing's identity is
//! required: Backlog leaves almost any other field null or out, and it then reads as empty.

mod comment;
mod file;
mod issue;
mod page;

pub use comment::{ChangedField, Comment, DocumentComment};
pub use file::File;
pub use issue::Issue;
pub use page::{Page, PageId};
