//! The looks of a cell that can carry meaning.

use std::rc::Rc;

use super::number::NumberFormat;
use crate::document::{Colour, Marks, Position, Rgb};

#[derive(Clone, Default)]
pub(super) struct Style {
    pub font: Font,
    /// Nothing for white.
    pub fill: Option<Rgb>,
    pub alignment: Alignment,
    /// At its left or right.
    pub has_border: bool,
    /// How many lines run from corner to corner.
    pub diagonals: u8,
    /// Excel 365 shows this cell's TRUE or FALSE as a tick box.
    pub is_tick_box: bool,
    pub format: Rc<NumberFormat>,
}

impl Style {
    pub fn background(&self) -> Rgb {
        self.fill.unwrap_or(Rgb::WHITE)
    }

    /// Whether its own font cannot be seen on its own fill.
    pub fn hides_text(&self) -> bool {
        self.font.is_unseen_on(self.background())
    }

    pub fn is_centred(&self) -> bool {
        self.alignment.across == Some(Side::Middle)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Alignment {
    /// By default, text is at the left and a number at the right.
    pub across: Option<Side>,
    /// By default, at the bottom.
    pub down: Option<Side>,
    pub indent: u8,
    pub wraps: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// The left or the top.
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Font {
    /// Nothing for "automatic", which Excel shows as black on any fill.
    pub colour: Option<Rgb>,
    pub is_struck: bool,
    pub is_bold: bool,
    pub is_underlined: bool,
    pub position: Option<Position>,
    pub points: Option<f64>,
}

impl Font {
    /// `background` is nothing where it is not known.
    pub fn marks(&self, background: Option<Rgb>) -> Marks {
        let is_hidden = background.is_some_and(|background| self.is_unseen_on(background))
            || self.points.is_some_and(|points| points > 0.0 && points < 2.0);
        let colour = self.colour.and_then(Rgb::as_text);
        let is_link = self.is_underlined && colour == Some(Colour::Blue);
        Marks {
            is_hidden,
            is_struck: self.is_struck,
            colour: colour.filter(|_| !is_link && !is_hidden),
            position: self.position,
            ..Marks::default()
        }
    }

    fn is_unseen_on(&self, background: Rgb) -> bool {
        let channels = self.colour.unwrap_or(Rgb::BLACK).0.to_be_bytes().into_iter();
        channels.zip(background.0.to_be_bytes()).all(|(text, behind)| text.abs_diff(behind) < 8)
    }
}

/// The colour that a pattern gives from afar. Both formats number the patterns alike: 0 is none and 1 is solid.
/// The rest are dots and hatching, the 「網掛け」 that greys a row out.
pub(super) fn fill(pattern: u32, foreground: Option<Rgb>, background: Option<Rgb>) -> Option<Rgb> {
    let colour = match pattern {
        0 => None,
        1 => foreground,
        _ => Some(background.unwrap_or(Rgb::WHITE).mixed_with(foreground.unwrap_or(Rgb::BLACK), 0.25)),
    };
    colour.filter(|colour| colour.as_fill().is_some())
}
