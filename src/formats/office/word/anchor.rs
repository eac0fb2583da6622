//! Where a shape lies beside the paragraph that anchors it. Pages are not laid out, so usual sizes stand in.

use kurbo::{Rect, Vec2};

use crate::document::{Block, Content, Text};

/// Of A4 paper with the margins that Japanese Word starts with, in points.
const MARGIN: f64 = 85.0;
const TEXT_WIDTH: f64 = 425.0;

/// What a position is measured from.
#[derive(Clone, Copy)]
pub enum Origin {
    Page,
    Margin,
    Text,
}

impl Origin {
    pub fn named(name: &str) -> Self {
        match name {
            "page" | "leftMargin" | "topMargin" => Self::Page,
            "margin" => Self::Margin,
            _ => Self::Text,
        }
    }
}

/// `frame` is measured from the two origins, across and down.
pub fn beside_paragraph(frame: Rect, [across, down]: [Origin; 2]) -> Rect {
    // It is not known how far down its page the paragraph is, so what is fixed to the page is kept apart, above.
    const FAR_ABOVE: f64 = -2000.0;
    let x = if matches!(across, Origin::Page) { -MARGIN } else { 0.0 };
    let y = match down {
        Origin::Page => FAR_ABOVE - MARGIN,
        Origin::Margin => FAR_ABOVE,
        Origin::Text => 0.0,
    };
    frame + Vec2::new(x, y)
}

/// The left edge of a shape that is aligned, and has no offset.
pub fn aligned(alignment: &str, width: f64) -> f64 {
    match alignment {
        "center" => (TEXT_WIDTH - width) / 2.0,
        "right" => TEXT_WIDTH - width,
        _ => 0.0,
    }
}

/// What stands in the line for a drawing: itself if it is a picture. Any other goes to `following`.
pub fn in_line(mut drawing: Vec<Block>, following: &mut Vec<Block>) -> Text {
    let is_picture =
        |text: &Text| text.spans().iter().all(|span| matches!(span.content, Content::Picture { .. }));
    match &mut drawing[..] {
        [Block::Paragraph { text, .. }] if is_picture(text) => std::mem::take(text),
        _ => {
            following.append(&mut drawing);
            Text::default()
        }
    }
}
