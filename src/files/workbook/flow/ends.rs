//! What the end of a line stands on. Many are not glued, and only lie where the eye sees them touch.

use std::collections::HashMap;

use crate::files::workbook::geometry::Point;
use crate::files::workbook::grid::Address;
use crate::files::workbook::shape::{End, Form, Line, Shape};
use crate::files::workbook::sheet::Sheet;

/// How far from a shape an end may stop, in points.
const REACH: f64 = 9.0;
const BLOCK_ARROW_REACH: f64 = 36.0;
/// How far from another line an end may stop.
const JOINT_REACH: f64 = 3.0;
/// Anything wider is a frame.
const MAX_BOX_WIDTH: f64 = 300.0;
/// How many lines one arrow may be pieced together from.
const MAX_JOINTS: usize = 4;
/// Each loose end is tried against each merged area.
const MAX_MERGES: usize = 5_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    /// By its index in the sheet.
    Shape(usize),
    /// A cell with text.
    Cell(Address),
    Nothing(Address),
}

impl Node {
    /// Whether an arrow from here to nothing is worth telling. Those in a diagram's key only pass by things.
    pub fn is_definite(self, sheet: &Sheet) -> bool {
        match self {
            Self::Shape(index) => match &sheet.shapes[index] {
                Shape { form: Form::Label, .. } => false,
                Shape { form: Form::Picture, .. } => true,
                shape => shape.bounds.width() < MAX_BOX_WIDTH,
            },
            Self::Cell(_) => true,
            Self::Nothing(_) => false,
        }
    }

    pub fn cell(self, sheet: &Sheet) -> Address {
        match self {
            Self::Shape(index) => sheet.grid.cell_at(sheet.shapes[index].position()),
            Self::Cell(at) | Self::Nothing(at) => at,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Toward {
    Source,
    Target,
}

pub(super) struct Ends<'a> {
    sheet: &'a Sheet,
    index_by_id: HashMap<u32, usize>,
}

impl<'a> Ends<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let nodes = sheet.shapes.iter().enumerate().filter(|(_, shape)| shape.line().is_none());
        Self { sheet, index_by_id: nodes.filter_map(|(index, shape)| Some((shape.id?, index))).collect() }
    }

    pub fn source(&self, line: &'a Line, tail: End) -> Node {
        self.follow(line, tail, Toward::Source)
    }

    pub fn target(&self, line: &'a Line, head: End) -> Node {
        self.follow(line, head, Toward::Target)
    }

    /// An arrow that branches off another line has that line's source, and one that runs into it has its target.
    fn follow(&self, line: &'a Line, first_end: End, toward: Toward) -> Node {
        let reach = if line.is_block_arrow { BLOCK_ARROW_REACH } else { REACH };
        let (mut passed, mut end) = (vec![line], first_end);
        while passed.len() <= MAX_JOINTS {
            let glued = end.glued_to.and_then(|id| self.index_by_id.get(&id).copied());
            if let Some(index) = glued.or_else(|| self.figure_at(end.point, reach)) {
                return Node::Shape(index);
            }
            let Some(next) = self.line_at(end.point, &passed) else { break };
            end = far_end(next, end.point, toward);
            passed.push(next);
        }
        let inside =
            |shape: &Shape| matches!(shape.form, Form::Picture) && shape.bounds.distance_to(end.point) == 0.0;
        let beside = |shape: &Shape| shape.is_label() && shape.bounds.distance_to(end.point) <= reach;
        if let Some(index) = self.best(end.point, |shape| beside(shape) || inside(shape)) {
            return Node::Shape(index);
        }
        self.cell_at(end.point).map_or(Node::Nothing(self.sheet.grid.cell_at(end.point)), Node::Cell)
    }

    /// A line that stops deep inside a frame is not about the frame.
    fn figure_at(&self, point: Point, reach: f64) -> Option<usize> {
        self.best(point, |shape| {
            !matches!(shape.form, Form::Label | Form::Line(_))
                && shape.bounds.distance_to_edge(point) <= reach
        })
    }

    /// The closest shape. Of two that are about as close, such as a box and the frame around it, the smaller.
    fn best(&self, point: Point, is_candidate: impl Fn(&Shape) -> bool) -> Option<usize> {
        let score = |shape: &Shape| shape.bounds.distance_to_edge(point) + shape.bounds.area().sqrt() / 25.0;
        let candidates = self.sheet.shapes.iter().enumerate().filter(|(_, shape)| is_candidate(shape));
        candidates.min_by(|a, b| score(a.1).total_cmp(&score(b.1))).map(|(index, _)| index)
    }

    fn line_at(&self, point: Point, passed: &[&Line]) -> Option<&'a Line> {
        let near = self.sheet.shapes.iter().filter_map(Shape::line).filter(|line| {
            line.closest_to(point).distance_to(point) <= JOINT_REACH
                && !passed.iter().any(|other| std::ptr::eq(*other, *line))
        });
        // Where several arrows leave one plain trunk, the trunk leads on.
        near.min_by_key(|line| line.has_arrowhead())
    }

    /// Boxes are often cells with borders, whose text may be in the top left of a merged area.
    fn cell_at(&self, point: Point) -> Option<Address> {
        let steps = [(0.0, 0.0), (REACH, 0.0), (-REACH, 0.0), (0.0, REACH), (0.0, -REACH)];
        steps.into_iter().find_map(|(right, down)| {
            let at = self.sheet.grid.cell_at(Point { x: point.x + right, y: point.y + down });
            let at = self
                .sheet
                .merges
                .iter()
                .take(MAX_MERGES)
                .find(|merge| merge.contains(at))
                .map_or(at, |merge| merge.first);
            self.sheet.cells.get(&at).filter(|cell| !cell.value.text.is_empty()).map(|_| at)
        })
    }
}

fn far_end(line: &Line, joint: Point, toward: Toward) -> End {
    let goes_to_end = if line.start.has_arrowhead != line.end.has_arrowhead {
        line.end.has_arrowhead == (toward == Toward::Target)
    } else {
        line.end.point.distance_to(joint) > line.start.point.distance_to(joint)
    };
    if goes_to_end { line.end } else { line.start }
}
