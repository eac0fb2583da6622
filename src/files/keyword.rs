//! Keeping only the parts and rows that hold a keyword.

use super::part::comparable;
use super::{Content, Extracted, Omission, PartKind};

/// Those that may stand inside a word, as [`comparable`] writes them.
const MARKS: [&str; 4] = ["~~", "<br>", "[red:", "]"];

/// Words that must all occur.
struct Keyword(Vec<String>);

/// Spaces, line breaks and marks do not count, since a page wraps in the middle of a word.
fn bare(text: &str) -> String {
    let mut text = comparable(text);
    for mark in MARKS {
        if text.contains(mark) {
            text = text.replace(mark, "");
        }
    }
    text
}

impl Keyword {
    fn is_in(&self, text: &str) -> bool {
        let text = bare(text);
        self.0.iter().all(|word| text.contains(word))
    }

    /// The lines that match, each under its heading and the first row of its table, which give it meaning.
    fn lines(&self, text: &str, separators: &[char]) -> String {
        let mut kept = String::new();
        let (mut heading, mut first_row, mut in_table) = (None, None, false);
        for line in text.split_inclusive('\n') {
            let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
            let is_row = line.contains(separators);
            if !is_row {
                first_row = None;
            }
            if is_heading {
                heading = None;
            }
            if self.is_in(line) {
                kept.extend(heading.take().into_iter().chain(first_row.take()).chain([line]));
            } else if is_heading {
                heading = Some(line);
            } else if is_row && !in_table {
                first_row = Some(line);
            }
            in_table = is_row;
        }
        kept
    }
}

pub(super) fn filter(mut extracted: Extracted, keyword: &str) -> Extracted {
    let keyword = Keyword(keyword.split_whitespace().map(bare).collect());
    let is_empty = match &mut extracted.content {
        Content::Images(_) => return extracted,
        Content::Text { text, .. } => {
            *text = keyword.lines(text, &['|', ',', '\t']);
            text.is_empty()
        }
        Content::Entries(entries) => {
            entries.retain(|entry| keyword.is_in(&entry.name));
            extracted.omissions.push(Omission::KeywordInNamesOnly);
            entries.is_empty()
        }
        Content::Parts(PartKind::Page | PartKind::Slide, parts) => {
            parts.retain(|part| keyword.is_in(&part.text));
            parts.is_empty()
        }
        Content::Parts(_, parts) => {
            parts.retain_mut(|part| {
                if keyword.is_in(&part.name) {
                    return true;
                }
                part.text = keyword.lines(&part.text, &['|']);
                !part.text.is_empty()
            });
            parts.is_empty()
        }
    };
    Extracted { is_selection: true, ..extracted }.omitting(is_empty.then_some(Omission::NoMatch))
}
