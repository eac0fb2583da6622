//! One page's cells as shapes on a canvas.

use std::collections::{BTreeSet, HashMap};

use kurbo::{Affine, Rect, Vec2};

use super::cells::{Cell, Page};
use super::label;
use crate::document::{Aside, Block, Omission, Rgb, Text};
use crate::formats::canvas::typeset::{Frame, Setting};
use crate::formats::canvas::{Canvas, End, Fill, Form, Line, Shape, Surface, placement};
use crate::formats::font::named_colour;

const MAX_NESTING: usize = 16;

struct Cells<'a> {
    by_id: HashMap<&'a str, &'a Cell>,
    /// By their parents' ids, those that have a label.
    labelled_children: HashMap<&'a str, Vec<&'a Cell>>,
}

/// Each label, indented under the shape that holds it, and then the arrows.
pub(super) fn blocks(page: &Page, omissions: &mut BTreeSet<Omission>) -> Vec<Block> {
    // A generated file may leave out ids and parents. A cell without an id is not the parent of those without one.
    let named = page.cells.iter().filter(|cell| !cell.id.is_empty());
    let mut cells = Cells {
        by_id: named.map(|cell| (cell.id.as_str(), cell)).collect(),
        labelled_children: HashMap::new(),
    };
    for cell in
        page.cells.iter().filter(|cell| !cell.is_edge && !cell.value.is_empty() && !cell.parent.is_empty())
    {
        cells.labelled_children.entry(&cell.parent).or_default().push(cell);
    }
    let background = page.background.as_deref().and_then(named_colour).unwrap_or(Rgb::WHITE);
    let mut canvas = Canvas::new(Surface::Diagram, Some(background));
    for cell in &page.cells {
        if cell.is_edge {
            canvas.add(cells.edge(cell));
        } else if !cells.ancestors(cell).any(|ancestor| ancestor.is_edge) {
            omissions.extend(
                cell.style("image")
                    .filter(|image| image.starts_with("data:"))
                    .map(|_| Omission::PicturesInDiagram),
            );
            canvas.add(cells.shape(cell, &canvas));
        }
    }
    canvas.into_blocks(omissions)
}

impl<'a> Cells<'a> {
    fn ancestors(&self, cell: &Cell) -> impl Iterator<Item = &'a Cell> {
        let parent = |cell: &Cell| self.by_id.get(cell.parent.as_str()).copied();
        std::iter::successors(parent(cell), move |cell| parent(cell)).take(MAX_NESTING)
    }

    /// The corner that a cell's coordinates are measured from.
    fn origin(&self, cell: &Cell) -> Vec2 {
        self.ancestors(cell).filter_map(|ancestor| ancestor.frame).map(|frame| frame.origin().to_vec2()).sum()
    }

    fn bounds(&self, cell: &Cell) -> Option<Rect> {
        cell.frame.map(|frame| frame + self.origin(cell))
    }

    fn is_hidden(&self, cell: &Cell) -> bool {
        cell.is_invisible || self.ancestors(cell).any(|ancestor| ancestor.is_invisible)
    }

    fn edge(&self, cell: &Cell) -> Shape {
        let has_head = |end, usually| cell.style(end).map_or(usually, |head| head != "none");
        let cardinality = cardinality(cell);
        // The arrow of a relation runs the way that its cardinality is read.
        let heads = if cardinality.is_some() {
            [false, true]
        } else {
            [has_head("startArrow", false), has_head("endArrow", true)]
        };
        // An edge without a stroke joins nothing, though its label shows. A block arrow shows by its fill.
        let is_drawn = cell.style("strokeColor") != Some("none") || cell.kind() == "flexArrow";
        // A shape without a label, such as a group or a table's row, goes by the first label inside it.
        let glued = cell.glued_to.each_ref().map(|id| self.by_id.get(id.as_deref()?).copied());
        let named = |shape: &Cell| {
            let inner = self.labelled_children.get(shape.id.as_str()).filter(|_| shape.value.is_empty());
            inner.map_or(&shape.id, |inner| &inner[0].id).clone()
        };
        let point = |end: usize| match glued[end] {
            Some(shape) => self.bounds(shape).map(|bounds| bounds.center()),
            None => cell.ends[end].map(|point| point + self.origin(cell)),
        };
        let line = Line {
            path: point(0).zip(point(1)).map(|(start, end)| vec![start, end]).unwrap_or_default(),
            ends: [0, 1].map(|end| End { has_arrowhead: heads[end], glued_to: glued[end].map(named) }),
            is_block_arrow: cell.kind() == "flexArrow" && glued.iter().any(Option::is_none),
        };
        let labels = [cell]
            .into_iter()
            .chain(self.labelled_children.get(cell.id.as_str()).into_iter().flatten().copied());
        let labels = labels.map(|labelled| label::text(labelled, None)).filter(|label| !label.is_blank());
        Shape {
            bounds: point(0).zip(point(1)).map(|(start, end)| Rect::from_points(start, end)),
            form: Form::Line(if is_drawn { line } else { Line::default() }),
            is_hidden: self.is_hidden(cell),
            blocks: labels.chain(cardinality.filter(|_| is_drawn)).map(Block::paragraph).collect(),
            ..Shape::default()
        }
    }

    fn shape(&self, cell: &Cell, canvas: &Canvas) -> Shape {
        let is_bare = matches!(cell.kind(), "text" | "group" | "edgeLabel" | "image") || !cell.is_shape;
        let mut shape = Shape {
            id: Some(cell.id.clone()),
            fill: fill(cell, is_bare),
            has_outline: cell.style("strokeColor").map_or(!is_bare, |colour| colour != "none"),
            is_hidden: self.is_hidden(cell),
            ..Shape::default()
        };
        if let Some(bounds) = self.bounds(cell) {
            let degrees = cell.style("rotation").and_then(|degrees| degrees.parse().ok()).unwrap_or(0.0);
            let placement =
                placement(bounds, degrees, ["flipH", "flipV"].map(|flip| cell.style(flip) == Some("1")));
            shape.form = form(cell, placement);
            shape.place(placement);
        }
        // A lane's label is on its title, and an icon's beside it.
        let is_inside = ["labelPosition", "verticalLabelPosition"]
            .iter()
            .all(|key| matches!(cell.style(key), None | Some("center" | "middle")));
        let is_on_shape = is_inside && matches!(shape.form, Form::Box | Form::Oval);
        let mut text = label::text(cell, canvas.backdrop(&shape).filter(|_| is_on_shape));
        if let Some(tooltip) = cell.tooltip.as_deref().filter(|tooltip| !tooltip.trim().is_empty()) {
            text.append(Text::aside(Aside::Comment { author: None }, tooltip.into()));
        }
        let share = |key, usual| match cell.style(key) {
            Some("left" | "top") => 0.0,
            Some("right" | "bottom") => 1.0,
            Some(_) => 0.5,
            None => usual,
        };
        let usual = if cell.kind() == "text" { 0.0 } else { 0.5 };
        let setting = Setting {
            points: cell.style("fontSize").and_then(|size| size.parse().ok()).unwrap_or(12.0),
            alignment: share("align", usual),
        };
        let bounds = shape.bounds.filter(|_| is_on_shape && !text.plain().contains('\n'));
        let frame = bounds.map(|bounds| Frame {
            bounds,
            anchor: share("verticalAlign", usual),
            wraps: cell.style("whiteSpace") == Some("wrap"),
        });
        let indent = self.ancestors(cell).filter(|ancestor| !ancestor.value.is_empty()).count() as u8;
        shape.set_text(vec![(Block::Paragraph { indent, text }, setting)], frame);
        shape
    }
}

