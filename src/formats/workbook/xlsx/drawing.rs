//! A sheet's drawing: shapes, connectors, groups, pictures and SmartArt.

use super::outline;
use super::package::{Package, Relations};
use super::theme::Colours;
use super::xml::Element;
use crate::document::Omission;
use crate::formats::Unreadable;
use crate::formats::workbook::geometry::{GroupSpace, Placement, Point, Rect, Turn};
use crate::formats::workbook::grid::{Address, Grid};
use crate::formats::workbook::shape::{Form, Shape};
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
    let from = corner("from").unwrap_or(Point { x: stated.left, y: stated.top });
    corner("to").map_or(Rect::sized(from, stated.width(), stated.height()), |to| Rect::between(from, to))
}

fn frame(parent: &Element, offset: &str, extent: &str) -> Rect {
    let length = |child, name| {
        parent.child(child).and_then(|child| child.number::<f64>(name)).unwrap_or(0.0) / EMU_A_POINT
    };
    Rect::sized(
        Point { x: length(offset, "x"), y: length(offset, "y") },
        length(extent, "cx"),
        length(extent, "cy"),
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
        let mut shape = Shape {
            id,
            bounds: placement.bounds(),
            text: Default::default(),
            form: Form::Figure,
            group: parent.group,
        };
        let mut runs = Vec::new();
        match element.name() {
            "grpSp" => {
                let inner = transform.map(|transform| frame(transform, "chOff", "chExt")).unwrap_or_default();
                let space = Space::Group(GroupSpace { placement, inner });
                return self.add_members(element, &Parent { space, group: id, is_hidden });
            }
            "pic" => {
                let part = element.find("blip").and_then(|blip| self.relations.named_by(blip, "embed"));
                let entry = part.and_then(|part| self.package.entry_name(part));
                return self.sheet.add_picture(Shape { form: Form::Picture, ..shape }, entry);
            }
            "graphicFrame" => match element.find("relIds").and_then(|ids| self.relations.named_by(ids, "dm"))
            {
                Some(smart_art) => {
                    let add = |paragraph: Element| self.add_paragraph(&paragraph, &mut runs);
                    if self.package.each(smart_art, &["p"], add).is_err() {
                        self.sheet.omit(Omission::DamagedParts);
                    }
                }
                None => self.sheet.omit(Omission::Charts),
            },
            _ => {
                shape.form = outline::form(element, &placement, self.colours);
                for paragraph in element.child("txBody").into_iter().flat_map(|body| body.all("p")) {
                    self.add_paragraph(paragraph, &mut runs);
                }
            }
        }
        shape.text = unstyled(&runs);
        if is_hidden {
            shape.text.mark(|marks| marks.is_hidden = true);
            // A hidden arrow is no part of the flow.
            shape.form = Form::Label;
        }
        if !is_hidden || !shape.text.is_blank() {
            self.sheet.add_shape(shape);
        }
    }

    fn add_paragraph(&self, paragraph: &Element, runs: &mut Vec<Run>) {
        for child in &paragraph.children {
            if child.name() == "br" {
                runs.push(Run::plain("\n"));
            } else if let Some(text) = child.child("t") {
                let font = child.child("rPr").map(|font| Font {
                    colour: font.child("solidFill").and_then(|fill| self.colours.of_shape(fill)),
                    is_struck: font.attribute("strike").is_some_and(|kind| kind != "noStrike"),
                    ..Font::default()
                });
                runs.push(Run { text: text.text.clone(), font_marks: font.map(|font| font.marks()) });
            }
        }
        if runs.last().is_some_and(|run| run.text != "\n") {
            runs.push(Run::plain("\n"));
        }
    }
}

/// Excel 365 keeps a picture that is placed in a cell as a rich value, four lists away from the cell.
pub(super) fn read_cell_pictures(
    package: &Package<'_>,
    relations: &Relations,
) -> Option<Vec<Option<String>>> {
    let pictures_part = relations.first("richValueRel")?;
    let (pictures, targets) = (package.tree(pictures_part).ok()?, package.relations(pictures_part).ok()?);
    let values = package.tree(relations.first("rdRichValue")?).ok()?;
    let metadata = package.tree(relations.first("sheetMetadata")?).ok()?;
    let is_rich = |list: &&Element| list.attribute("name").is_some_and(|name| name == "XLRICHVALUE");
    let blocks = metadata.all("futureMetadata").find(is_rich)?;
    let entry = |of_cell: &Element| {
        let block = blocks.children.get(of_cell.child("rc")?.number::<usize>("v")?)?;
        let value = values.children.get(block.find("rvb")?.number::<usize>("i")?)?;
        let picture = pictures.children.get(value.child_number::<usize>("v")?)?;
        package.entry_name(targets.named_by(picture, "id")?).filter(|name| name.len() < 256)
    };
    Some(metadata.child("valueMetadata")?.children.iter().map(entry).collect())
}
