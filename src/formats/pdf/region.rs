//! A part of a page that a path encloses, or that several do together.

use std::rc::Rc;

use hayro_interpret::FillRule;
use hayro_interpret::kurbo::{BezPath, PathEl, Point, Rect, Shape};

/// A longer path is artwork, and is taken for the box around it.
const MAX_ELEMENTS: usize = 1000;

#[derive(Clone)]
pub(super) struct Region {
    pub bounds: Rect,
    /// Whether it holds no more than its paths enclose.
    pub is_exact: bool,
    /// The paths that are no plain boxes.
    outlines: Vec<Rc<(BezPath, FillRule)>>,
}

impl Region {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, is_exact: true, outlines: Vec::new() }
    }

    /// The part of it that `path` encloses.
    pub fn within(&self, path: &BezPath, rule: FillRule) -> Self {
        let bounds = path.bounding_box();
        let mut region = Self { bounds: self.bounds.intersect(bounds), ..self.clone() };
        if path.elements().len() > MAX_ELEMENTS {
            region.is_exact = false;
        } else if path.elements().len() > 6 || path.area().abs() < bounds.area() * 0.999 {
            let closed =
                subpaths(path).flat_map(|subpath| subpath.iter().copied().chain([PathEl::ClosePath]));
            region.outlines.push(Rc::new((closed.collect(), rule)));
        }
        region
    }

    pub fn is_box(&self) -> bool {
        self.is_exact && self.outlines.is_empty()
    }

    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && self.outlines.iter().all(|outline| match outline.1 {
                FillRule::NonZero => outline.0.winding(point) != 0,
                FillRule::EvenOdd => outline.0.winding(point) % 2 != 0,
            })
    }
}

/// The pieces of a path that are each drawn without lifting the pen.
pub(super) fn subpaths(path: &BezPath) -> impl Iterator<Item = &[PathEl]> {
    let pieces = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    pieces.filter(|piece| matches!(piece, [PathEl::MoveTo(_), _, ..]))
}
