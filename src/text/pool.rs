//! Candidates, each measured against one query as it arrives.

use super::matcher::{Field, Hit, Matcher, OTHER_FORM};
use super::probe::Probe;
use super::query::{Query, Signal, Term, is_stop_word};
use super::script::{Language, Script, script};

/// A translation may be the wrong sense of a word, so it is worth less than the word itself.
const TRANSLATED: f32 = OTHER_FORM;
/// A pull request's body and files have many terms, so they are sought only this far into a description.
const BYTES_FOR_DETAILS: usize = 8192;

#[derive(Clone, Copy, Default)]
pub struct Candidate<'a> {
    pub title: &'a str,
    pub body: &'a str,
    /// A timestamp that sorts as text.
    pub updated: &'a str,
    pub project: u64,
    pub is_closed: bool,
}

/// How much of one term a candidate holds: the worth of its matches, summed.
pub(super) struct Held {
    pub term: usize,
    pub in_title: f32,
    pub in_body: f32,
    /// Which of the term's patterns matched, a bit for each.
    patterns: u8,
}

pub(super) struct Entry {
    pub held: Vec<Held>,
    pub title: String,
    pub body_length: usize,
    /// The share of the title's words that the query has too.
    pub title_covered: f32,
    /// The same, counting only the query's title and keywords.
    pub title_in_headline: f32,
    pub updated: String,
    pub project: u64,
    pub is_closed: bool,
    pub in_sample: bool,
    /// Backlog found a term in text that we do not see, which for an issue is its comments.
    pub matched_unseen: bool,
}

impl Entry {
    pub fn holding(&self, term: usize) -> Option<&Held> {
        self.held.iter().find(|held| held.term == term)
    }
}

/// Each candidate is known by the order in which it was added.
pub struct Pool<'q> {
    pub(super) terms: &'q [Term],
    /// For each term, one for each of its patterns.
    matchers: Vec<Vec<Matcher<'q>>>,
    pub(super) entries: Vec<Entry>,
}

impl<'q> Pool<'q> {
    pub fn new(query: &'q Query) -> Self {
        let matchers = query.terms.iter().map(|term| term.patterns.iter().map(Matcher::new).collect());
        Self { terms: &query.terms, matchers: matchers.collect(), entries: Vec::new() }
    }

    pub fn add(&mut self, candidate: &Candidate<'_>) {
        let (title, body) = (Field::new(candidate.title), Field::new(candidate.body));
        let mut covered = vec![false; title.lower.len()];
        let mut in_headline = covered.clone();
        let mut all_held = Vec::new();
        for (at, term) in self.terms.iter().enumerate() {
            let reach = if term.is_headline() { usize::MAX } else { BYTES_FOR_DETAILS };
            let mut held = Held { term: at, in_title: 0.0, in_body: 0.0, patterns: 0 };
            for (pattern, matcher) in self.matchers_for(at, title.language) {
                let (in_title, in_body) = (matcher.hits(&title, reach), matcher.hits(&body, reach));
                if in_title.is_empty() && in_body.is_empty() {
                    continue;
                }
                let factor = if pattern == 0 { 1.0 } else { TRANSLATED };
                let worth = |hits: &[Hit]| factor * hits.iter().map(|hit| hit.worth).sum::<f32>();
                // Two translations may match the same text, so the best one stands for all.
                held.in_title = held.in_title.max(worth(&in_title));
                held.in_body = held.in_body.max(worth(&in_body));
                held.patterns |= 1 << pattern;
                for hit in in_title {
                    if term.is_headline() {
                        in_headline[hit.place.clone()].fill(true);
                    }
                    covered[hit.place].fill(true);
                }
            }
            all_held.extend((held.patterns != 0).then_some(held));
        }
        let title_covered = share_covered(&title.lower, &covered);
        let title_in_headline =
            if in_headline == covered { title_covered } else { share_covered(&title.lower, &in_headline) };
        self.entries.push(Entry {
            held: all_held,
            title_covered,
            title_in_headline,
            title: title.lower,
            body_length: body.lower.len(),
            updated: candidate.updated.to_owned(),
            project: candidate.project,
            is_closed: candidate.is_closed,
            in_sample: false,
            matched_unseen: false,
        });
    }

