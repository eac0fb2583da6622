//! Whether the best candidate stands so clearly above the rest that a reviewer may rely on it.

use super::pool::Pool;
use super::query::{Signal, Term};
use super::rank::Scored;
use super::scorer::Measured;

/// What each kind of evidence is worth at its best, in log odds, and how much is needed.
const LEAD: f32 = 6.0;
const RELEVANCE: f32 = 1.5;
const QUERY_COVERED: f32 = 2.0;
const TITLE_COVERED: f32 = 1.0;
const ENOUGH: f32 = 6.2;
/// A greater lead says only that the project is small.
const MAX_LEAD: f32 = 0.5;

/// Age and status alone are no reason to be sure, so the words must lead by this much.
const MIN_LEAD_IN_WORDS: f32 = 0.1;
/// Titles that share this much of their pairs of characters are near-identical.
const TWIN_TITLES: f64 = 0.85;
const RIVALS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Likely,
    /// It leads, but by too little unless something else points to it as well.
    Leads,
    Guess,
}

impl Pool<'_> {
    /// The verdict on the first of `ranked`.
    pub fn verdict(&self, ranked: &[Scored]) -> Verdict {
        let Some((first, others)) = ranked.split_first() else { return Verdict::Guess };
        let entry = &self.scorer.texts[first.at];
        let lead = |of: fn(&Scored) -> f32| 1.0 - others.iter().map(of).fold(0.0, f32::max) / of(first);
        let is_twin = |rival: &Scored| {
            strsim::sorensen_dice(&entry.title, &self.scorer.texts[rival.at].title) >= TWIN_TITLES
        };
        if lead(|row| row.relevance) < MIN_LEAD_IN_WORDS || others.iter().take(RIVALS).any(is_twin) {
            return Verdict::Guess;
        }
        let evidence = LEAD * lead(|row| row.score).min(MAX_LEAD)
            + RELEVANCE * first.relevance / self.weight_of_signals()
            + QUERY_COVERED * self.query_covered(entry)
            + TITLE_COVERED * entry.title_covered.midpoint(entry.title_in_headline);
        if evidence >= ENOUGH { Verdict::Likely } else { Verdict::Leads }
    }

    fn weight_of_signals(&self) -> f32 {
        let is_given = |signal: &Signal| self.scorer.terms.iter().any(|term| term.signals.contains(signal));
        Signal::ALL.into_iter().filter(is_given).map(Signal::weight).sum()
    }

    /// The share of the pull request's title that the candidate holds, by rarity. A word that is only in
    /// its body counts half. Keywords count where they help, since they may be a list of alternatives.
    fn query_covered(&self, entry: &Measured) -> f32 {
        let weights = self.term_weights();
        let share = |counts: fn(&Term) -> bool| {
            let (mut whole, mut covered) = (f32::EPSILON, 0.0);
            for at in (0..self.scorer.terms.len()).filter(|at| counts(&self.scorer.terms[*at])) {
                whole += weights[at];
                if let Some(found) = entry.frequency_of(at) {
                    let anywhere = (found.in_title + found.in_body).min(1.0);
                    covered += weights[at] * found.in_title.min(1.0).midpoint(anywhere);
                }
            }
            covered / whole
        };
        share(|term| term.signals.contains(&Signal::Title)).max(share(Term::is_headline))
    }
}
