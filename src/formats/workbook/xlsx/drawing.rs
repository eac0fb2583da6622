//! A sheet's drawing: shapes, connectors, groups, pictures and SmartArt.

use kurbo::{Point, Rect};

use super::theme::Colours;
use super::{outline, pictures};
use crate::document::{Omission, Position, Rgb};
use crate::formats::Unreadable;
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};
use crate::formats::workbook::geometry::{GroupSpace, Placement, Turn};
use crate::formats::workbook::grid::{Address, Grid};
use crate::formats::workbook::shape::{Contour, Form, Paint, Shape, Surface};
use crate::formats::workbook::sheet::Sheet;
use crate::formats::workbook::style::Font;
use crate::formats::workbook::text::{Run, unstyled};

const EMU_A_POINT: f64 = 12_700.0;

pub(super) fn read(
    package: &Package<'_>,
    relations: &Relations,
    colours: &Colours,
    sheet: &mut Sheet,
) -> Result<(), Unreadable> {
    for part in relations.all("drawing") {
        let mut reader = Reader { package, relations: package.relations(part)?, colours, sheet };
        // A `Fallback` repeats its neighbour for older programs. It is taken whole to pass it over.
        package.each(part, &["twoCellAnchor", "oneCellAnchor", "absoluteAnchor", "Fallback"], |anchor| {
            if anchor.name() != "Fallback" {
                let frame = anchored(&anchor, &reader.sheet.grid);
                reader.add_members(
                    &anchor,
                    &Parent { space: Space::Anchor(frame), group: None, is_hidden: false },
                );
            }
        })?;
    }
    Ok(())
}

/// The anchor says where a shape is. Its own `xfrm` says so too, but goes stale when rows are inserted.
fn anchored(anchor: &Element, grid: &Grid) -> Rect {
    let corner = |name| {
        let corner = anchor.child(name)?;
        let at = Address::new(corner.child_number::<u32>("row")?, corner.child_number::<u32>("col")?);
        let offset = |name| corner.child_number::<f64>(name).unwrap_or(0.0) / EMU_A_POINT;
        Some(grid.point_in(at, offset("colOff"), offset("rowOff")))
    };
    let stated = frame(anchor, "pos", "ext");
    let from = corner("from").unwrap_or(Point { x: stated.x0, y: stated.y0 });
    corner("to").map_or(Rect::from_origin_size(from, stated.size()), |to| Rect::from_points(from, to))
}

fn frame(parent: &Element, offset: &str, extent: &str) -> Rect {
    let length = |child, name| {
        parent.child(child).and_then(|child| child.number::<f64>(name)).unwrap_or(0.0) / EMU_A_POINT
    };
    Rect::from_origin_size(
        (length(offset, "x"), length(offset, "y")),
        (length(extent, "cx"), length(extent, "cy")),
    )
}

struct Parent {
    space: Space,
    group: Option<u32>,
    is_hidden: bool,
}

enum Space {
    Anchor(Rect),
    Group(GroupSpace),
}

impl Space {
    fn place(&self, transform: Option<&Element>) -> Placement {
        let turn = transform.map_or(Turn::default(), |transform| Turn {
            degrees: transform.number("rot").unwrap_or(0.0) / 60_000.0,
            mirrors_across: transform.is_on("flipH"),
            mirrors_down: transform.is_on("flipV"),
        });
        match self {
            Self::Anchor(anchor) => Placement::new(turn.box_for_anchor(*anchor), turn),
            Self::Group(group) => {
                group.place(transform.map_or(group.inner, |own| frame(own, "off", "ext")), turn)
            }
        }
    }
}

struct Reader<'a> {
    package: &'a Package<'a>,
    relations: Relations,
    colours: &'a Colours,
    sheet: &'a mut Sheet,
}

