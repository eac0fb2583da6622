//! The looks of a cell that can carry meaning.

use std::rc::Rc;

use super::number::NumberFormat;
use crate::document::{Colour, Rgb};

#[derive(Clone, Default)]
pub(super) struct Style {
    pub font_marks: FontMarks,
    pub look: Look,
    pub has_border: bool,
    /// Excel 365 shows this cell's TRUE or FALSE as a tick box.
    pub is_tick_box: bool,
    pub format: Rc<NumberFormat>,
}

/// What tells a heading from a row that was shaded to say something.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Look {
    pub fill: Option<Rgb>,
    pub is_bold: bool,
    pub is_centred: bool,
}

/// What a font says about its text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct FontMarks {
    pub is_struck: bool,
    pub colour: Option<Colour>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Font {
    pub colour: Option<Rgb>,
    pub is_struck: bool,
    pub is_bold: bool,
    pub is_underlined: bool,
    pub points: f64,
}

impl Font {
    pub fn marks(&self) -> FontMarks {
        let colour = self.colour.and_then(Rgb::as_text);
        let is_link = self.is_underlined && colour == Some(Colour::Blue);
        FontMarks { is_struck: self.is_struck, colour: colour.filter(|_| !is_link) }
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
