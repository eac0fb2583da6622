//! Everyday words of software and business, in English and Japanese.
//!
//! `glossary.tsv` is model-written. A line is an English word or two, a tab, and the Japanese forms with
//! spaces between them. The lines are in byte order. It is searched where it lies, so nothing is built
//! at start-up: by bisection from English, and by a scan from Japanese.

use memchr::memmem;

use super::okurigana;
use super::pattern::{Form, Pattern, stem, without_long_vowel};

const GLOSSARY: &str = include_str!("glossary.tsv");
const MAX_TRANSLATIONS: usize = 6;

struct Entry {
    english: &'static str,
    japanese: &'static str,
}

impl Entry {
    fn of(line: &'static str) -> Self {
        let (english, japanese) = line.split_once('\t').unwrap_or((line, ""));
        Self { english, japanese }
    }
}

fn start_of_line(at: usize) -> usize {
    memchr::memrchr(b'\n', &GLOSSARY.as_bytes()[..at]).map_or(0, |newline| newline + 1)
}

fn line_from(start: usize) -> &'static str {
    GLOSSARY[start..].lines().next().unwrap_or_default()
}

fn entries_starting_with(prefix: &str) -> impl Iterator<Item = Entry> {
    let (mut low, mut high) = (0, GLOSSARY.len());
    while low < high {
        let start = start_of_line(low.midpoint(high));
        let line = line_from(start);
        if line < prefix { low = start + line.len() + 1 } else { high = start }
    }
    let rest = GLOSSARY.get(low..).unwrap_or_default();
    rest.lines().take_while(move |line| line.starts_with(prefix)).map(Entry::of)
}

/// The Japanese for an English word in any of its forms. The entry nearest to it in spelling comes first.
pub(super) fn japanese_for_word(word: &Pattern) -> Vec<Pattern> {
    let Form::Word { stem: wanted } = &word.form else { return Vec::new() };
    let mut entries: Vec<_> =
        entries_starting_with(&word.shared).filter(|entry| stem(entry.english) == *wanted).collect();
    entries.sort_by_key(|entry| (entry.english != word.typed, !word.typed.starts_with(entry.english)));
    patterns(entries.iter().flat_map(|entry| entry.japanese.split(' ')))
}

/// The Japanese for two English words that mean something together, such as `sign up`.
pub(super) fn japanese_for_phrase(first: &str, second: &str) -> Vec<Pattern> {
    let (prefix, stems) = (Pattern::word(first).shared, [stem(first), stem(second)]);
    let entries = entries_starting_with(&prefix).filter(|entry| {
        entry.english.split_once(' ').is_some_and(|(first, second)| [stem(first), stem(second)] == stems)
    });
    patterns(entries.flat_map(|entry| entry.japanese.split(' ')))
}

/// The English for a Japanese word, whatever its okurigana. Entries that list it earlier come first.
pub(super) fn english_for(word: &Pattern) -> Vec<Pattern> {
    let is_the_word = |form: &str| match word.form {
        Form::Kanji => {
            let core = okurigana::core(form);
            okurigana::length_at_start(core, &word.shared) == Some(core.len())
        }
        Form::Inflected => form != word.shared && okurigana::core(form) == word.shared,
        _ => without_long_vowel(form) == word.shared,
    };
    let mut found = Vec::new();
    for at in memmem::find_iter(GLOSSARY.as_bytes(), word.needle()) {
        let entry = Entry::of(line_from(start_of_line(at)));
        if let Some(place) = entry.japanese.split(' ').position(is_the_word) {
            found.push((place, entry.english));
        }
    }
    found.sort_by_key(|(place, english)| (*place, english.contains(' ')));
    patterns(found.into_iter().map(|(_, english)| english))
}

fn patterns<'a>(entries: impl Iterator<Item = &'a str>) -> Vec<Pattern> {
    let mut patterns: Vec<Pattern> = Vec::new();
    for pattern in entries.map(Pattern::of_entry) {
        if patterns.len() < MAX_TRANSLATIONS && !patterns.iter().any(|known| known.is_same_word(&pattern)) {
            patterns.push(pattern);
        }
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bisection_reaches_every_entry() {
        assert!(GLOSSARY.lines().count() > 2500 && GLOSSARY.lines().is_sorted());
        for entry in GLOSSARY.lines().map(Entry::of) {
            assert!(entry.japanese.split(' ').all(|form| !form.is_empty()), "{}", entry.english);
            assert_eq!(super::super::fold(entry.japanese), entry.japanese);
            assert_eq!(entries_starting_with(entry.english).next().unwrap().english, entry.english);
        }
    }
}
