//! What is drawn over a sheet's cells.

use super::geometry::{Placement, Point, Rect};
use crate::document::Text;

pub(super) struct Shape {
    /// What a connector names when it is glued to this shape.
    pub id: Option<u32>,
    pub bounds: Rect,
    pub text: Text,
    pub form: Form,
    /// The id of the innermost group that it belongs to.
    pub group: Option<u32>,
}

pub(super) enum Form {
    /// A box, a diamond, a cylinder: whatever has an outline or a colour.
    Figure,
    /// Text alone, which may describe the arrow or the icon beside it.
    Label,
    /// A balloon, which is about what its tip points at.
    Callout {
        tip: Point,
    },
    Picture,
    Line(Line),
}

impl Shape {
    pub fn line(&self) -> Option<&Line> {
        match &self.form {
            Form::Line(line) => Some(line),
            _ => None,
        }
    }

    /// Whether it could describe an arrow or an icon. A remark is longer, and a stamp across the page is taller.
    pub fn is_label(&self) -> bool {
        const MAX_CHARS: usize = 60;
        const MAX_HEIGHT: f64 = 72.0;
        matches!(self.form, Form::Label)
            && !self.text.is_blank()
            && self.bounds.height() <= MAX_HEIGHT
            && self.text.plain().chars().nth(MAX_CHARS).is_none()
    }

    /// The point whose row it is listed under.
    pub fn position(&self) -> Point {
        match self.form {
            Form::Callout { tip } => tip,
            // A little inside, so that a shape drawn along a cell's edge counts as in that cell.
            _ => Point { x: self.bounds.left + 2.0, y: self.bounds.top + 2.0 },
        }
    }
}

pub(super) struct Line {
    pub start: End,
    pub end: End,
    /// The corners between the ends.
    bends: Vec<Point>,
    /// Around all its corners.
    pub bounds: Rect,
    /// A block arrow is drawn between shapes, and seldom touches them.
    pub is_block_arrow: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct End {
    pub point: Point,
    pub has_arrowhead: bool,
    pub glued_to: Option<u32>,
}

/// The course of a line through its own square.
pub(super) enum Route {
    Straight,
    /// An elbow or a curve of 2 to 5 legs. Each handle is where a middle leg runs, as a share of the square.
    Bent {
        legs: u32,
        handles: [f64; 3],
    },
    Freehand(Vec<Point>),
    Block(Heading),
}

#[derive(Clone, Copy)]
pub(super) enum Heading {
    Right,
    Left,
    Up,
    Down,
    LeftAndRight,
    UpAndDown,
}

impl Line {
    /// The ends get their points from the route.
    pub fn new(route: &Route, placement: &Placement, mut start: End, mut end: End) -> Self {
        let corners = match *route {
            Route::Straight => vec![(0.0, 0.0), (1.0, 1.0)],
            Route::Bent { legs, handles: [a, b, c] } => match legs {
                2 => vec![(0.0, 0.0), (1.0, 0.0), (1.0, 1.0)],
                3 => vec![(0.0, 0.0), (a, 0.0), (a, 1.0), (1.0, 1.0)],
                4 => vec![(0.0, 0.0), (a, 0.0), (a, b), (1.0, b), (1.0, 1.0)],
                _ => vec![(0.0, 0.0), (a, 0.0), (a, b), (c, b), (c, 1.0), (1.0, 1.0)],
            },
            Route::Freehand(ref points) => points.iter().map(|point| (point.x, point.y)).collect(),
            Route::Block(heading) => {
                start.has_arrowhead = matches!(heading, Heading::LeftAndRight | Heading::UpAndDown);
                end.has_arrowhead = true;
                match heading {
                    Heading::Right | Heading::LeftAndRight => vec![(0.0, 0.5), (1.0, 0.5)],
                    Heading::Left => vec![(1.0, 0.5), (0.0, 0.5)],
                    Heading::Down | Heading::UpAndDown => vec![(0.5, 0.0), (0.5, 1.0)],
                    Heading::Up => vec![(0.5, 1.0), (0.5, 0.0)],
                }
            }
        };
        let mut points = corners.into_iter().map(|(across, down)| placement.point(across, down));
        start.point = points.next().unwrap_or_default();
        end.point = points.next_back().unwrap_or(start.point);
        let bends = Vec::from_iter(points.take(8));
        let bounds =
            bends.iter().fold(Rect::between(start.point, end.point), |bounds, bend| bounds.with(*bend));
        Self { start, end, bends, bounds, is_block_arrow: matches!(route, Route::Block(_)) }
    }

    pub fn has_arrowhead(&self) -> bool {
        self.start.has_arrowhead || self.end.has_arrowhead
    }

    /// Give or take a hand's error.
    pub fn touches(&self, point: Point) -> bool {
        const SLACK: f64 = 3.0;
        self.bounds.distance_to(point) <= SLACK && self.closest_to(point).distance_to(point) <= SLACK
    }

    pub fn is_straight(&self) -> bool {
        self.bends.is_empty()
    }

    /// The point on the line that is closest to the given one.
    pub fn closest_to(&self, point: Point) -> Point {
        let (mut from, mut best) = (self.start.point, self.start.point);
        for to in self.bends.iter().chain([&self.end.point]) {
            let candidate = point.closest_between(from, *to);
            if candidate.distance_to(point) < best.distance_to(point) {
                best = candidate;
            }
            from = *to;
        }
        best
    }
}
