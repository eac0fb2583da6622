//! What is known of a change: its issue's words, and its pull request's where there is one.

use super::names::is_unasked_record;
use crate::text::{PullRequest, Query, caseless};

pub struct Change<'a> {
    pub(super) query: Query,
    /// The summary and the pull request's title.
    headline: String,
    pub(super) keywords: &'a [String],
    /// All that the issue and the pull request say, in which places are cited and names are used.
    pub(super) texts: Vec<&'a str>,
}

impl<'a> Change<'a> {
    pub fn new(summary: &str, description: &str, pull: &PullRequest<'a>, texts: Vec<&'a str>) -> Self {
        Self {
            query: Query::of_change(summary, description, pull),
            headline: format!("{summary}\n{}", pull.title),
            keywords: pull.keywords,
            texts: texts.into_iter().chain([pull.title, pull.body]).collect(),
        }
    }

    /// Whether a name is that of a record, such as a test sheet, of a kind that the change does not speak of.
    pub fn has_no_use_for(&self, name: &str) -> bool {
        is_unasked_record(name, &self.headline)
    }

    /// Whether any of its texts holds this name.
    pub fn names(&self, name: &str) -> bool {
        let name = caseless(name);
        self.texts.iter().any(|text| caseless(text).contains(&name))
    }

    /// For finding a document by some words alone.
    pub fn of_words(words: &'a str) -> Self {
        Self::new(words, "", &PullRequest::default(), vec![words])
    }
}
