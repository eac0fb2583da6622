//! Text in runs of one font each.

use super::style::FontMarks;
use crate::document::{Marks, Text};
use crate::formats::Unreadable;

/// A stretch of text in one font.
#[derive(Clone)]
pub(super) struct Run {
    pub text: String,
    /// Nothing where it takes the cell's font.
    pub font_marks: Option<FontMarks>,
}

impl Run {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), font_marks: None }
    }
}

/// The runs with their marks. One without a font of its own takes `cell_font`'s.
pub(super) fn styled(runs: &[Run], cell_font: FontMarks) -> Text {
    let marked = |run: &Run| {
        let FontMarks { is_struck, colour } = run.font_marks.unwrap_or(cell_font);
        Text::marked(&run.text, Marks { is_struck, colour, ..Marks::default() })
    };
    Text::joined(runs.iter().map(marked), "").trimmed()
}

/// The text of a note or a shape, which has no cell to take a font from.
pub(super) fn unstyled(runs: &[Run]) -> Text {
    styled(runs, FontMarks::default())
}

/// What a cell holds.
pub(super) enum Value<'a> {
    Empty,
    /// A shared text for which there was no room.
    Unread,
    Text(&'a [Run]),
    Number(f64),
    Truth(bool),
    /// One with no saved value.
    Formula(&'a str),
}

/// The texts that cells name by number. Files list them in the order of their first use.
#[derive(Default)]
pub(super) struct SharedTexts {
    texts: Vec<Box<[Run]>>,
    bytes: usize,
}

impl SharedTexts {
    /// More than the sheets have room for, so it is seldom this that cuts them.
    const MAX_BYTES: usize = 40 << 20;
    /// What a run takes in memory besides its text.
    const RUN_BYTES: usize = 80;

    pub fn push(&mut self, runs: Vec<Run>) {
        self.bytes +=
            size_of::<Box<[Run]>>() + runs.iter().map(|run| run.text.len() + Self::RUN_BYTES).sum::<usize>();
        self.texts.push(runs.into());
    }

    pub fn is_full(&self) -> bool {
        self.bytes > Self::MAX_BYTES
    }

    pub fn value(&self, number: usize) -> Result<Value<'_>, Unreadable> {
        match self.texts.get(number) {
            Some(runs) => Ok(Value::Text(runs)),
            None if self.is_full() => Ok(Value::Unread),
            None => Err(Unreadable::Damaged),
        }
    }
}
