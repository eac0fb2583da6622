//! About where text is drawn in its box. The fonts are not at hand, so a character is as wide as it is high, or
//! a little over half of that.

use kurbo::Rect;

use super::shape::{Place, Shape};
use crate::document::{Block, Content, Text};

const LINE_SPACING: f64 = 1.2;

/// How a paragraph is set.
#[derive(Clone, Copy)]
pub struct Setting {
    pub points: f64,
    /// The share of the spare width that lies to its left: 0.5 if it is centred.
    pub alignment: f64,
}

/// The room that a box has for text.
#[derive(Clone, Copy)]
pub struct Frame {
    pub bounds: Rect,
    /// The share of the spare height that lies above the text.
    pub anchor: f64,
    pub wraps: bool,
}

/// In units of the font's size.
pub(super) fn width_of(character: char) -> f64 {
    match character {
        ' ' => 0.3,
        '\0'..='\u{24FF}' | '\u{FF61}'..='\u{FF9F}' => 0.55,
        _ => 1.0,
    }
}

/// Its words, without pictures and asides.
pub(super) fn words(text: &Text) -> String {
    let words = text.spans().iter().map(|span| match &span.content {
        Content::Words(words) => words.as_str(),
        _ => "",
    });
    words.collect()
}

impl Frame {
    /// A place for each of the paragraphs, blank ones too, with its index as its block.
    pub fn places(&self, paragraphs: &[(Block, Setting)]) -> Vec<Place> {
        let (mut places, mut height) = (Vec::new(), 0.0);
        let room = self.bounds.width().max(1.0);
        for (block, (paragraph, setting)) in paragraphs.iter().enumerate() {
            let width = paragraph.plain().chars().map(width_of).sum::<f64>() * setting.points;
            let lines = if self.wraps { (width / room).ceil().max(1.0) } else { 1.0 };
            let width = if self.wraps { width.min(room) } else { width };
            let left = self.bounds.x0 + (room - width) * setting.alignment;
            let bottom = height + lines * setting.points * LINE_SPACING;
            let bounds = Rect::new(left, height, left + width, bottom);
            places.push(Place { block, cell: 0, bounds, is_one_line: lines == 1.0 });
            height = bottom;
        }
        let top = self.bounds.y0 + (self.bounds.height() - height) * self.anchor;
        for place in &mut places {
            place.bounds = place.bounds + kurbo::Vec2::new(0.0, top);
        }
        places
    }
}

impl Shape {
    /// Gives it the paragraphs that are not blank. `frame` is `None` where the text is turned or not placed.
    pub fn set_text(&mut self, paragraphs: Vec<(Block, Setting)>, frame: Option<Frame>) {
        let mut places = frame.map(|frame| frame.places(&paragraphs)).unwrap_or_default().into_iter();
        for (block, _) in paragraphs {
            let place = places.next();
            if !block.plain().trim().is_empty() {
                self.places.extend(place.map(|place| Place { block: self.blocks.len(), ..place }));
                self.blocks.push(block);
            }
        }
    }
}
