//! How well any texts, each a title and a body, match a query. Each part of the query gets a BM25 score, and the
//! scores are mixed.
//!
//! With a title that scores 6 and 3 on two texts, and file names that score 0 and 2, the texts' relevance is
//! 6/(6+d) and 3/(6+d) + FILES × 2/(2+d), where d is `DAMPING`.

use std::borrow::Cow;

use super::mask::MASK;
use super::matcher::{Field, Hit, Matcher, OTHER_FORM};
use super::query::{Query, Signal, Term, is_stop_word};
use super::script::{Language, Script, script};

/// A translation may be the wrong sense of a word, so it is worth less than the word itself.
pub(super) const TRANSLATED: f32 = OTHER_FORM;
/// A pull request's body and files have many terms, so they are sought only this far into a description.
const BYTES_FOR_DETAILS: usize = 8192;

/// What a match in a text's title is worth beside one in its body.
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
/// What a text gains if the query has every word of its title.
const TITLE_COVERED: f32 = 0.7;

/// How much of one term a text holds: the worth of its matches, summed.
pub(super) struct TermFrequency {
    pub term: usize,
    pub in_title: f32,
    pub in_body: f32,
    /// Which of the term's patterns matched, a bit for each.
    pub patterns: u8,
}

/// What a text holds of the query.
pub(super) struct Measured {
    pub frequencies: Vec<TermFrequency>,
    pub title: String,
    pub body_length: usize,
    /// The share of the title's words that the query has too.
    pub title_covered: f32,
    /// The same, counting only the query's title and keywords.
    pub title_in_headline: f32,
}

impl Measured {
    pub fn frequency_of(&self, term: usize) -> Option<&TermFrequency> {
        self.frequencies.iter().find(|found| found.term == term)
    }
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

#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// Beside the best of the texts. It orders them, and does not tell whether any is good.
    pub relevance: f32,
    /// How much it holds of the terms that matter, where 1 is a term that only this text holds, and holds fully.
    pub strength: f32,
    /// The share of the title's words that the query has too.
    pub title_covered: f32,
}

/// Each text is known by the order in which it was added.
pub struct Scorer<'q> {
    pub(super) terms: &'q [Term],
    /// For each term, one for each of its patterns.
    matchers: Vec<Vec<Matcher<'q>>>,
    pub(super) texts: Vec<Measured>,
}

impl<'q> Scorer<'q> {
    pub fn new(query: &'q Query) -> Self {
        let matchers = query.terms.iter().map(|term| term.patterns.iter().map(Matcher::new).collect());
        Self { terms: &query.terms, matchers: matchers.collect(), texts: Vec::new() }
    }

