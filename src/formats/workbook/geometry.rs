//! Points, boxes and the transforms that place a shape on its sheet. `y` grows downward.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn distance_to(self, other: Self) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }

    /// The point of the line from `start` to `end` that is closest to this one.
    pub fn closest_between(self, start: Self, end: Self) -> Self {
        let (across, down) = (end.x - start.x, end.y - start.y);
        let share =
            ((self.x - start.x) * across + (self.y - start.y) * down) / (across.powi(2) + down.powi(2));
        let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 };
        Self { x: start.x + across * share, y: start.y + down * share }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn sized(corner: Point, width: f64, height: f64) -> Self {
        Self::between(corner, Point { x: corner.x + width, y: corner.y + height })
    }

    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }

    /// Grown to take the point in.
    pub fn with(self, Point { x, y }: Point) -> Self {
        Self {
            left: self.left.min(x),
            top: self.top.min(y),
            right: self.right.max(x),
            bottom: self.bottom.max(y),
        }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn area(&self) -> f64 {
        self.width() * self.height()
    }

    pub fn centre(&self) -> Point {
        Point { x: self.left.midpoint(self.right), y: self.top.midpoint(self.bottom) }
    }

    /// Zero where they touch or overlap.
    pub fn gap_to(&self, other: &Self) -> f64 {
        let across = (self.left - other.right).max(other.left - self.right).max(0.0);
        let down = (self.top - other.bottom).max(other.top - self.bottom).max(0.0);
        (across.powi(2) + down.powi(2)).sqrt()
    }

    /// Zero for a point inside.
    pub fn distance_to(&self, point: Point) -> f64 {
        self.gap_to(&Self::between(point, point))
    }

    /// From outside or inside.
    pub fn distance_to_edge(&self, point: Point) -> f64 {
        let depth = (point.x - self.left)
            .min(self.right - point.x)
            .min(point.y - self.top)
            .min(self.bottom - point.y);
        if depth > 0.0 { depth } else { self.distance_to(point) }
    }

    /// Whether the other lies inside, give or take a hand's error.
    pub fn holds(&self, other: &Self) -> bool {
        const SLACK: f64 = 3.0;
        other.area() < self.area()
            && other.left > self.left - SLACK
            && other.right < self.right + SLACK
            && other.top > self.top - SLACK
            && other.bottom < self.bottom + SLACK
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
        let (centre, width, height) = (anchor.centre(), anchor.height(), anchor.width());
        Rect::sized(Point { x: centre.x - width / 2.0, y: centre.y - height / 2.0 }, width, height)
    }
}

/// Takes a shape's own square, from (0, 0) to (1, 1), to where the shape is: three of its corners say how.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    top_left: Point,
    top_right: Point,
    bottom_left: Point,
}

impl Placement {
    pub fn new(frame: Rect, turn: Turn) -> Self {
        let (centre, (sin, cos)) = (frame.centre(), turn.degrees.to_radians().sin_cos());
        let width = if turn.mirrors_across { -frame.width() } else { frame.width() };
        let height = if turn.mirrors_down { -frame.height() } else { frame.height() };
        let corner = |across: f64, down: f64| {
            let (x, y) = (across * width, down * height);
            Point { x: centre.x + x * cos - y * sin, y: centre.y + x * sin + y * cos }
        };
        Self { top_left: corner(-0.5, -0.5), top_right: corner(0.5, -0.5), bottom_left: corner(-0.5, 0.5) }
    }

    pub fn point(&self, across: f64, down: f64) -> Point {
        let Self { top_left: origin, top_right, bottom_left } = self;
        Point {
            x: origin.x + (top_right.x - origin.x) * across + (bottom_left.x - origin.x) * down,
            y: origin.y + (top_right.y - origin.y) * across + (bottom_left.y - origin.y) * down,
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::between(self.top_left, self.top_right).with(self.bottom_left).with(self.point(1.0, 1.0))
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
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let outer = |point: Point| {
            let across = share(point.x - self.inner.left, self.inner.width());
            self.placement.point(across, share(point.y - self.inner.top, self.inner.height()))
        };
        let own = Placement::new(frame, turn);
        Placement {
            top_left: outer(own.top_left),
            top_right: outer(own.top_right),
            bottom_left: outer(own.bottom_left),
        }
    }
}
