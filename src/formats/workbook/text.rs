//! Text in runs of one font each.

use super::style::Font;
use crate::document::{Rgb, Text};
use crate::formats::Unreadable;

/// A stretch of text in one font.
#[derive(Clone)]
pub(super) struct Run {
    pub text: String,
    /// Nothing where it takes the cell's font.
    pub font: Option<Font>,
}

impl Run {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), font: None }
    }
}

/// The runs with their marks. One without a font of its own takes `usual_font`.
pub(super) fn styled(runs: &[Run], usual_font: &Font, background: Option<Rgb>) -> Text {
    const MAX_EXPONENT_CHARS: usize = 3;
    let marked =
        |run: &Run| Text::marked(&run.text, run.font.as_ref().unwrap_or(usual_font).marks(background));
    let mut text = Text::joined(runs.iter().map(marked), "").trimmed();
    // People raise a whole text to make it small.
    if text.spans().iter().all(|span| span.marks.position.is_some()) && text.size() > MAX_EXPONENT_CHARS + 1 {
        text.mark(|marks| marks.position = None);
    }
    text
}

/// The text of a note or a control, which has no cell to take a font from.
pub(super) fn unstyled(runs: &[Run]) -> Text {
    styled(runs, &Font::default(), None)
}

/// What a cell holds.
pub(super) enum Value<'a> {
    Empty,
    Text(&'a [Run]),
    Number(f64),
    Truth(bool),
    /// One with no saved value.
    Formula(&'a str),
}

/// The texts that cells name by number.
#[derive(Default)]
pub(super) struct SharedTexts(Vec<Box<[Run]>>);

impl SharedTexts {
    pub fn push(&mut self, runs: Vec<Run>) {
        self.0.push(runs.into());
    }

    pub fn value(&self, number: usize) -> Result<Value<'_>, Unreadable> {
        self.0.get(number).map(|runs| Value::Text(runs)).ok_or(Unreadable::Damaged)
    }
}
