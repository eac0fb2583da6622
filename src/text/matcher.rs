//! Where a pattern stands in a text, and how well it matches there.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem::Finder;

use super::fold::fold;
use super::okurigana;
use super::pattern::{Form, Pattern, stem};
use super::script::{Language, Script, script};

/// The worth of a match in another form of the word, and inside another word. An exact one is 1.
pub(super) const OTHER_FORM: f32 = 0.75;
const INSIDE: f32 = 0.4;
/// More matches than this change no score.
const MAX_MATCHES: usize = 24;

/// A folded text in both cases. An offset means the same in each.
pub(super) struct Field<'a> {
    cased: Cow<'a, str>,
    pub lower: String,
    pub language: Language,
}

impl<'a> Field<'a> {
    pub fn new(text: &'a str) -> Self {
        let cased = fold(text);
        let language = if cased.is_ascii() { Language::English } else { Language::of(&cased) };
        Self { lower: cased.to_ascii_lowercase(), cased, language }
    }

    fn is_word_edge(&self, at: usize) -> bool {
        let text = self.cased.as_bytes();
        let kind = |byte: u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit());
        at == 0
            || at == text.len()
            || kind(text[at - 1]) != kind(text[at])
            || !text[at].is_ascii_alphanumeric()
            || starts_camel_word(text, at)
    }
}

/// Whether a new word of a `camelCase` or `HTTPServer` name starts at this byte.
pub(super) fn starts_camel_word(text: &[u8], at: usize) -> bool {
    let starts_a_word =
        || text.get(at + 1..at + 3).is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
    text[at].is_ascii_uppercase()
        && (text[at - 1].is_ascii_lowercase() || text[at - 1].is_ascii_uppercase() && starts_a_word())
}

pub(super) struct Hit {
    pub place: Range<usize>,
    pub worth: f32,
}

pub(super) struct Matcher<'q> {
    pub pattern: &'q Pattern,
    needle: Finder<'q>,
    parts: Vec<Finder<'q>>,
}

impl<'q> Matcher<'q> {
    pub fn new(pattern: &'q Pattern) -> Self {
        let parts = match &pattern.form {
            Form::Text { parts } => parts.iter().map(Finder::new).collect(),
            _ => Vec::new(),
        };
        Self { pattern, needle: Finder::new(pattern.needle()), parts }
    }

    /// The matches that start in the field's first `bytes`.
    pub fn hits(&self, field: &Field<'_>, bytes: usize) -> Vec<Hit> {
        if self.pattern.language == Language::Japanese && field.language != Language::Japanese {
            return Vec::new();
        }
        let text = &field.lower.as_bytes()[..bytes.min(field.lower.len())];
        let found = self.needle.find_iter(text).filter_map(|at| self.hit(field, at));
        let mut hits: Vec<_> = found.take(MAX_MATCHES).collect();
        if hits.is_empty() && !self.parts.is_empty() {
            let found: Vec<_> = self.parts.iter().filter_map(|part| part.find(text)).collect();
            // Three overlapping triples are a word of five kana, however long the compound.
            if found.len() >= 3 || (found.len() == 2 && self.parts.len() <= 5) {
                let place = found[0]..found[0] + self.parts[0].needle().len();
                hits.push(Hit { place, worth: found.len() as f32 / self.parts.len() as f32 });
            }
        }
        hits
    }

    /// The match at a place where the needle was found, if it is one.
    fn hit(&self, field: &Field<'_>, at: usize) -> Option<Hit> {
        let Pattern { typed, shared, form, .. } = self.pattern;
        let end = at + self.needle.needle().len();
        let (before, after) = (&field.lower[..at], &field.lower[end..]);
        let worth = match form {
            Form::Word { stem } => return self.word_hit(field, at..end, stem),
            Form::Kanji => {
                let length = okurigana::length_at_start(&field.lower[at..], shared)?;
                return Some(Hit { place: at..at + length, worth: 1.0 });
            }
            Form::Inflected if field.lower[at..].starts_with(typed) => 1.0,
            Form::Inflected => {
                let is_inflected = after.starts_with(|c| script(c) == Script::Hiragana)
                    && !before.ends_with(|c| script(c) == Script::Kanji);
                is_inflected.then_some(OTHER_FORM)?
            }
            Form::Short => {
                let own_script = shared.chars().next().map(script);
                let continues = |c| Some(script(c)) == own_script;
                let is_piece =
                    before.ends_with(continues) || after.trim_start_matches('ー').starts_with(continues);
                if is_piece { INSIDE } else { 1.0 }
            }
            // `web-3` is not the start of `web-30`.
            Form::Text { .. } if shared.ends_with(|c: char| c.is_ascii_digit()) => {
                field.is_word_edge(end).then_some(1.0)?
            }
            Form::Text { .. } => 1.0,
        };
        Some(Hit { place: at..end, worth })
    }

    fn word_hit(&self, field: &Field<'_>, needle: Range<usize>, wanted_stem: &str) -> Option<Hit> {
        let Pattern { typed, shared, .. } = self.pattern;
        // No ending is this long, and the bound keeps one endless word from costing its length squared.
        let end = (needle.end..needle.end + 16).find(|end| field.is_word_edge(*end));
        let end = end.filter(|_| field.is_word_edge(needle.start));
        match end.and_then(|end| field.lower.get(needle.start..end)) {
            Some(word) if word == typed => Some(Hit { place: needle.start..end?, worth: 1.0 }),
            Some(word) if stem(word) == wanted_stem => {
                Some(Hit { place: needle.start..end?, worth: OTHER_FORM })
            }
            _ if shared.len() > 3 && !shared.starts_with(|c: char| c.is_ascii_digit()) => {
                Some(Hit { place: needle, worth: INSIDE })
            }
            _ => None,
        }
    }
}
