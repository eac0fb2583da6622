//! What is drawn on a canvas. Lengths are in points, and `y` grows downward.

use kurbo::{Affine, Point, Rect};

use crate::document::{Block, Marks, Rgb, Text};

/// What the shapes are drawn on.
#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    /// Nothing outside it is shown.
    Slide(Rect),
    /// A page's running text, whose places are not known.
    RunningText,
    /// An endless sheet, on which every line is meant to join two shapes.
    Diagram,
}

#[derive(Clone, Default)]
pub struct Shape {
    /// What a line names when it is glued to this shape.
    pub id: Option<String>,
    /// `None` if the file does not say where it is.
    pub bounds: Option<Rect>,
    pub form: Form,
    pub fill: Fill,
    pub has_outline: bool,
    pub is_title: bool,
    pub is_hidden: bool,
    /// It comes or goes during a slide show, so what lies under it is seen too.
    pub is_animated: bool,
    pub blocks: Vec<Block>,
    /// Where the texts of the blocks stand. Without any, they are taken to fill the shape.
    pub places: Vec<Place>,
    /// The opaque parts of a shape that has no fill of its own, such as a table's filled cells.
    pub covers: Vec<Rect>,
}

#[derive(Clone, Default)]
pub enum Form {
    /// It fills its bounds.
    #[default]
    Box,
    Oval,
    /// A large × or a no-entry sign.
    Cross,
    Picture,
    /// A diamond, a cylinder, a balloon, or a box that is turned askew.
    Other,
    /// An arrow that bends or forks, so that its ends are not known.
    WindingArrow,
    Line(Line),
    /// Part of a template.
    Background,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fill {
    #[default]
    None,
    Solid(Rgb),
    /// A gradient, a pattern or a photo.
    Varied,
    /// What lies under it may show through.
    Translucent,
}

#[derive(Clone, Default)]
pub struct Line {
    /// Its corners, from its start to its end. Empty if the file does not say where it runs.
    pub path: Vec<Point>,
    pub ends: [End; 2],
    /// A block arrow is drawn between shapes, and seldom touches them.
    pub is_block_arrow: bool,
}

#[derive(Clone, Default)]
pub struct End {
    pub has_arrowhead: bool,
    pub glued_to: Option<String>,
}

/// About where a paragraph's or a cell's text is drawn.
#[derive(Clone, Copy)]
pub struct Place {
    pub block: usize,
    /// 0 for a paragraph.
    pub cell: usize,
    pub bounds: Rect,
    /// If so, the place of each character follows from the widths of those before it.
    pub is_one_line: bool,
}

/// Takes the square from (0, 0) to (1, 1) to a frame that is mirrored and then turned clockwise.
pub fn placement(frame: Rect, degrees: f64, [mirrors_across, mirrors_down]: [bool; 2]) -> Affine {
    let signed = |length: f64, is_mirrored| if is_mirrored { -length } else { length };
    Affine::translate(frame.center().to_vec2())
        * Affine::rotate(degrees.to_radians())
        * Affine::scale_non_uniform(
            signed(frame.width(), mirrors_across),
            signed(frame.height(), mirrors_down),
        )
        * Affine::translate((-0.5, -0.5))
}

impl Fill {
    pub fn colour(self) -> Option<Rgb> {
        if let Self::Solid(colour) = self { Some(colour) } else { None }
    }
}

impl Line {
    /// A connector of one to five legs, whose middle legs run halfway.
    pub fn connector(legs: u32, placement: Affine, ends: [End; 2]) -> Self {
        let corners: &[(f64, f64)] = match legs {
            0 | 1 => &[(0.0, 0.0), (1.0, 1.0)],
            2 => &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0)],
            4 => &[(0.0, 0.0), (0.5, 0.0), (0.5, 0.5), (1.0, 0.5), (1.0, 1.0)],
            _ => &[(0.0, 0.0), (0.5, 0.0), (0.5, 1.0), (1.0, 1.0)],
        };
        let path = corners.iter().map(|corner| placement * Point::from(*corner)).collect();
        Self { path, ends, is_block_arrow: false }
    }

    /// `heading` is the way that it points in its own square: (1, 0) is to the right.
    pub fn block_arrow(heading: (f64, f64), is_two_way: bool, placement: Affine) -> Self {
        let point = |sign: f64| placement * Point::new(0.5 + sign * heading.0, 0.5 + sign * heading.1);
        let ends = [is_two_way, true].map(|has_arrowhead| End { has_arrowhead, glued_to: None });
        Self { path: vec![point(-0.5), point(0.5)], ends, is_block_arrow: true }
    }

    pub fn has_arrowhead(&self) -> bool {
        self.ends.iter().any(|end| end.has_arrowhead)
    }
}

impl Shape {
    /// Gives it the bounds of its own square.
    pub fn place(&mut self, placement: Affine) {
        let bounds = placement.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        if matches!(self.form, Form::Box) && bounds.area() > placement.determinant().abs() * 1.1 {
            self.form = Form::Other;
        }
        self.bounds = Some(bounds).filter(|bounds| bounds.is_finite());
    }

    pub(super) fn line(&self) -> Option<&Line> {
        if let Form::Line(line) = &self.form { Some(line) } else { None }
    }

    /// Whether nothing shows of it but its text.
    pub(super) fn is_bare(&self) -> bool {
        let is_clear = matches!(self.fill, Fill::None | Fill::Solid(Rgb::WHITE));
        is_clear && !self.has_outline && matches!(self.form, Form::Box | Form::Other)
    }

    /// All its text on one line.
    pub(super) fn text(&self) -> Text {
        let lines = self.blocks.iter().map(|block| Block::flattened(vec![block.clone()]));
        Text::joined(lines, " ")
    }

    pub(super) fn mark(&mut self, change: impl Fn(&mut Marks)) {
        self.blocks.iter_mut().flat_map(Block::texts_mut).for_each(|text| text.mark(&change));
    }

    pub(super) fn become_background(&mut self) -> Vec<Block> {
        let blocks = std::mem::take(&mut self.blocks);
        let is_picture = matches!(self.form, Form::Picture);
        *self = Self { bounds: self.bounds, fill: self.fill, form: Form::Background, ..Self::default() };
        if is_picture { Vec::new() } else { blocks }
    }
}
