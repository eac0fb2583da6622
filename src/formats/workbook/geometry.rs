//! Where a shape is on its sheet, in points. `y` grows downward.

use kurbo::{Affine, Point, Rect};

const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
/// How far off a hand draws.
pub(super) const SLACK: f64 = 3.0;

pub(super) trait Distances {
    /// Zero where they touch or overlap.
    fn gap_to(&self, other: &Rect) -> f64;

    /// Zero for a point inside.
    fn distance_to(&self, point: Point) -> f64 {
        self.gap_to(&Rect::from_points(point, point))
    }

    /// From outside or inside.
    fn distance_to_edge(&self, point: Point) -> f64;

    /// Whether the other is smaller and lies inside, give or take [`SLACK`].
    fn holds(&self, other: &Rect) -> bool;
}

impl Distances for Rect {
    fn gap_to(&self, other: &Rect) -> f64 {
        let across = (self.x0 - other.x1).max(other.x0 - self.x1).max(0.0);
        let down = (self.y0 - other.y1).max(other.y0 - self.y1).max(0.0);
        across.hypot(down)
    }

    fn distance_to_edge(&self, point: Point) -> f64 {
        let depth = (point.x - self.x0).min(self.x1 - point.x).min(point.y - self.y0).min(self.y1 - point.y);
        if depth > 0.0 { depth } else { self.distance_to(point) }
    }

    fn holds(&self, other: &Rect) -> bool {
        other.area() < self.area() && self.inflate(SLACK, SLACK).contains_rect(*other)
    }
}

/// How a shape is turned within its box: mirrored first, then rotated clockwise.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    pub degrees: f64,
    pub mirrors_across: bool,
    pub mirrors_down: bool,
}

impl Turn {
    /// The anchor of a shape that lies more on its side than upright is its box after a quarter turn.
    pub fn box_for_anchor(&self, anchor: Rect) -> Rect {
        if !(45.0..135.0).contains(&self.degrees.rem_euclid(180.0)) {
            return anchor;
        }
        Rect::from_center_size(anchor.center(), (anchor.height(), anchor.width()))
    }
}

/// Takes a shape's own square, from (0, 0) to (1, 1), to where the shape is.
#[derive(Clone, Copy)]
pub(super) struct Placement(Affine);

impl Placement {
    pub fn new(frame: Rect, turn: Turn) -> Self {
        let width = if turn.mirrors_across { -frame.width() } else { frame.width() };
        let height = if turn.mirrors_down { -frame.height() } else { frame.height() };
        let centred = Affine::translate((-0.5, -0.5)).then_scale_non_uniform(width, height);
        Self(centred.then_rotate(turn.degrees.to_radians()).then_translate(frame.center().to_vec2()))
    }

    pub fn point(&self, across: f64, down: f64) -> Point {
        self.0 * Point::new(across, down)
    }

    pub fn bounds(&self) -> Rect {
        self.0.transform_rect_bbox(UNIT_SQUARE)
    }

    /// Whether its sides run along the rows and columns, so that it takes up all of its bounds.
    pub fn is_square_to_grid(&self) -> bool {
        self.0.determinant().abs() >= 0.98 * self.bounds().area()
    }
}

/// A group gives its members coordinates of their own, in which `inner` is the group's box.
#[derive(Clone, Copy)]
pub(super) struct GroupSpace {
    pub placement: Placement,
    pub inner: Rect,
}

impl GroupSpace {
    pub fn place(&self, frame: Rect, turn: Turn) -> Placement {
        // A group of lines that lie along one another has no width or no height.
        let inverse = |length: f64| if length > 0.0 { length.recip() } else { 0.0 };
        let to_unit_square = Affine::translate(-self.inner.origin().to_vec2())
            .then_scale_non_uniform(inverse(self.inner.width()), inverse(self.inner.height()));
        Placement(self.placement.0 * to_unit_square * Placement::new(frame, turn).0)
    }
}
