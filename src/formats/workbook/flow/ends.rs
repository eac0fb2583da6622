//! What the end of a line stands on. Many are not glued, and only lie where the eye sees them touch.

use std::cell::Cell;
use std::collections::HashMap;

use kurbo::Point;

use crate::formats::workbook::geometry::{Distances, SLACK};
use crate::formats::workbook::grid::{Address, Area};
use crate::formats::workbook::shape::{End, Form, Line, Shape};
use crate::formats::workbook::sheet::Sheet;

/// How far from a shape an end may stop, in points.
const REACH: f64 = 9.0;
const BLOCK_ARROW_REACH: f64 = 36.0;

/// Anything wider is a frame.
const MAX_BOX_WIDTH: f64 = 300.0;
const MAX_ICON_WIDTH: f64 = 100.0;
/// How many lines one arrow may be pieced together from.
const MAX_LINES: usize = 10;
/// Each loose end is tried against every shape and merged area. This bounds the time that it takes.
const STEPS_A_SHAPE: usize = 4_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    /// By its index in the sheet.
    Shape(usize),
    /// A cell with text.
    Cell(Address),
    Nothing(Address),
}

impl Node {
    /// Whether it is more than something that a line may pass by, such as a frame or a label.
    pub fn is_definite(self, sheet: &Sheet) -> bool {
        match self {
            Self::Shape(index) => match &sheet.shapes[index] {
                Shape { form: Form::Label, .. } => false,
                Shape { form: Form::Picture, .. } => true,
                shape if shape.text.is_blank() => shape.bounds.width() < MAX_ICON_WIDTH,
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
pub(super) enum Toward {
    Source,
    Target,
}

pub(super) struct Reached {
    pub nodes: Vec<Node>,
    /// Through no other line.
    pub is_direct: bool,
}

pub(super) struct Ends<'a> {
    sheet: &'a Sheet,
    index_by_id: HashMap<u32, usize>,
    steps_left: Cell<usize>,
}

impl<'a> Ends<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let nodes = sheet.shapes.iter().enumerate().filter(|(_, shape)| shape.line().is_none());
        let index_by_id = nodes.filter_map(|(index, shape)| Some((shape.id?, index))).collect();
        Self { sheet, index_by_id, steps_left: Cell::new(STEPS_A_SHAPE * sheet.shapes.len() + 500_000) }
    }

    /// The items to look through, or none once the sheet has had its share of time.
    fn searched<T>(&self, items: &'a [T]) -> &'a [T] {
        self.steps_left.set(self.steps_left.get().saturating_sub(items.len()));
        if self.steps_left.get() == 0 { &[] } else { items }
    }

    /// What the end leads to, through any lines that it meets. A bar that joins three boxes gives three.
    ///
    /// ```text
    ///      A
    ///      v          The two lower arrows start on a bar, and the upper one ends on it,
    ///   -------       so the source of each is A.
    ///   v     v
    ///   B     C
    /// ```
    pub fn follow(&self, line: &'a Line, first_end: End, toward: Toward) -> Reached {
        let reach = if line.is_block_arrow { BLOCK_ARROW_REACH } else { REACH };
        let (mut passed, mut ends) = (vec![line], vec![first_end]);
        let (mut figures, mut dead_ends) = (Vec::new(), Vec::new());
        while let Some(end) = ends.pop() {
            let glued = end.glued_to.and_then(|id| self.index_by_id.get(&id).copied());
            let unseen = glued.filter(|index| matches!(self.sheet.shapes[*index].form, Form::Unseen));
            if let Some(node) = unseen.and_then(|index| self.seen_in_place_of(index)) {
                figures.push(node);
                continue;
            }
            let glued = glued.filter(|_| unseen.is_none());
            // A line may well stop at the ring that someone drew around it.
            let is_meant = |index: &usize| {
                Node::Shape(*index).is_definite(self.sheet)
                    || (passed.len() == 1 && !self.runs_into_label(line, end.point))
            };
            if let Some(index) = glued.or_else(|| self.figure_at(end.point, reach).filter(is_meant)) {
                figures.push(Node::Shape(index));
                continue;
            }
            let shares_box = |other: &Line| {
                unseen.is_some() && [other.start.glued_to, other.end.glued_to].contains(&end.glued_to)
            };
            let met = self.other_lines(&passed).filter(|other| other.touches(end.point) || shares_box(other));
            // Where several arrows leave one plain bar, it is the bar that leads on.
            let Some(met) = met.min_by_key(|other| other.has_arrowhead()) else {
                dead_ends.push(end.point);
                continue;
            };
            passed.push(met);
            ends.extend(
                ends_toward(met, toward).filter(|next| unseen.is_none() || next.glued_to != end.glued_to),
            );
            if !met.has_arrowhead() {
                for branch in Vec::from_iter(self.other_lines(&passed)) {
                    let leads_away = |end: &End| !met.touches(end.point);
                    let is_joined = met.touches(branch.start.point) || met.touches(branch.end.point);
                    if is_joined && passed.len() < MAX_LINES {
                        passed.push(branch);
                        ends.extend(ends_toward(branch, toward).filter(leads_away));
                    }
                }
            }
        }
        let mut nodes = figures;
        if nodes.is_empty() {
            let found = dead_ends
                .iter()
                .map(|point| self.under(*point, reach))
                .find(|node| !matches!(node, Node::Nothing(_)));
            nodes.push(found.unwrap_or_else(|| self.under(first_end.point, reach)));
        }
        Reached { nodes, is_direct: passed.len() == 1 }
    }

    /// Whether the end is glued to an invisible box at which an arrow starts.
    pub fn leads_into_arrow(&self, end: &End) -> bool {
        let glued = end.glued_to.and_then(|id| self.index_by_id.get(&id));
        let mut arrows = self.sheet.shapes.iter().filter_map(Shape::line).filter(|line| line.has_arrowhead());
        glued.is_some_and(|index| matches!(self.sheet.shapes[*index].form, Form::Unseen))
            && arrows
                .any(|arrow| ends_toward(arrow, Toward::Source).any(|tail| tail.glued_to == end.glued_to))
    }

    /// What the eye takes an invisible box for: the shape that it lies on, the shapes that it is around, or the text under it.
    fn seen_in_place_of(&self, index: usize) -> Option<Node> {
        let unseen = self.sheet.shapes[index].bounds;
        let shapes = self.searched(&self.sheet.shapes).iter().enumerate();
        let mut seen = shapes.filter(|(_, shape)| !matches!(shape.form, Form::Line(_) | Form::Unseen));
        let is_host = |(index, shape): &(usize, &Shape)| {
            let is_thing = !shape.text.is_blank() || Node::Shape(*index).is_definite(self.sheet);
            is_thing && shape.bounds.distance_to(unseen.center()) <= SLACK && !unseen.holds(&shape.bounds)
        };
        let host =
            seen.clone().filter(is_host).min_by(|a, b| a.1.bounds.area().total_cmp(&b.1.bounds.area()));
        if let Some((host, _)) = host {
            return Some(Node::Shape(host));
        }
        if seen.any(|(_, shape)| !shape.text.is_blank() && unseen.holds(&shape.bounds)) {
            return Some(Node::Shape(index));
        }
        let inside = unseen.inflate(-1.0, -1.0);
        let corner = |x, y| self.sheet.grid.cell_at(Point::new(x, y));
        let area = Area::between(corner(inside.x0, inside.y0), corner(inside.x1, inside.y1));
        self.sheet.values_in(area).next().map(|(at, _)| Node::Cell(at))
    }

    fn other_lines(&self, passed: &[&Line]) -> impl Iterator<Item = &'a Line> {
        let lines = self
            .searched(&self.sheet.shapes)
            .iter()
            .filter_map(Shape::line)
            .filter(|_| passed.len() < MAX_LINES);
        lines.filter(|line| !passed.iter().any(|other| std::ptr::eq(*other, *line)))
    }

    /// Whether a label lies straight ahead of an end, and not along the line.
    fn runs_into_label(&self, line: &Line, end: Point) -> bool {
        self.searched(&self.sheet.shapes).iter().any(|shape| {
            shape.bounds.distance_to(end) <= REACH
                && shape.is_label()
                && line.closest_to(shape.bounds.center()).distance(end) < 1.0
        })
    }

    /// What is at an end that leads to no figure.
    fn under(&self, point: Point, reach: f64) -> Node {
        let is_there = |shape: &Shape| match shape.form {
            Form::Picture => shape.bounds.distance_to(point) == 0.0,
            _ => shape.is_label() && shape.bounds.distance_to(point) <= reach,
        };
        let shape = self.best(point, is_there).map(Node::Shape);
        shape
            .or_else(|| self.cell_at(point).map(Node::Cell))
            .unwrap_or(Node::Nothing(self.sheet.grid.cell_at(point)))
    }

    /// A line that stops deep inside a frame is not about the frame.
    fn figure_at(&self, point: Point, reach: f64) -> Option<usize> {
        self.best(point, |shape| {
            !matches!(shape.form, Form::Label | Form::Line(_) | Form::Unseen)
                && shape.bounds.distance_to_edge(point) <= reach
        })
    }

    /// The closest shape. Of two that are about as close, such as a box and the frame around it, the smaller.
    fn best(&self, point: Point, is_candidate: impl Fn(&Shape) -> bool) -> Option<usize> {
        let score = |shape: &Shape| shape.bounds.distance_to_edge(point) + shape.bounds.area().sqrt() / 25.0;
        let candidates =
            self.searched(&self.sheet.shapes).iter().enumerate().filter(|(_, shape)| is_candidate(shape));
        candidates.min_by(|a, b| score(a.1).total_cmp(&score(b.1))).map(|(index, _)| index)
    }

    /// Boxes are often cells with borders, whose text may be in the top left of a merged area.
    fn cell_at(&self, point: Point) -> Option<Address> {
        let steps = [(0.0, 0.0), (REACH, 0.0), (-REACH, 0.0), (0.0, REACH), (0.0, -REACH)];
        steps.into_iter().find_map(|(right, down)| {
            let at = self.sheet.grid.cell_at(Point { x: point.x + right, y: point.y + down });
            let at = self
                .searched(&self.sheet.merges)
                .iter()
                .find(|merge| merge.contains(at))
                .map_or(at, |merge| merge.first);
            self.sheet.cells.get(&at).filter(|cell| !cell.value.is_blank()).map(|_| at)
        })
    }
}

/// One end of an arrow, and both ends of any other line.
fn ends_toward(line: &Line, toward: Toward) -> impl Iterator<Item = End> {
    let is_one_way = line.start.has_arrowhead != line.end.has_arrowhead;
    [line.start, line.end]
        .into_iter()
        .filter(move |end| !is_one_way || end.has_arrowhead == (toward == Toward::Target))
}
