//! Folding, terms, the glossary and ranking, for Japanese and English. Nothing here does I/O.

mod excerpt;
mod fold;
mod glossary;
pub mod markdown;
pub mod markup;
pub mod mask;
mod matcher;
mod okurigana;
mod passage;
mod pattern;
mod pool;
mod probe;
mod query;
mod rank;
mod scorer;
mod script;
pub mod tokens;
mod verdict;
mod word_list;

pub use fold::{caseless, comparable, fold};
pub use passage::{EXCERPT_CHARS, passage};
pub use pool::{Candidate, Pool};
pub use probe::Probe;
pub use query::{PullRequest, Query, is_change_kind};
pub use scorer::{Score, Scorer};
pub use script::{Language, LanguageMix, Script, script};
pub use verdict::Verdict;
pub use word_list::{has_any, starts_with_any};
