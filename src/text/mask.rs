//! What the compact format keeps from a model: secrets are masked, and invisible characters are dropped.
//!
//! ```text
//! DATABASE_URL=postgres://app:s3cr3t@db/main    DATABASE_URL=postgres://app:[masked-secret]@db/main
//! DATABASE_URL=postgres://app:${PASS}@db/main   unchanged
//! パスワードは8文字以上                         unchanged
//! ```
//!
//! Give it a whole text, before anything is cut or chosen from it. One line of a private key does not look like one.

mod announced;
mod columns;
mod commands;
mod invisible;
mod labelled;
mod lined_up;
mod names;
mod nearby;
mod places;
mod private_keys;
mod surroundings;
mod tokens;
mod urls;
mod values;

use std::borrow::Cow;
use std::ops::Range;

pub use columns::PasswordColumns;

/// Stands where a secret was.
pub const MASK: &str = "[masked-secret]";

/// A part of a text that is not shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hidden {
    /// In bytes.
    pub range: Range<usize>,
    /// A secret, or else a run of invisible characters.
    pub is_secret: bool,
}

impl Hidden {
    /// What is shown in its place.
    pub fn replacement(&self) -> &'static str {
        if self.is_secret { MASK } else { "" }
    }
}

/// The text as it is shown.
pub fn masked(text: &str) -> Cow<'_, str> {
    replace(text, &hidden_parts(text))
}

/// The parts of `text` to replace, in order. None overlaps another.
pub fn hidden_parts(text: &str) -> Vec<Hidden> {
    let invisible = invisible::runs(text).into_iter().map(|range| Hidden { range, is_secret: false });
    let invisible = Vec::from_iter(invisible);
    // An invisible character inside a token must not keep it from being found.
    let visible = Masked::with_parts(text, invisible);
    let plain = Masked::with_parts(&visible.shown, escapes(&visible.shown));
    let secrets = secrets(&plain.shown)
        .into_iter()
        .filter_map(|range| visible.stored_range(plain.stored_range(range)?));
    let mut parts = Vec::from_iter(secrets.map(|range| Hidden { range, is_secret: true }));
    parts.extend(visible.parts);
    parts.sort_by_key(|part| part.range.start);
    parts.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
    parts
}

/// The backslashes that Markdown and JSON put before punctuation, as in `ghp\_` and `:\/\/`.
/// One before a quote or a bar is left, since it ends a value.
fn escapes(text: &str) -> Vec<Hidden> {
    let is_escaped = |c: char| c.is_ascii_punctuation() && !"\"'`\\|".contains(c);
    let found = text.match_indices('\\').filter(|(at, _)| text[at + 1..].starts_with(is_escaped));
    found.map(|(at, _)| Hidden { range: at..at + 1, is_secret: false }).collect()
}

/// In no order, and perhaps overlapping.
fn secrets(text: &str) -> Vec<Range<usize>> {
    const SHORTEST_WITH_A_SECRET: usize = "pw:1234".len();
    if text.len() < SHORTEST_WITH_A_SECRET {
        return Vec::new();
    }
    [
        private_keys::find,
        tokens::find,
        urls::find,
        labelled::find,
        nearby::find,
        announced::find,
        commands::find,
        columns::find,
        lined_up::find,
    ]
    .iter()
    .flat_map(|find| find(text))
    .collect()
}

fn replace<'a>(text: &'a str, parts: &[Hidden]) -> Cow<'a, str> {
    if parts.is_empty() {
        return text.into();
    }
    let (mut shown, mut kept_from) = (String::with_capacity(text.len()), 0);
    for part in parts {
        shown.extend([&text[kept_from..part.range.start], part.replacement()]);
        kept_from = part.range.end;
    }
    (shown + &text[kept_from..]).into()
}

/// A text as it is shown, with the way back to the text as it is stored.
pub struct Masked<'a> {
    pub shown: Cow<'a, str>,
    pub parts: Vec<Hidden>,
    /// Where each part's replacement ends in `shown`.
    shown_ends: Vec<usize>,
}

impl<'a> Masked<'a> {
    pub fn with_parts(stored: &'a str, parts: Vec<Hidden>) -> Self {
        let (mut shown_end, mut stored_end) = (0, 0);
        let shown_ends = Vec::from_iter(parts.iter().map(|part| {
            shown_end += part.range.start - stored_end + part.replacement().len();
            stored_end = part.range.end;
            shown_end
        }));
        Self { shown: replace(stored, &parts), parts, shown_ends }
    }

    /// Where a range of `shown` is stored, without the invisible characters at its ends. `None` if it splits a mask.
    pub fn stored_range(&self, shown: Range<usize>) -> Option<Range<usize>> {
        let start = self.stored_offset(shown.start)?;
        if shown.is_empty() {
            return Some(start..start);
        }
        // Invisible characters have no width, so the end is found from the last byte that is shown.
        let next = self.shown_ends.partition_point(|end| *end < shown.end);
        match self.parts.get(next).filter(|part| part.is_secret) {
            Some(secret) if self.shown_ends[next] == shown.end => Some(start..secret.range.end),
            Some(_) if self.shown_ends[next] - MASK.len() < shown.end => None,
            _ => Some(start..self.stored_offset(shown.end - 1)? + 1),
        }
    }

    fn stored_offset(&self, at: usize) -> Option<usize> {
        let next = self.shown_ends.partition_point(|end| *end <= at);
        if self.parts.get(next).is_some_and(|part| self.shown_ends[next] - part.replacement().len() < at) {
            return None;
        }
        Some(next.checked_sub(1).map_or(at, |last| self.parts[last].range.end + at - self.shown_ends[last]))
    }
}

#[cfg(test)]
mod tests;
