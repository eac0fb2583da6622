//! Folding, terms and ranking, for Japanese and English. Nothing here does I/O.

mod fold;
mod matcher;
mod passage;
mod query;
mod rank;
mod script;
pub mod tokens;

pub use fold::fold;
pub use passage::{EXCERPT_CHARS, passage};
pub use query::{Probe, Query, is_change_kind};
pub use rank::{Candidate, Pool};
pub use script::{Script, script};
