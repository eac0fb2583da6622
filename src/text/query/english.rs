//! Terms from English words and from identifiers.

use super::{Run, Term, WEAK_SELECTIVITY};
use crate::text::glossary;
use crate::text::matcher::starts_camel_word;
use crate::text::pattern::Pattern;

const STOP_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "been", "but", "by", "can", "do", "does", "for", "from",
    "has", "have", "if", "in", "into", "is", "it", "its", "no", "not", "now", "of", "on", "or", "so", "that",
    "the", "their", "then", "there", "these", "this", "to", "via", "was", "we", "were", "when", "which",
    "while", "will", "with", "wip", "http", "https",
];
/// A longer word is no rarer.
const MAX_SELECTIVITY: usize = 12;

/// `retryPolicy`, `max_size` and `SHA-256` count as a whole and by their parts.
pub(super) fn terms(run: &str, after: &[Run<'_>]) -> Vec<Term> {
    let identifier = run.trim_matches(['.', '-', '_']);
    let mut words = words(identifier);
    let mut terms = Vec::new();
    let is_hyphenated_prose =
        identifier.contains('-') && (words.len() > 2 || !identifier.contains(|c: char| c.is_ascii_digit()));
    if words.len() > 1 && !(is_hyphenated_prose && words.len() > 2) {
        let selectivity = if is_hyphenated_prose { 0 } else { identifier.len().min(MAX_SELECTIVITY) };
        terms.push(Term::new(Pattern::text(identifier), Vec::new(), selectivity as f32));
    }
    terms.extend(words.iter().filter_map(|word| word_term(word)));

    if let [Run { text: " ", .. }, next, ..] = after {
        words.extend(self::words(next.text).into_iter().next());
    }
    terms.extend(words.windows(2).filter_map(|pair| phrase_term(&pair[0], &pair[1])));
    terms
}

/// The words of an identifier, in lower case.
fn words(identifier: &str) -> Vec<String> {
    let mut words = Vec::new();
    for piece in identifier.split(['.', '-', '_']).filter(|piece| !piece.is_empty()) {
        let mut start = 0;
        for end in (1..piece.len()).filter(|at| starts_camel_word(piece.as_bytes(), *at)).chain([piece.len()])
        {
            words.push(piece[start..end].to_ascii_lowercase());
            start = end;
        }
    }
    words
}

fn word_term(word: &str) -> Option<Term> {
    if word.len() < 2 || is_stop_word(word) {
        return None;
    }
    let pattern = Pattern::word(word);
    let selectivity = pattern.shared.len().min(MAX_SELECTIVITY) as f32;
    let translations = glossary::japanese_for_word(&pattern);
    let term = Term::new(pattern, translations, selectivity);
    Some(match word.bytes().all(|byte| byte.is_ascii_digit()) {
        true if word.len() < 3 => term.weakened(),
        true => Term { selectivity: selectivity * WEAK_SELECTIVITY, ..term },
        false => term,
    })
}

/// Backlog may read two words in several ways, so only a phrase's translations are asked for.
fn phrase_term(first: &str, second: &str) -> Option<Term> {
    let translations = glossary::japanese_for_phrase(first, second);
    let mut phrase = Pattern::text(&format!("{first} {second}"));
    phrase.spellings.clear();
    let selectivity = phrase.shared.len().min(MAX_SELECTIVITY) as f32;
    (!translations.is_empty()).then(|| Term::new(phrase, translations, selectivity).derived())
}

pub(in crate::text) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(&word)
}