    pub fn add(&mut self, title: &str, body: &str) {
        // The mask is not the writer's words, and must not answer a search for `mask` or `secret`.
        let [title, body] = [title, body].map(|text| match text.contains(MASK) {
            true => Cow::Owned(text.replace(MASK, " ")),
            false => Cow::Borrowed(text),
        });
        let (title, body) = (Field::new(&title), Field::new(&body));
        let mut covered = vec![false; title.lower.len()];
        let mut in_headline = covered.clone();
        let mut frequencies = Vec::new();
        for (at, term) in self.terms.iter().enumerate() {
            let reach = if term.is_headline() { usize::MAX } else { BYTES_FOR_DETAILS };
            let mut found = TermFrequency { term: at, in_title: 0.0, in_body: 0.0, patterns: 0 };
            for (pattern, matcher) in self.matchers_for(at, title.language) {
                let (in_title, in_body) = (matcher.hits(&title, reach), matcher.hits(&body, reach));
                if in_title.is_empty() && in_body.is_empty() {
                    continue;
                }
                let factor = if pattern == 0 { 1.0 } else { TRANSLATED };
                let worth = |hits: &[Hit]| factor * hits.iter().map(|hit| hit.worth).sum::<f32>();
                // Two translations may match the same text, so the best one stands for all.
                found.in_title = found.in_title.max(worth(&in_title));
                found.in_body = found.in_body.max(worth(&in_body));
                found.patterns |= 1 << pattern;
                for hit in in_title {
                    if term.is_headline() {
                        in_headline[hit.place.clone()].fill(true);
                    }
                    covered[hit.place].fill(true);
                }
            }
            frequencies.extend((found.patterns != 0).then_some(found));
        }
        let title_covered = share_covered(&title.lower, &covered);
        let title_in_headline =
            if in_headline == covered { title_covered } else { share_covered(&title.lower, &in_headline) };
        self.texts.push(Measured {
            frequencies,
            title_covered,
            title_in_headline,
            title: title.lower,
            body_length: body.lower.len(),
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

    pub fn scores(&self) -> Vec<Score> {
        let rarity = self.rarity(self.texts.iter());
        let relevance = self.relevance(&self.weights(rarity.iter().copied()));
        let rarest = ((self.texts.len() as f32 + 1.0) / 1.5).ln();
        let worth = |(term, rarity): (&Term, &f32)| if term.weak { 0.0 } else { rarity / rarest };
        let by_signal = self.scores_by_signal(&Vec::from_iter(self.terms.iter().zip(&rarity).map(worth)));
        let score = |((text, relevance), by_signal): ((&Measured, f32), [f32; 5])| Score {
            relevance,
            strength: Signal::ALL.iter().map(|signal| signal.weight() * by_signal[*signal as usize]).sum(),
            title_covered: text.title_covered,
        };
        self.texts.iter().zip(relevance).zip(by_signal).map(score).collect()
    }

    /// Whether a text holds a term that is a reason to return it.
    pub(super) fn is_match(&self, at: usize) -> bool {
        self.texts[at].frequencies.iter().any(|found| !self.terms[found.term].weak)
    }

    /// Of each text, beside the best of them. `weights` tells what each term is worth.
    pub(super) fn relevance(&self, weights: &[f32]) -> Vec<f32> {
        let scores = self.scores_by_signal(weights);
        let best = Signal::ALL.map(|signal| scores.iter().map(|of| of[signal as usize]).fold(0.0, f32::max));
        let mix = |(scores, text): (&[f32; 5], &Measured)| {
            let scaled = Signal::ALL
                .map(|signal| signal.weight() * scores[signal as usize] / (best[signal as usize] + DAMPING));
            scaled.iter().sum::<f32>() * (1.0 + TITLE_COVERED * text.title_covered)
        };
        scores.iter().zip(&self.texts).map(mix).collect()
    }

    /// For each text, its BM25 score for each signal.
    fn scores_by_signal(&self, weights: &[f32]) -> Vec<[f32; 5]> {
        let mean = |length: fn(&Measured) -> usize| {
            (self.texts.iter().map(length).sum::<usize>() as f32 / self.texts.len() as f32).max(1.0)
        };
        let (mean_title, mean_body) = (mean(|text| text.title.len()), mean(|text| text.body_length));
        let score = |text: &Measured| {
            let title_norm = 1.0 + TITLE_LENGTH_EFFECT * (text.title.len() as f32 / mean_title - 1.0);
            let body_norm = 1.0 + BODY_LENGTH_EFFECT * (text.body_length as f32 / mean_body - 1.0);
            let mut scores = [0.0; 5];
            for found in &text.frequencies {
                let frequency = IN_TITLE * found.in_title / title_norm + found.in_body / body_norm;
                for signal in &self.terms[found.term].signals {
                    scores[*signal as usize] += weights[found.term] * frequency / (frequency + SATURATION);
                }
            }
            scores
        };
        self.texts.iter().map(score).collect()
    }

    /// What each term is worth, given how rare it is.
    pub(super) fn weights(&self, rarity: impl Iterator<Item = f32>) -> Vec<f32> {
        rarity
            .zip(self.terms)
            .map(|(rarity, term)| if term.weak { rarity * WEAK_TERM } else { rarity })
            .collect()
    }

    /// BM25's inverse document frequency of each term.
    pub(super) fn rarity<'a>(&self, texts: impl Iterator<Item = &'a Measured>) -> Vec<f32> {
        let (mut count, mut holders) = (0.0, vec![0.0_f32; self.terms.len()]);
        for text in texts {
            count += 1.0;
            text.frequencies.iter().for_each(|found| holders[found.term] += 1.0);
        }
        holders.into_iter().map(|holders| ((count + 1.0) / (holders + 0.5)).ln()).collect()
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