impl Reader<'_> {
    fn add_members(&mut self, element: &Element, parent: &Parent) {
        for member in &element.children {
            match member.name() {
                "sp" | "cxnSp" | "grpSp" | "pic" | "graphicFrame" => self.add(member, parent),
                "AlternateContent" | "Choice" => self.add_members(member, parent),
                _ => {}
            }
        }
    }

    fn add(&mut self, element: &Element, parent: &Parent) {
        let identity = element.children.first().and_then(|properties| properties.child("cNvPr"));
        // The twin of a form control, which is read from its VML.
        if identity.is_some_and(|identity| identity.find("compatExt").is_some()) {
            return;
        }
        let id = identity.and_then(|identity| identity.number("id"));
        let is_hidden = parent.is_hidden || identity.is_some_and(|identity| identity.is_on("hidden"));
        let transform = element.child("spPr").or(element.child("grpSpPr")).unwrap_or(element).child("xfrm");
        let placement = parent.space.place(transform);
        let mut shape = Shape { id, group: parent.group, ..Shape::new(placement.bounds(), Form::Figure) };
        let mut runs = Vec::new();
        match element.name() {
            "grpSp" => {
                let inner = transform.map(|transform| frame(transform, "chOff", "chExt")).unwrap_or_default();
                let space = Space::Group(GroupSpace { placement, inner });
                return self.add_members(element, &Parent { space, group: id, is_hidden });
            }
            "pic" if is_hidden => return,
            "pic" => {
                let part = element.find("blip").and_then(|blip| self.relations.named_by(blip, "embed"));
                let entry = part.and_then(|part| self.package.entry_name(part));
                // A picture's effects may make it see-through.
                let has_effects = element
                    .find("blip")
                    .is_some_and(|blip| blip.children.iter().any(|child| child.name() != "extLst"));
                let is_opaque = !has_effects
                    && entry.as_ref().is_some_and(|entry| pictures::is_opaque(self.package, entry));
                if is_opaque && placement.is_square_to_grid() {
                    shape.surface = Surface { contour: Contour::Box, paint: Paint::Opaque, outline: None };
                }
                return self.sheet.add_picture(Shape { form: Form::Picture, ..shape }, entry);
            }
            "graphicFrame" => match element.find("relIds").and_then(|ids| self.relations.named_by(ids, "dm"))
            {
                Some(smart_art) => {
                    let add = |paragraph: Element| self.add_paragraph(&paragraph, None, &mut runs);
                    if self.package.each(smart_art, &["p"], add).is_err() {
                        self.sheet.omit(Omission::DamagedParts);
                    }
                }
                None => self.sheet.omit(Omission::Charts),
            },
            _ => {
                shape.form = outline::form(element, &placement);
                shape.surface = outline::surface(element, &placement, self.colours);
                for paragraph in element.child("txBody").into_iter().flat_map(|body| body.all("p")) {
                    self.add_paragraph(paragraph, self.white_by_style(element), &mut runs);
                }
            }
        }
        // A shape shrinks to nothing with the rows that it stands in.
        let is_flat = shape.line().is_none() && shape.bounds.height() < 1.0;
        if is_hidden || is_flat {
            shape.text = unstyled(&runs);
            shape.hide();
            runs.clear();
        }
        self.sheet.add_shape(shape, &runs);
    }

    /// A new shape has white text, which stays white when its fill is taken away.
    fn white_by_style(&self, shape: &Element) -> Option<Rgb> {
        let has_own_default =
            shape.child("txBody")?.child("lstStyle").is_some_and(|list| list.find("solidFill").is_some());
        let colour = self.colours.of_shape(shape.child("style")?.child("fontRef")?)?;
        (colour == Rgb::WHITE && !has_own_default).then_some(colour)
    }

    fn add_paragraph(&self, paragraph: &Element, usual_colour: Option<Rgb>, runs: &mut Vec<Run>) {
        for child in &paragraph.children {
            if child.name() == "br" {
                runs.push(Run::plain("\n"));
            } else if let Some(text) = child.child("t") {
                let usual = Font { colour: usual_colour, ..Font::default() };
                let font = child.child("rPr").map_or(usual, |properties| self.font(properties, usual));
                runs.push(Run { text: text.text.clone(), font: Some(font) });
            }
        }
        if runs.last().is_some_and(|run| run.text != "\n") {
            runs.push(Run::plain("\n"));
        }
    }

    fn font(&self, properties: &Element, usual: Font) -> Font {
        let fill = properties.children.iter().find(|child| child.name().ends_with("Fill"));
        // White letters with an outline are seen on white.
        let has_outline = properties.child("ln").is_some_and(|line| line.child("solidFill").is_some());
        let colour = fill.map_or(usual.colour, |fill| self.colours.of_shape(fill));
        Font {
            colour: colour.filter(|colour| !has_outline || *colour != Rgb::WHITE),
            is_struck: properties.attribute("strike").is_some_and(|kind| kind != "noStrike"),
            position: match properties.number::<i32>("baseline").unwrap_or(0) {
                0 => None,
                1.. => Some(Position::Raised),
                _ => Some(Position::Lowered),
            },
            ..usual
        }
    }
}
