//! One character at its place. Places are in points from the top left of the page.

use hayro_interpret::kurbo::{Affine, Point, Vec2};

use crate::document::{Colour, Marks};

/// How far a glyph's centre is above its baseline, in ems: multiples of its size.
const CENTRE_HEIGHT: f64 = 0.35;
/// Further than this from the baseline is another line, in ems. A superscript is nearer.
pub(super) const LINE_SHIFT: f64 = 0.6;
/// Wider than a space, even a Japanese one, in ems.
pub(super) const COLUMN_GAP: f64 = 1.15;

#[derive(Clone, Default)]
pub(super) struct Glyph {
    pub character: char,
    /// Where it starts, on the baseline.
    pub origin: Point,
    /// The way its line runs, of length one.
    pub direction: Vec2,
    pub advance: f64,
    pub size: f64,
    /// How many glyphs were drawn before it.
    pub order: usize,
    pub follows_space: bool,
    pub marks: Marks,
    /// The colour behind it, which may be only decoration.
    pub shade: Option<Colour>,
    /// Which of the page's boxes it stands in.
    pub frame: Option<usize>,
    /// It is in a box that was laid over a table, and so in none of its cells.
    pub is_overlaid: bool,
    /// It stands for a form's tick box.
    pub is_tick_box: bool,
}

impl Glyph {
    pub fn up(&self) -> Vec2 {
        Vec2::new(self.direction.y, -self.direction.x)
    }

    pub fn centre(&self) -> Point {
        self.origin + self.direction * self.advance / 2.0 + self.up() * self.size * CENTRE_HEIGHT
    }

    /// Whether it runs from left to right. A scan's lines are a little askew.
    pub fn is_level(&self) -> bool {
        self.direction.x > 0.99
    }

    pub fn is_japanese(&self) -> bool {
        self.character >= '\u{2E80}'
    }

    /// How many ems after its end `next` starts, if that continues the same line.
    pub fn gap_to(&self, next: &Self) -> Option<f64> {
        let (step, em) = (next.origin - self.origin, self.size.max(next.size));
        let gap = (step.dot(self.direction) - self.advance) / em;
        let is_in_line = step.cross(self.direction).abs() <= LINE_SHIFT * em;
        (self.direction.dot(next.direction) > 0.95 && is_in_line && gap > -1.5).then_some(gap)
    }

    pub fn turn(&mut self, rotation: Affine) {
        self.origin = rotation * self.origin;
        self.direction = (rotation * self.direction.to_point()).to_vec2();
    }

    /// Makes an upright glyph one of a line that runs downwards, about the same centre.
    pub fn run_downwards(&mut self) {
        let centre = self.centre();
        (self.direction, self.advance) = (-self.up(), self.size);
        self.origin += centre - self.centre();
    }
}
