//! Tick boxes, radio buttons and other controls. Every version of Excel saves them in a VML drawing.

use kurbo::Rect;

use super::activex;
use super::cells::ControlParts;
use crate::document::{Omission, Text};
use crate::formats::Unreadable;
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};
use crate::formats::workbook::cell::numbered_tick;
use crate::formats::workbook::grid::{Address, Grid, POINTS_A_PIXEL};
use crate::formats::workbook::sheet::Sheet;

pub(super) fn read(
    package: &Package<'_>,
    relations: &Relations,
    parts: &ControlParts,
    sheet: &mut Sheet,
) -> Result<(), Unreadable> {
    for part in relations.all("vmlDrawing") {
        package.each(part, &["shape"], |shape| add(package, &shape, parts, sheet))?;
    }
    Ok(())
}

fn add(package: &Package<'_>, shape: &Element, parts: &ControlParts, sheet: &mut Sheet) {
    let Some(data) = shape.child("ClientData") else { return };
    let kind = data.attribute("ObjectType").unwrap_or_default();
    if kind == "Note" {
        return;
    }
    let bounds = bounds(data, &sheet.grid).unwrap_or_default();
    // As in HTML, the file's own line breaks and indentation mean nothing.
    let text = shape.child("textbox").map(Element::whole_text).unwrap_or_default();
    let mut label = Text::from(&*Vec::from_iter(text.split_ascii_whitespace()).join(" ")).trimmed();
    if shape.attribute("style").is_some_and(|style| style.contains("visibility:hidden")) {
        label.mark(|marks| marks.is_hidden = true);
    }
    match &*kind {
        "Checkbox" | "Radio" => {
            sheet.add_tick(bounds, numbered_tick(data.child_number("Checked").unwrap_or(0)), label);
        }
        "Drop" | "List" | "Scroll" | "Spin" => sheet.omit(Omission::Controls),
        "Pict" => {
            let Some(part) = shape_number(shape).and_then(|number| parts.get(&number)) else { return };
            match activex::read(package, part) {
                Some(control) => sheet.add_tick(bounds, control.tick, control.caption.trim().into()),
                None => sheet.omit(Omission::Controls),
            }
        }
        _ => sheet.add_caption(bounds, label),
    }
}

/// `_x0000_s1025` is in `o:spid` if the shape has a name, and else in `id`.
fn shape_number(shape: &Element) -> Option<u32> {
    shape.attribute("spid").or(shape.attribute("id"))?.rsplit('s').next()?.parse().ok()
}

/// An anchor is the column, the pixels into it, the row and the pixels into it, for each of two corners.
fn bounds(data: &Element, grid: &Grid) -> Option<Rect> {
    let numbers =
        data.child("Anchor")?.text.split(',').take(8).map(|number| number.trim().parse::<f64>().ok());
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    let corner = |numbers: &[f64]| {
        let [column, right, row, down] = *numbers else { return None };
        Some(grid.point_in(
            Address::new(row as u32, column as u32),
            right * POINTS_A_PIXEL,
            down * POINTS_A_PIXEL,
        ))
    };
    Some(Rect::from_points(corner(numbers.get(..4)?)?, corner(numbers.get(4..)?)?))
}
