//! Ranking candidates. Each part of the pull request gets a BM25 score over the candidate's title and
//! body, and the scores are mixed.
//!
//! With a title that scores 6 and 3 on two issues, and file names that score 0 and 2, the issues'
//! relevance is 6/(6+d) and 3/(6+d) + FILES × 2/(2+d), where d is `DAMPING`. Age and status then scale it.

use std::collections::HashMap;

use super::pool::{Entry, Pool};
use super::query::Signal;

/// What a match in a candidate's title is worth beside one in its body.
const IN_TITLE: f32 = 7.0;
/// BM25's `k1`, and its `b` for the title and for the body.
const SATURATION: f32 = 2.0;
const TITLE_LENGTH_EFFECT: f32 = 0.5;
const BODY_LENGTH_EFFECT: f32 = 0.75;
const WEAK_TERM: f32 = 0.7;

/// The weight of each part of the pull request, beside its title.
const KEYWORDS: f32 = 0.8;
const BRANCH: f32 = 0.3;
const BODY: f32 = 0.5;
const FILES: f32 = 0.25;
/// A signal is scaled by its best score plus this, so that one which matches only by chance stays small.
const DAMPING: f32 = 2.0;
/// What a candidate gains if the query has every word of its title.
const TITLE_COVERED: f32 = 0.7;

/// The most that being the newest adds.
const RECENCY: f32 = 0.3;
/// What a closed issue keeps. Follow-up work does meet closed issues, so a clear match must still win.
const CLOSED: f32 = 0.7;
/// What each better row of the same project takes off, so that a quiet project's best row shows.
const CROWDING: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub struct Scored {
    /// The candidate's number in the pool.
    pub at: usize,
    /// By its words alone.
    pub(super) relevance: f32,
    /// With its age and status.
    pub(super) score: f32,
}

impl Signal {
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Title => 1.0,
            Self::Keywords => KEYWORDS,
            Self::Branch => BRANCH,
            Self::Body => BODY,
            Self::Files => FILES,
        }
    }
}

impl Pool<'_> {
    /// The candidates that match, best first.
    pub fn ranked(&self) -> Vec<Scored> {
        let relevance = self.relevance();
        let mut newest_first: Vec<_> = (0..self.entries.len()).collect();
        newest_first.sort_by(|a, b| self.entries[*b].updated.cmp(&self.entries[*a].updated));
        let mut ranked = Vec::new();
        for (newer, at) in newest_first.into_iter().enumerate() {
            let entry = &self.entries[at];
            if self.is_match(entry) {
                let recency = 1.0 + RECENCY / (1.0 + 4.0 * newer as f32 / self.entries.len() as f32);
                let status = if entry.is_closed { CLOSED } else { 1.0 };
                ranked.push(Scored { at, relevance: relevance[at], score: relevance[at] * recency * status });
            }
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.spread_over_projects(ranked)
    }

    fn spread_over_projects(&self, ranked: Vec<Scored>) -> Vec<Scored> {
        let mut rows_above = HashMap::new();
        let mut spread = Vec::new();
        for row in ranked {
            let above = rows_above.entry(self.entries[row.at].project).or_insert(0.0);
            spread.push((row.score / (1.0 + CROWDING * *above), row));
            *above += 1.0;
        }
        spread.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        spread.into_iter().map(|(_, row)| row).collect()
    }

    fn relevance(&self) -> Vec<f32> {
        let scores = self.scores_by_signal();
        let best = Signal::ALL.map(|signal| scores.iter().map(|of| of[signal as usize]).fold(0.0, f32::max));
        let mix = |(scores, entry): (&[f32; 5], &Entry)| {
            let scaled = Signal::ALL
                .map(|signal| signal.weight() * scores[signal as usize] / (best[signal as usize] + DAMPING));
            scaled.iter().sum::<f32>() * (1.0 + TITLE_COVERED * entry.title_covered)
        };
        scores.iter().zip(&self.entries).map(mix).collect()
    }

    /// For each candidate, its BM25 score for each signal.
    fn scores_by_signal(&self) -> Vec<[f32; 5]> {
        let weights = self.term_weights();
        let mean = |length: fn(&Entry) -> usize| {
            (self.entries.iter().map(length).sum::<usize>() as f32 / self.entries.len() as f32).max(1.0)
        };
        let (mean_title, mean_body) = (mean(|entry| entry.title.len()), mean(|entry| entry.body_length));
        let score = |entry: &Entry| {
            let title_norm = 1.0 + TITLE_LENGTH_EFFECT * (entry.title.len() as f32 / mean_title - 1.0);
            let body_norm = 1.0 + BODY_LENGTH_EFFECT * (entry.body_length as f32 / mean_body - 1.0);
            let mut scores = [0.0; 5];
            for held in &entry.held {
                let frequency = IN_TITLE * held.in_title / title_norm + held.in_body / body_norm;
                for signal in &self.terms[held.term].signals {
                    scores[*signal as usize] += weights[held.term] * frequency / (frequency + SATURATION);
                }
            }
            scores
        };
        self.entries.iter().map(score).collect()
    }

    /// How rare each term is. The pool was fetched by these very terms, so it overstates how common they
    /// are. The sample does not, but is small. Each has half the say.
    pub(super) fn term_weights(&self) -> Vec<f32> {
        let in_pool = self.rarity(self.entries.iter());
        let sample = self.entries.iter().filter(|entry| entry.in_sample);
        let in_sample =
            if sample.clone().next().is_some() { self.rarity(sample) } else { vec![1.0; in_pool.len()] };
        let weight = |at: usize| {
            let rarity = in_pool[at].midpoint(in_sample[at]);
            if self.terms[at].weak { rarity * WEAK_TERM } else { rarity }
        };
        (0..self.terms.len()).map(weight).collect()
    }

    /// BM25's inverse document frequency of each term.
    fn rarity<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Vec<f32> {
        let (mut count, mut holders) = (0.0, vec![0.0_f32; self.terms.len()]);
        for entry in entries {
            count += 1.0;
            entry.held.iter().for_each(|held| holders[held.term] += 1.0);
        }
        holders.into_iter().map(|holders| ((count + 1.0) / (holders + 0.5)).ln()).collect()
    }
}
