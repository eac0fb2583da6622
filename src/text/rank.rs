//! Ranking candidates against a query, by BM25 over a title and a body.

use std::collections::HashMap;

use super::fold::unfolded_offset;
use super::matcher::{Field, Matcher, OTHER_FORM};
use super::passage;
use super::query::Query;

const TITLE_WEIGHT: f32 = 5.0;
/// BM25's `k1`, and its `b` for the title and the body.
const SATURATION: f32 = 2.0;
const LENGTH_EFFECT: [f32; 2] = [0.5, 0.75];
/// The most that being the newest adds.
const RECENCY: f32 = 0.3;
/// What each better row of the same project takes off, so that a quiet project's best row shows.
const CROWDING: f32 = 0.03;

pub struct Candidate<'a> {
    pub title: &'a str,
    pub body: &'a str,
    /// A timestamp that sorts as text.
    pub updated: &'a str,
    pub project: u64,
}

struct Entry {
    /// For each term, its matches in the title and in the body.
    matches: Vec<[f32; 2]>,
    lengths: [f32; 2],
    updated: String,
    project: u64,
    in_sample: bool,
}

impl Entry {
    fn has(&self, term: usize) -> bool {
        self.matches[term] != [0.0; 2]
    }
}

/// Candidates measured against one query. Each is known by the order in which it was added.
pub struct Pool<'q> {
    matchers: Vec<Matcher<'q>>,
    entries: Vec<Entry>,
}

impl<'q> Pool<'q> {
    pub fn new(query: &'q Query) -> Self {
        Self { matchers: query.terms.iter().map(Matcher::new).collect(), entries: Vec::new() }
    }

    pub fn add(&mut self, candidate: &Candidate<'_>) {
        let fields = [Field::new(candidate.title), Field::new(candidate.body)];
        self.entries.push(Entry {
            matches: self
                .matchers
                .iter()
                .map(|matcher| fields.each_ref().map(|field| matcher.weigh(field)))
                .collect(),
            lengths: fields.each_ref().map(|field| field.lower.len() as f32),
            updated: candidate.updated.to_owned(),
            project: candidate.project,
            in_sample: false,
        });
    }

    /// Marks a candidate as fetched without regard to the query. Those show how common a term is.
    pub fn mark_as_sample(&mut self, candidate: usize) {
        self.entries[candidate].in_sample = true;
    }

    /// How many titles hold every term that matters.
    pub fn full_titles(&self) -> usize {
        self.entries.iter().filter(|entry| self.title_has_all(entry)).count()
    }

    /// Whether a title says what the query says and little else, so that more candidates would not help.
    pub fn has_a_close_title(&self) -> bool {
        let length: usize = self.matchers.iter().map(|matcher| matcher.term.typed.len() + 1).sum();
        self.entries.iter().any(|entry| self.title_has_all(entry) && length as f32 >= 0.6 * entry.lengths[0])
    }

    /// The candidates that match, best first.
    pub fn ranked(&self) -> Vec<usize> {
        let count = self.entries.len() as f32;
        let weights = self.term_weights();
        let mean_lengths = [0, 1].map(|field| {
            (self.entries.iter().map(|entry| entry.lengths[field]).sum::<f32>() / count).max(1.0)
        });
        let relevance = |entry: &Entry| -> f32 {
            let norms = [0, 1]
                .map(|field| 1.0 + LENGTH_EFFECT[field] * (entry.lengths[field] / mean_lengths[field] - 1.0));
            let frequencies =
                entry.matches.iter().map(|[title, body]| TITLE_WEIGHT * title / norms[0] + body / norms[1]);
            frequencies
                .zip(&weights)
                .map(|(frequency, weight)| weight * frequency / (frequency + SATURATION))
                .sum()
        };

        let mut newest_first: Vec<_> = self.entries.iter().enumerate().collect();
        newest_first.sort_by(|a, b| b.1.updated.cmp(&a.1.updated));
        let matching = newest_first
            .into_iter()
            .enumerate()
            .filter(|(_, (_, entry))| self.strong_terms().any(|term| entry.has(term)));
        let score = |age: usize, entry| relevance(entry) * (1.0 + RECENCY / (1.0 + 4.0 * age as f32 / count));
        let mut scored: Vec<_> = matching.map(|(age, (at, entry))| (score(age, entry), at)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut above = HashMap::new();
        for (score, at) in &mut scored {
            let rows = above.entry(self.entries[*at].project).or_insert(0.0);
            *score /= 1.0 + CROWDING * *rows;
            *rows += 1.0;
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|scored| scored.1).collect()
    }

    /// The passage of `body` that holds the most of the query, or else its start.
    pub fn excerpt(&self, body: &str, chars: usize) -> String {
        let field = Field::new(body);
        let mut hits = Vec::new();
        for term in self.strong_terms() {
            hits.extend(self.matchers[term].hits(&field).into_iter().map(|(at, _)| (at, term)));
        }
        hits.sort_unstable();
        let terms_near = |first: usize| {
            let near = hits[first..].iter().take_while(|hit| hit.0 < hits[first].0 + chars * 3 / 4);
            near.fold(0u64, |terms, hit| terms | 1 << hit.1).count_ones()
        };
        let best = (0..hits.len()).rev().max_by_key(|first| terms_near(*first));
        let at = best.map_or(0, |first| unfolded_offset(body, hits[first].0));
        // Start with the sentence, or failing that the word, a little before the match.
        let earliest = body.floor_char_boundary(at.saturating_sub(chars / 4));
        let lead = &body[earliest..at];
        let after = |(at, mark): (usize, &str)| earliest + at + mark.len();
        let sentence = lead.rmatch_indices(['\n', '。']).next().map(after);
        let start = if earliest == 0 {
            0
        } else {
            sentence.or(lead.match_indices(' ').next().map(after)).unwrap_or(earliest)
        };
        passage(body, start, chars)
    }

    fn strong_terms(&self) -> impl Iterator<Item = usize> {
        (0..self.matchers.len()).filter(|term| !self.matchers[*term].term.weak)
    }

    fn title_has_all(&self, entry: &Entry) -> bool {
        self.strong_terms().all(|term| entry.matches[term][0] >= OTHER_FORM)
    }

    /// The pool was fetched by these very terms, so it overstates how common they are. The sample does not.
    fn term_weights(&self) -> Vec<f32> {
        let sample: Vec<_> = self.entries.iter().filter(|entry| entry.in_sample).collect();
        let all: Vec<_> = self.entries.iter().collect();
        let rarity = |entries: &[&Entry], term| {
            let holders = entries.iter().filter(|entry| entry.has(term)).count() as f32;
            (1.0 + (entries.len() as f32 - holders + 0.5) / (holders + 0.5)).ln()
        };
        let weigh = |(at, matcher): (usize, &Matcher<'_>)| {
            let rarity = (rarity(&all, at) + if sample.is_empty() { 1.0 } else { rarity(&sample, at) }) / 2.0;
            if matcher.term.weak { rarity / 2.0 } else { rarity }
        };
        self.matchers.iter().enumerate().map(weigh).collect()
    }
}
