//! Where a term stands in a text, and how well it matches there.

use memchr::memmem::Finder;

use super::fold::fold;
use super::query::{Form, Term, is_joint, stem};
use super::script::{Script, script};

/// The worth of a match in another form of the word, and inside another word. An exact one is 1.
pub(super) const OTHER_FORM: f32 = 0.75;
const INSIDE: f32 = 0.4;
/// More matches than this change no score.
const MAX_MATCHES: usize = 24;

/// A folded text in both cases. An offset means the same in each.
pub(super) struct Field<'a> {
    cased: std::borrow::Cow<'a, str>,
    pub lower: String,
}

impl<'a> Field<'a> {
    pub fn new(text: &'a str) -> Self {
        let cased = fold(text);
        Self { lower: cased.to_ascii_lowercase(), cased }
    }

    fn is_word_edge(&self, at: usize) -> bool {
        let text = self.cased.as_bytes();
        let kind = |byte: u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit());
        at == 0
            || at == text.len()
            || kind(text[at - 1]) != kind(text[at])
            || !text[at].is_ascii_alphanumeric()
            || is_joint(text, at)
    }
}

pub(super) struct Matcher<'q> {
    pub term: &'q Term,
    needle: Finder<'q>,
    parts: Vec<Finder<'q>>,
}

impl<'q> Matcher<'q> {
    pub fn new(term: &'q Term) -> Self {
        let parts = match &term.form {
            Form::Text { parts } => parts.iter().map(Finder::new).collect(),
            Form::Word { .. } | Form::Inflected => Vec::new(),
        };
        Self { term, needle: Finder::new(&term.needle), parts }
    }

    pub fn weigh(&self, field: &Field<'_>) -> f32 {
        self.hits(field).iter().map(|hit| hit.1).sum()
    }

    /// Where the term stands in the field, and what each match is worth.
    pub fn hits(&self, field: &Field<'_>) -> Vec<(usize, f32)> {
        let text = field.lower.as_bytes();
        let found = self.needle.find_iter(text).map(|at| (at, self.worth(field, at)));
        let mut hits: Vec<_> = found.filter(|hit| hit.1 > 0.0).take(MAX_MATCHES).collect();
        if hits.is_empty() && !self.parts.is_empty() {
            let found: Vec<_> = self.parts.iter().filter_map(|part| part.find(text)).collect();
            // Three overlapping triples are a word of five kana, however long the compound.
            if found.len() >= 3 || (found.len() == 2 && self.parts.len() <= 5) {
                hits.push((found[0], found.len() as f32 / self.parts.len() as f32));
            }
        }
        hits
    }

    fn worth(&self, field: &Field<'_>, at: usize) -> f32 {
        let needle_end = at + self.term.needle.len();
        if self.term.form == Form::Inflected {
            let is_inflected = field.lower[needle_end..].starts_with(|c| script(c) == Script::Hiragana)
                && !field.lower[..at].ends_with(|c| script(c) == Script::Kanji);
            let is_as_typed = field.lower[at..].starts_with(&self.term.typed);
            return if is_as_typed { 1.0 } else { OTHER_FORM * f32::from(is_inflected) };
        }
        let Form::Word { stem: wanted } = &self.term.form else {
            // `web-3` is not the start of `web-30`.
            let runs_on =
                self.term.needle.ends_with(|c: char| c.is_ascii_digit()) && !field.is_word_edge(needle_end);
            return if runs_on { 0.0 } else { 1.0 };
        };
        // No ending is this long, and the bound keeps one endless word from costing its length squared.
        let end = (needle_end..needle_end + 16).find(|end| field.is_word_edge(*end));
        match end.filter(|_| field.is_word_edge(at)).and_then(|end| field.lower.get(at..end)) {
            Some(word) if word == self.term.typed => 1.0,
            Some(word) if stem(word) == *wanted => OTHER_FORM,
            _ if self.term.needle.len() > 3
                && !self.term.needle.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                INSIDE
            }
            _ => 0.0,
        }
    }
}
