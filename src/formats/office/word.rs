//! What the readers of `.docx` and `.doc` share: paragraphs, list numbers, fields and notes.

mod anchor;
mod fields;
mod lists;
mod story;

use std::collections::HashSet;

pub(super) use self::anchor::{Origin, aligned, beside_paragraph, in_line};
pub(super) use self::fields::{choice, tick};
pub(super) use self::lists::{LEVELS, Level, List, Lists};
pub(super) use self::story::{Format, Story};
use crate::document::{Aside, Block, Part, Position, Rgb, Text};

/// The body, and then its headers and footers, where a design document keeps its name, version and date.
pub(super) fn parts(body: Vec<Block>, margins: impl IntoIterator<Item = Vec<Block>>) -> Vec<Part> {
    let mut seen = HashSet::new();
    // Shading is only the design of a form there.
    let unshaded = |mut said: Text| {
        said.mark(|marks| marks.fill = None);
        said
    };
    let margins = margins.into_iter().map(Block::flattened).map(unshaded);
    let margins =
        margins.filter(|said| said.plain().contains(char::is_alphabetic) && seen.insert(said.clone()));
    let margins = margins.map(|said| Block::paragraph(Text::aside(Aside::HeaderOrFooter, said)));
    let parts = [Part::new("", body), Part::new("(headers and footers)", margins.collect())];
    parts.into_iter().filter(|part| !part.blocks.is_empty()).collect()
}

pub(super) fn comment(author: Option<&str>, blocks: Vec<Block>) -> Text {
    let author = author.filter(|author| !author.is_empty()).map(Into::into);
    Text::aside(Aside::Comment { author }, Block::flattened(blocks))
}

/// Numbers the footnotes and endnotes as they are cited.
#[derive(Default)]
pub(super) struct Notes {
    counts: [usize; 2],
    /// Those that wait for the end of the paragraph or table that cites them.
    pub pending: Vec<Block>,
}

impl Notes {
    /// Gives what stands in the text.
    pub fn cite(&mut self, is_endnote: bool, note: Vec<Block>) -> Text {
        let count = &mut self.counts[usize::from(is_endnote)];
        *count += 1;
        let sign = Text::from(format!("[^{}{count}]", if is_endnote { "e" } else { "" }).as_str());
        self.pending.push(Block::paragraph(Text::joined([sign.clone(), Block::flattened(note)], ": ")));
        sign
    }
}

/// The colour of a fill with a pattern over `share` of it. `None` stands for the automatic colour.
pub(super) fn patterned(fill: Option<Rgb>, pattern: Option<Rgb>, share: f64) -> Option<Rgb> {
    let mixed = || fill.unwrap_or(Rgb::WHITE).mixed_with(pattern.unwrap_or(Rgb::BLACK), share.min(1.0));
    if share > 0.0 { Some(mixed()) } else { fill }
}

/// Text that is moved up or down by this many half points. A small shift only lines it up with its neighbours.
pub(super) fn shifted(half_points: i16) -> Option<Position> {
    match half_points {
        5.. => Some(Position::Raised),
        ..=-5 => Some(Position::Lowered),
        _ => None,
    }
}
