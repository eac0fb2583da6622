//! What is drawn over a sheet's cells.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::{ParamCurve, ParamCurveNearest, Point, Rect};

use super::geometry::{Distances, Placement, SLACK};
use crate::document::{Colour, Rgb, Text};

pub(super) struct Shape {
    /// What a connector names when it is glued to this shape.
    pub id: Option<u32>,
    pub bounds: Rect,
    pub text: Text,
    pub form: Form,
    pub surface: Surface,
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
    /// It is hidden or covered, or has no outline, colour or text. People glue arrows to such a box to place their ends.
    Unseen,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub contour: Contour,
    pub paint: Paint,
    /// The colour of its outline, if it has one.
    pub outline: Option<Rgb>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Contour {
    /// One that takes up its bounds, but for rounded corners.
    Box,
    Oval,
    #[default]
    Other,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Paint {
    None,
    Solid(Rgb),
    /// Nothing shows through, whatever its colours are.
    Opaque,
    /// Something may show through.
    #[default]
    Translucent,
}

impl Shape {
    pub fn new(bounds: Rect, form: Form) -> Self {
        Self { id: None, bounds, text: Text::default(), form, surface: Surface::default(), group: None }
    }

    /// Once its text is known. A figure with no outline or fill but white is only its text.
    pub fn settle_form(&mut self) {
        self.surface.outline.take_if(|colour| colour.as_fill().is_none());
        let Surface { paint, outline, .. } = self.surface;
        let is_white = matches!(paint, Paint::Solid(colour) if colour.as_fill().is_none());
        if matches!(self.form, Form::Figure) && outline.is_none() && (paint == Paint::None || is_white) {
            self.form = if self.text.is_blank() { Form::Unseen } else { Form::Label };
        }
    }

    pub fn hide(&mut self) {
        self.text.mark(|marks| marks.is_hidden = true);
        (self.form, self.surface) = (Form::Unseen, Surface { paint: Paint::None, ..Surface::default() });
    }

    /// The area in which nothing under it shows. A balloon is a remark, which does not withdraw what it lies on.
    pub fn cover(&self) -> Option<Rect> {
        let is_opaque = matches!(self.surface.paint, Paint::Solid(_) | Paint::Opaque);
        match self.surface.contour {
            Contour::Box if is_opaque => Some(self.bounds),
            Contour::Oval if is_opaque => {
                Some(Rect::from_center_size(self.bounds.center(), self.bounds.size() * FRAC_1_SQRT_2))
            }
            _ => None,
        }
    }

    /// An empty oval, a red frame, or a text box that has only a ○.
    pub fn is_ring(&self) -> bool {
        let Surface { contour, paint, outline } = self.surface;
        let is_clear = matches!(paint, Paint::None | Paint::Translucent);
        let is_red_frame = contour == Contour::Box && outline.and_then(Rgb::as_text) == Some(Colour::Red);
        let is_drawn = self.text.is_blank() && outline.is_some() && (self.is_round() || is_red_frame);
        is_clear && (is_drawn || ["○", "◯", "〇"].contains(&&*self.text.plain()))
    }

    pub fn is_round(&self) -> bool {
        self.surface.contour == Contour::Oval
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.form, Form::Picture)
    }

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
            _ => Point { x: self.bounds.x0 + 2.0, y: self.bounds.y0 + 2.0 },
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
    Block(Direction),
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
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
            Route::Block(direction) => {
                start.has_arrowhead = matches!(direction, Direction::LeftAndRight | Direction::UpAndDown);
                end.has_arrowhead = true;
                match direction {
                    Direction::Right | Direction::LeftAndRight => vec![(0.0, 0.5), (1.0, 0.5)],
                    Direction::Left => vec![(1.0, 0.5), (0.0, 0.5)],
                    Direction::Down | Direction::UpAndDown => vec![(0.5, 0.0), (0.5, 1.0)],
                    Direction::Up => vec![(0.5, 1.0), (0.5, 0.0)],
                }
            }
        };
        let mut points = corners.into_iter().map(|(across, down)| placement.point(across, down));
        start.point = points.next().unwrap_or_default();
        end.point = points.next_back().unwrap_or(start.point);
        let bends = Vec::from_iter(points.take(8));
        let bounds = bends
            .iter()
            .fold(Rect::from_points(start.point, end.point), |bounds, bend| bounds.union_pt(*bend));
        Self { start, end, bends, bounds, is_block_arrow: matches!(route, Route::Block(_)) }
    }

    pub fn has_arrowhead(&self) -> bool {
        self.start.has_arrowhead || self.end.has_arrowhead
    }

    /// Give or take a hand's error.
    pub fn touches(&self, point: Point) -> bool {
        self.bounds.distance_to(point) <= SLACK && self.closest_to(point).distance(point) <= SLACK
    }

    pub fn is_straight(&self) -> bool {
        self.bends.is_empty()
    }

    /// Straight, and with neither end pointed or glued.
    pub fn is_plain(&self) -> bool {
        self.is_straight() && !self.has_arrowhead() && self.start.glued_to.or(self.end.glued_to).is_none()
    }

    /// The point on the line that is closest to the given one.
    pub fn closest_to(&self, point: Point) -> Point {
        let (mut from, mut best) = (self.start.point, self.start.point);
        for to in self.bends.iter().chain([&self.end.point]) {
            let leg = kurbo::Line::new(from, *to);
            let candidate = leg.eval(leg.nearest(point, 0.0).t);
            if candidate.distance(point) < best.distance(point) {
                best = candidate;
            }
            from = *to;
        }
        best
    }
}
