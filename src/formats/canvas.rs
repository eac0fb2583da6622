//! Shapes that are placed freely, on a slide, in a Word drawing or in a diagram, read as the eye reads them.
//!
//! A reader adds the shapes from the bottom one to the top one. [`overlays`] marks what shapes do to the text
//! under them, [`order`] puts the texts in reading order, and [`arrows`] says what the lines join.

mod arrows;
mod fills;
mod order;
mod overlays;
mod shape;
pub mod typeset;

use std::collections::BTreeSet;

use kurbo::Rect;

use self::order::First;
pub use self::shape::{End, Fill, Form, Line, Place, Shape, Surface, placement};
use crate::document::{Block, Omission, Rgb};

/// What lies near what is found by trying every pair of shapes. With more than these, only glue counts.
const MAX_COMPARED: usize = 3_000;

#[derive(Clone)]
pub(super) struct Canvas {
    surface: Surface,
    /// `None` if it is not one known colour.
    background: Option<Rgb>,
    shapes: Vec<Shape>,
}

impl Canvas {
    pub fn new(surface: Surface, background: Option<Rgb>) -> Self {
        Self { surface, background, shapes: Vec::new() }
    }

    pub fn add(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }

    /// With the shapes of `upper` on top of its own.
    pub fn under(mut self, upper: Self) -> Self {
        self.shapes.extend(upper.shapes);
        self
    }

    /// Makes the shapes so far a template's: they are a background to later ones, and no more. Gives their text.
    pub fn end_template(&mut self) -> Vec<Block> {
        self.shapes.retain(|shape| !shape.is_hidden);
        self.shapes.iter_mut().flat_map(|shape| shape.become_background()).collect()
    }

    /// The one colour behind the text of a shape that is about to be added, if there is one.
    pub fn backdrop(&self, shape: &Shape) -> Option<Rgb> {
        if shape.fill != Fill::None {
            return shape.fill.colour();
        }
        let bounds = shape.bounds.filter(|_| self.shapes.len() <= MAX_COMPARED)?;
        let lies_under = |other: &&Shape| {
            let overlaps = |other: Rect| other.intersect(bounds).area() > 0.0;
            other.fill != Fill::None && !other.is_hidden && other.bounds.is_some_and(overlaps)
        };
        match self.shapes.iter().rev().find(lies_under) {
            Some(under) if under.bounds?.inflate(2.0, 2.0).contains_rect(bounds) => under.fill.colour(),
            Some(_) => None,
            None => self.background,
        }
    }

    /// The title, the other texts, the arrows, and last what is hidden.
    pub fn into_blocks(self, omissions: &mut BTreeSet<Omission>) -> Vec<Block> {
        let Self { surface, mut shapes, .. } = self;
        let compares = shapes.len() <= MAX_COMPARED;
        overlays::hide_unseen(&mut shapes, surface);
        if compares {
            overlays::mark(&mut shapes, surface, omissions);
        } else {
            omissions.insert(Omission::DrawnOver);
        }
        fills::mark(&mut shapes);
        let flows = arrows::find(&mut shapes, surface, compares, omissions);
        // Two diagrams often have boxes of the same names, so each is read with its own arrows.
        let is_diagram = |flow: &arrows::Flow| flow.shapes.len() > 2;
        let has_diagrams =
            surface != Surface::Diagram && flows.iter().filter(|flow| is_diagram(flow)).count() > 1;
        let mut arrows = Vec::new();
        for flow in flows {
            if has_diagrams && is_diagram(&flow) {
                let mut members =
                    Vec::from_iter(flow.shapes.iter().map(|at| std::mem::take(&mut shapes[*at])));
                let bounds = members.iter().filter_map(|member| member.bounds).reduce(|a, b| a.union(b));
                // The arrows name the boxes, so only longer texts are given besides.
                members.retain(|member| member.text().plain().chars().nth(arrows::MAX_NAME_CHARS).is_some());
                let blocks = [order::read(members, First::Columns), flow.arrows].concat();
                shapes.push(Shape { bounds, blocks, ..Shape::default() });
            } else {
                arrows.extend(flow.arrows);
            }
        }
        shapes.retain(|shape| !shape.blocks.is_empty());
        let (titles, others): (Vec<_>, Vec<_>) = shapes.into_iter().partition(|shape| shape.is_title);
        let (hidden, shown): (Vec<_>, Vec<_>) = others.into_iter().partition(|shape| shape.is_hidden);
        let mut blocks = Vec::from_iter(titles.into_iter().flat_map(|shape| shape.blocks));
        blocks.extend(order::read(shown, if has_diagrams { First::Bands } else { First::Columns }));
        blocks.extend(arrows);
        blocks.extend(hidden.into_iter().flat_map(|shape| shape.blocks));
        blocks
    }
}
