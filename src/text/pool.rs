//! The candidates of a search, with what is known of them besides their words.

use super::matcher::{Field, OTHER_FORM};
use super::probe::Probe;
use super::query::{Query, Signal, Term};
use super::scorer::{Measured, Scorer, TRANSLATED, TermFrequency};

#[derive(Clone, Copy, Default)]
pub struct Candidate<'a> {
    pub title: &'a str,
    pub body: &'a str,
    /// A timestamp that sorts as text.
    pub updated: &'a str,
    pub project: u64,
    pub is_closed: bool,
}

pub(super) struct Entry {
    pub updated: String,
    pub project: u64,
    pub is_closed: bool,
    pub in_sample: bool,
    /// Whether it is open work of the change's author.
    pub is_authors: bool,
    /// Backlog found a term in text that we do not see, which for an issue is its comments.
    pub matched_unseen: bool,
}

/// Each candidate is known by the order in which it was added.
pub struct Pool<'q> {
    pub(super) scorer: Scorer<'q>,
    pub(super) entries: Vec<Entry>,
}

impl<'q> Pool<'q> {
    pub fn new(query: &'q Query) -> Self {
        Self { scorer: Scorer::new(query), entries: Vec::new() }
    }

    pub fn add(&mut self, candidate: &Candidate<'_>) {
        self.scorer.add(candidate.title, candidate.body);
        self.entries.push(Entry {
            updated: candidate.updated.to_owned(),
            project: candidate.project,
            is_closed: candidate.is_closed,
            in_sample: false,
            is_authors: false,
            matched_unseen: false,
        });
    }

    /// The passage of `body` that holds the most of the query, or else its start.
    pub fn excerpt(&self, body: &str, chars: usize) -> String {
        self.scorer.excerpt(body, chars)
    }

    /// The candidates that were fetched without regard to the query.
    pub(super) fn sample(&self) -> impl Iterator<Item = &Measured> {
        self.scorer.texts.iter().zip(&self.entries).filter(|(_, entry)| entry.in_sample).map(|(text, _)| text)
    }

    /// Marks a candidate as fetched without regard to the query. Those show how common a term is.
    pub fn mark_as_sample(&mut self, at: usize) {
        self.entries[at].in_sample = true;
    }

    /// Marks a candidate as open, and assigned to the author of the change.
    pub fn mark_as_authors(&mut self, at: usize) {
        self.entries[at].is_authors = true;
    }

    /// Records that Backlog answered `probe` with this candidate. If the keyword is nowhere in its text,
    /// it is in a comment, and counts as one loose match in the body.
    pub fn mark_as_found(&mut self, at: usize, candidate: &Candidate<'_>, probe: &Probe) {
        let entry = &mut self.scorer.texts[at];
        let keyword = || Field::new(&probe.keyword).lower;
        let shows_keyword = |text| Field::new(text).lower.contains(&keyword());
        if entry.frequency_of(probe.term).is_none()
            && ![candidate.title, candidate.body].into_iter().any(shows_keyword)
        {
            entry.frequencies.push(TermFrequency {
                term: probe.term,
                in_title: 0.0,
                in_body: OTHER_FORM,
                patterns: 0,
            });
            self.entries[at].matched_unseen = true;
        }
    }

    pub fn matched_unseen(&self, at: usize) -> bool {
        self.entries[at].matched_unseen
    }

    /// The share of the sample that holds this probe's own pattern, if there is a sample.
    pub fn share_of_sample(&self, probe: &Probe) -> Option<f32> {
        let sample = || self.sample();
        let holds = |entry: &&Measured| {
            entry.frequency_of(probe.term).is_some_and(|found| found.patterns & 1 << probe.pattern != 0)
        };
        sample().next().map(|_| sample().filter(holds).count() as f32 / sample().count() as f32)
    }

    pub fn is_in_a_title(&self, probe: &Probe) -> bool {
        self.scorer
            .texts
            .iter()
            .any(|entry| entry.frequency_of(probe.term).is_some_and(|found| found.in_title > 0.0))
    }

    pub fn has_a_match(&self) -> bool {
        (0..self.entries.len()).any(|at| self.scorer.is_match(at))
    }

    /// How many titles hold every term that matters.
    pub fn full_titles(&self) -> usize {
        self.scorer.texts.iter().filter(|entry| self.title_has_all(entry)).count()
    }

    /// Whether a title says what the query says and little else, so that more candidates would not help.
    pub fn has_a_close_title(&self) -> bool {
        self.scorer.texts.iter().any(|entry| entry.title_in_headline >= 0.6 && self.title_has_all(entry))
    }

    fn title_has_all(&self, entry: &Measured) -> bool {
        let matters = |term: &Term| term.signals.contains(&Signal::Title) && !term.weak && !term.derived;
        let mut needed =
            (0..self.scorer.terms.len()).filter(|at| matters(&self.scorer.terms[*at])).peekable();
        needed.peek().is_some()
            && needed.all(|term| {
                entry.frequency_of(term).is_some_and(|found| found.in_title >= OTHER_FORM * TRANSLATED)
            })
    }
}
