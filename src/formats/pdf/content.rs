//! What a person sees on a page, before anything is made of it.

use hayro_interpret::kurbo::{Line, Rect};

use super::glyph::Glyph;
use super::rules::Rules;

/// The share of a page's height, at its top and at its bottom, that holds logos and page numbers.
const MARGIN: f64 = 0.1;

#[derive(Default)]
pub(super) struct PageContent {
    pub paper: Rect,
    /// In the order drawn, without spaces.
    pub glyphs: Vec<Glyph>,
    /// The glyphs from this `order` on belong to comments and form fields.
    pub first_annotation_glyph: usize,
    pub rules: Rules,
    pub figures: Vec<Figure>,
    /// Some of the text is not drawn, but was stored as what a picture says.
    pub has_recognised_text: bool,
    pub has_attached_file: bool,
    pub lacks_a_font: bool,
    pub is_damaged: bool,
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
        let height = self.paper.height();
        bounds.y1 < height * MARGIN || bounds.y0 > height * (1.0 - MARGIN)
    }
}
