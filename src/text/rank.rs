//! Ranking a search's candidates: by their words, and then by their age, status and project.

use std::collections::HashMap;

use super::pool::Pool;

/// The most that being the newest adds.
const RECENCY: f32 = 0.3;
/// What a closed issue keeps. Follow-up work does meet closed issues, so a clear match must still win.
const CLOSED: f32 = 0.7;
/// What being the author's open issue multiplies a score by.
const AUTHORS: f32 = 2.5;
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

impl Pool<'_> {
    /// The candidates that match, best first.
    pub fn ranked(&self) -> Vec<Scored> {
        let relevance = self.scorer.relevance(&self.term_weights());
        let mut newest_first: Vec<_> = (0..self.entries.len()).collect();
        newest_first.sort_by(|a, b| self.entries[*b].updated.cmp(&self.entries[*a].updated));
        let mut ranked = Vec::new();
        for (newer, at) in newest_first.into_iter().enumerate() {
            let entry = &self.entries[at];
            if self.scorer.is_match(at) {
                let recency = 1.0 + RECENCY / (1.0 + 4.0 * newer as f32 / self.entries.len() as f32);
                let status = if entry.is_closed { CLOSED } else { 1.0 };
                let author = if entry.is_authors { AUTHORS } else { 1.0 };
                let score = relevance[at] * recency * status * author;
                ranked.push(Scored { at, relevance: relevance[at], score });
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

    /// How rare each term is. The pool was fetched by these very terms, so it overstates how common they
    /// are. The sample does not, but is small. Each has half the say.
    pub(super) fn term_weights(&self) -> Vec<f32> {
        let in_pool = self.scorer.rarity(self.scorer.texts.iter());
        let has_sample = self.sample().next().is_some();
        let in_sample = if has_sample { self.scorer.rarity(self.sample()) } else { vec![1.0; in_pool.len()] };
        self.scorer.weights(in_pool.into_iter().zip(in_sample).map(|(pool, sample)| pool.midpoint(sample)))
    }
}