    /// A term's numbered patterns. Japanese text is full of English names that translate nothing, so
    /// translations into English are tried only where the title is English.
    pub(super) fn matchers_for(
        &self,
        term: usize,
        title: Language,
    ) -> impl Iterator<Item = (usize, &Matcher<'q>)> {
        self.matchers[term].iter().enumerate().filter(move |(pattern, matcher)| {
            *pattern == 0 || matcher.pattern.language == Language::Japanese || title == Language::English
        })
    }

    /// Marks a candidate as fetched without regard to the query. Those show how common a term is.
    pub fn mark_as_sample(&mut self, at: usize) {
        self.entries[at].in_sample = true;
    }

    /// Records that Backlog answered `probe` with this candidate. If the keyword is nowhere in its text,
    /// it is in a comment, and counts as one loose match in the body.
    pub fn mark_as_found(&mut self, at: usize, candidate: &Candidate<'_>, probe: &Probe) {
        let entry = &mut self.entries[at];
        let keyword = || Field::new(&probe.keyword).lower;
        let shows_keyword = |text| Field::new(text).lower.contains(&keyword());
        if entry.holding(probe.term).is_none()
            && ![candidate.title, candidate.body].into_iter().any(shows_keyword)
        {
            entry.held.push(Held { term: probe.term, in_title: 0.0, in_body: OTHER_FORM, patterns: 0 });
            entry.matched_unseen = true;
        }
    }

    pub fn matched_unseen(&self, at: usize) -> bool {
        self.entries[at].matched_unseen
    }

    /// The share of the sample that holds this probe's own pattern, if there is a sample.
    pub(super) fn share_of_sample(&self, probe: &Probe) -> Option<f32> {
        let sample = || self.entries.iter().filter(|entry| entry.in_sample);
        let holds = |entry: &&Entry| {
            entry.holding(probe.term).is_some_and(|held| held.patterns & 1 << probe.pattern != 0)
        };
        sample().next().map(|_| sample().filter(holds).count() as f32 / sample().count() as f32)
    }

    pub fn is_in_a_title(&self, probe: &Probe) -> bool {
        self.entries.iter().any(|entry| entry.holding(probe.term).is_some_and(|held| held.in_title > 0.0))
    }

    pub fn has_a_match(&self) -> bool {
        self.entries.iter().any(|entry| self.is_match(entry))
    }

    pub(super) fn is_match(&self, entry: &Entry) -> bool {
        entry.held.iter().any(|held| !self.terms[held.term].weak)
    }

    /// How many titles hold every term that matters.
    pub fn full_titles(&self) -> usize {
        self.entries.iter().filter(|entry| self.title_has_all(entry)).count()
    }

    /// Whether a title says what the query says and little else, so that more candidates would not help.
    pub fn has_a_close_title(&self) -> bool {
        self.entries.iter().any(|entry| entry.title_in_headline >= 0.6 && self.title_has_all(entry))
    }

    fn title_has_all(&self, entry: &Entry) -> bool {
        let matters = |term: &Term| term.signals.contains(&Signal::Title) && !term.weak && !term.derived;
        let mut needed = (0..self.terms.len()).filter(|at| matters(&self.terms[*at])).peekable();
        needed.peek().is_some()
            && needed
                .all(|term| entry.holding(term).is_some_and(|held| held.in_title >= OTHER_FORM * TRANSLATED))
    }
}

/// The share of a title's bytes that are `covered`, leaving out grammar and punctuation.
fn share_covered(title: &str, covered: &[bool]) -> f32 {
    if !covered.contains(&true) {
        return 0.0;
    }
    let is_between_words = |c: char| !c.is_alphanumeric() || script(c) == Script::Hiragana;
    let (mut start, mut bytes, mut covered_bytes) = (0, 0, 0);
    for piece in title.split_inclusive(is_between_words) {
        let word = piece.trim_end_matches(is_between_words);
        if !is_stop_word(word) {
            bytes += word.len();
            covered_bytes += covered[start..start + word.len()].iter().filter(|covered| **covered).count();
        }
        start += piece.len();
    }
    covered_bytes as f32 / bytes.max(1) as f32
}
