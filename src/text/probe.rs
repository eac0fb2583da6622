//! Which words are worth a request to Backlog.

use super::query::{Query, Signal};
use super::script::{Language, LanguageMix};

/// How likely the issue is to use a word from each part of the pull request, beside one from its title.
const FROM_KEYWORDS: f32 = 1.2;
const FROM_BRANCH: f32 = 0.4;
const FROM_BODY: f32 = 0.3;
const FROM_FILES: f32 = 0.15;
/// What each later translation keeps of the promise of the one before.
const NEXT_TRANSLATION: f32 = 0.6;
const FALLBACK: f32 = 0.5;
/// What a word keeps in a project of the other language, if the glossary has a better one to ask for.
const FOREIGN: f32 = 0.4;
/// What a translation keeps if none of the newest issues uses it. The team may have another word.
const UNUSED_TRANSLATION: f32 = 0.6;

/// A single word to send as `keyword`. One word means the same under AND, OR and phrase matching.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub keyword: String,
    /// To send if `keyword` finds nothing, in case Backlog cuts words up in another way.
    fallback: Option<String>,
    pub(super) term: usize,
    pub(super) pattern: usize,
    pub language: Language,
    has_translations: bool,
    /// How much it should help, before anything is known of the project.
    promise: f32,
}

impl Probe {
    pub fn fallback(&self) -> Option<Self> {
        let keyword = self.fallback.clone()?;
        Some(Self { keyword, fallback: None, promise: self.promise * FALLBACK, ..self.clone() })
    }

    pub fn is_translation(&self) -> bool {
        self.pattern > 0
    }

    pub fn is_spelling_of(&self, other: &Self) -> bool {
        (self.term, self.pattern) == (other.term, other.pattern)
    }

    /// Whether an answer to `other` holds all that this one would find.
    pub fn is_within(&self, other: &Self) -> bool {
        self.keyword.contains(&other.keyword)
    }

    /// How much it should help, given the project's languages and the share of the newest issues that hold it. Zero for a
    /// translation into a language that the project does not use, or is not yet known to.
    pub fn promise(&self, languages: Option<LanguageMix>, sample_share: Option<f32>) -> f32 {
        let language_share = languages.map(|mix| mix.share(self.language));
        let fit = match (self.is_translation(), language_share) {
            (true, None) => 0.0,
            (true, Some(share)) if sample_share == Some(0.0) => share * UNUSED_TRANSLATION,
            (true, Some(share)) => share,
            (false, Some(share)) if self.has_translations => share.max(FOREIGN),
            (false, _) => 1.0,
        };
        self.promise * fit
    }
}

impl Query {
    /// Every spelling of every term and translation, the most promising first.
    pub fn probes(&self) -> Vec<Probe> {
        let mut probes = Vec::new();
        for (term_at, term) in self.terms.iter().enumerate().filter(|(_, term)| term.selectivity > 0.0) {
            let sources = term.signals.iter().map(|signal| match signal {
                Signal::Title => 1.0,
                Signal::Keywords => FROM_KEYWORDS,
                Signal::Branch => FROM_BRANCH,
                Signal::Body => FROM_BODY,
                Signal::Files => FROM_FILES,
            });
            let promise = term.selectivity * sources.sum::<f32>();
            for (pattern_at, pattern) in term.patterns.iter().enumerate() {
                let promise = promise * NEXT_TRANSLATION.powi(pattern_at.saturating_sub(1) as i32);
                let spellings =
                    pattern.spellings.iter().filter(|keyword| pattern_at == 0 || !keyword.contains(' '));
                probes.extend(spellings.enumerate().map(|(at, keyword)| Probe {
                    keyword: keyword.clone(),
                    fallback: pattern.fallback.clone().filter(|_| at == 0 && pattern_at == 0),
                    term: term_at,
                    pattern: pattern_at,
                    language: pattern.language,
                    has_translations: term.patterns.len() > 1,
                    promise,
                }));
            }
        }
        probes.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        probes
    }
}
