//! What a person sees on a page, before anything is made of it.

use hayro_interpret::kurbo::{Line, Rect};

use super::glyph::Glyph;
use super::rules::Rules;
use crate::document::Colour;

/// The share of a page's height, at its top and at its bottom, that holds logos and page numbers.
const MARGIN: f64 = 0.08;
/// The same for its corners, of both its height and its width.
const CORNER: f64 = 0.2;

#[derive(Default)]
pub(super) struct PageContent {
    pub paper: Rect,
    /// In the order drawn, without spaces.
    pub glyphs: Vec<Glyph>,
    /// The glyphs from this `order` on belong to comments and form fields.
    pub first_annotation_glyph: usize,
    pub rules: Rules,
    pub figures: Vec<Figure>,
    /// The boxes that were laid over lines, as a note is over a table, each with the `order` at which its own
    /// glyphs start.
    pub overlays: Vec<(Rect, usize)>,
    /// In the order painted.
    pub grounds: Vec<(Rect, Ground)>,
    /// Some of the text is not drawn, but was stored as what a picture says.
    pub has_recognised_text: bool,
    pub has_attached_file: bool,
    pub lacks_a_font: bool,
    pub is_damaged: bool,
}

/// What a cell may show in place of text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    Blank,
    Shade(Colour),
    Cross,
}

/// What is drawn besides text, boxes, and level or upright lines.
pub(super) enum Figure {
    Picture(Rect),
    /// A straight line that is neither level nor upright.
    Slant(Line),
    /// An oval or a red frame, with nothing painted inside.
    Ring(Rect),
    /// An arrowhead, a diamond or a bent connector.
    Shape(Rect),
    /// A rounded box, or letters that were turned into outlines, with the number of its curves.
    Curves(Rect, usize),
}

impl PageContent {
    pub fn is_in_margin(&self, bounds: Rect) -> bool {
        is_near_an_end(bounds.y0, bounds.y1, self.paper.height(), MARGIN)
    }

    pub fn is_in_corner(&self, bounds: Rect) -> bool {
        is_near_an_end(bounds.y0, bounds.y1, self.paper.height(), CORNER)
            && is_near_an_end(bounds.x0, bounds.x1, self.paper.width(), CORNER)
    }
}

fn is_near_an_end(start: f64, end: f64, length: f64, share: f64) -> bool {
    end < length * share || start > length * (1.0 - share)
}