/// What the crow's feet at an edge's start and end say, as in `1 to 0..n`.
fn cardinality(edge: &Cell) -> Option<Text> {
    let count = |end: &str| match edge.style(end)? {
        "ERone" | "ERmandOne" => Some("1"),
        "ERzeroToOne" => Some("0..1"),
        "ERmany" => Some("n"),
        "ERoneToMany" => Some("1..n"),
        "ERzeroToMany" => Some("0..n"),
        _ => None,
    };
    let (start, end) = (count("startArrow"), count("endArrow"));
    start.or(end)?;
    Some(format!("{} to {}", start.unwrap_or("?"), end.unwrap_or("?")).as_str().into())
}

fn fill(cell: &Cell, is_bare: bool) -> Fill {
    let is_translucent =
        ["opacity", "fillOpacity"].iter().any(|key| cell.style(key).is_some_and(|opacity| opacity != "100"));
    match cell.style("fillColor") {
        Some("none") => Fill::None,
        None if is_bare => Fill::None,
        _ if is_translucent => Fill::Translucent,
        _ if cell.style("gradientColor").is_some_and(|colour| colour != "none") => Fill::Varied,
        None | Some("default") => Fill::Solid(Rgb::WHITE),
        Some(colour) => named_colour(colour).map_or(Fill::Translucent, Fill::Solid),
    }
}

fn form(cell: &Cell, placement: Affine) -> Form {
    let heading = match cell.style("direction") {
        Some("west") => (-1.0, 0.0),
        Some("north") => (0.0, -1.0),
        Some("south") => (0.0, 1.0),
        _ => (1.0, 0.0),
    };
    match cell.kind() {
        "" | "text" | "rect" | "rectangle" | "label" | "process" | "note" | "partialRectangle" => Form::Box,
        "ellipse" => Form::Oval,
        "mxgraph.basic.x" | "umlDestroy" | "mxgraph.basic.no_symbol" => Form::Cross,
        "singleArrow" | "mxgraph.arrows2.arrow" => Form::Line(Line::block_arrow(heading, false, placement)),
        "doubleArrow" | "mxgraph.arrows2.twoWayArrow" => {
            Form::Line(Line::block_arrow(heading, true, placement))
        }
        kind if kind.starts_with("mxgraph.arrows") => Form::WindingArrow,
        _ => Form::Other,
    }
}
