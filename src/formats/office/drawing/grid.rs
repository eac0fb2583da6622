//! A table on a slide.

use std::ops::Range;

use kurbo::{Rect, Vec2};

use super::EMU_A_POINT;
use super::text::{Paragraphs, alignment_share};
use crate::document::{Block, Rgb, Text};
use crate::formats::canvas::typeset::Frame;
use crate::formats::canvas::{Fill, Place, Shape};
use crate::formats::element::Element;
use crate::formats::office::source::Source;
use crate::formats::office::table;

/// Between a cell's edges and its text, in points.
const INSETS: Vec2 = Vec2::new(7.2, 3.6);

pub(super) fn read(source: Source<'_>, grid: &Element, backdrop: Option<Rgb>, shape: &mut Shape) {
    let is_styled = grid.child("tblPr").is_some_and(|properties| !properties.children.is_empty());
    let corner = shape.bounds.unwrap_or_default().origin();
    let mut edges = vec![corner.x];
    for column in grid.child("tblGrid").iter().flat_map(|columns| columns.all("gridCol")) {
        edges.push(edges[edges.len() - 1] + column.number("w").unwrap_or(0.0) / EMU_A_POINT);
    }
    let (mut rows, mut measured) = (Vec::new(), Vec::new());
    for source_row in grid.all("tr") {
        let mut row = table::Row::default();
        // A row grows to hold its text.
        let least: f64 = source_row.number("h").unwrap_or(0.0) / EMU_A_POINT;
        let mut height = least;
        let mut texts = Vec::new();
        // From left to right, the stretches of cells that have an opaque fill.
        let mut filled: Vec<Range<f64>> = Vec::new();
        for (column, cell) in source_row.all("tc").enumerate() {
            // What lies under a merged cell is not shown.
            if cell.is_on("vMerge") {
                row.push(table::Cell { continues_above: true, ..table::Cell::default() }, 1);
                continue;
            } else if cell.is_on("hMerge") {
                row.skip(1);
                continue;
            }
            let properties = cell.child("tcPr");
            let own_fill = properties.and_then(|properties| source.theme.fill(properties));
            let behind = match own_fill {
                None if is_styled => Fill::Varied,
                fill => fill.unwrap_or_default(),
            };
            let reader =
                Paragraphs::plain(source, if behind == Fill::None { backdrop } else { behind.colour() });
            let paragraphs = cell.child("txBody").map(|body| reader.read(body)).unwrap_or_default();
            let end = column.saturating_add(cell.number("gridSpan").unwrap_or(1));
            let is_opaque = matches!(own_fill, Some(Fill::Solid(_) | Fill::Varied));
            if let Some((left, right)) = edges.get(column).zip(edges.get(end)).filter(|_| is_opaque) {
                let start = filled.pop_if(|last| last.end == *left).map_or(*left, |last| last.start);
                filled.push(start..*right);
            }
            if let Some((left, right)) =
                edges.get(column).zip(edges.get(end)).filter(|_| cell.number("rowSpan") < Some(2))
            {
                let frame = Frame {
                    bounds: Rect::new(left + INSETS.x, 0.0, right - INSETS.x, 0.0),
                    anchor: 0.0,
                    wraps: true,
                };
                let join = |one: Place, next: Place| Place {
                    bounds: one.bounds.union(next.bounds),
                    is_one_line: false,
                    ..one
                };
                if let Some(place) = frame.places(&paragraphs).into_iter().reduce(join) {
                    height = f64::max(height, place.bounds.height() + 2.0 * INSETS.y);
                    let anchor =
                        properties.and_then(|properties| properties.attribute("anchor")).unwrap_or_default();
                    texts.push((Place { cell: column, ..place }, alignment_share(&anchor)));
                }
            }
            let indent = match paragraphs.first() {
                Some((Block::Paragraph { indent, .. }, setting)) if setting.alignment == 0.0 => {
                    Some(f64::from(*indent) * 36.0)
                }
                _ => None,
            };
            let has_line =
                |name| properties.and_then(|properties| properties.child(name)?.child("solidFill")).is_some();
            let text = without_blank_lines(paragraphs.into_iter().map(|(block, _)| block));
            let is_crossed = has_line("lnTlToBr") || has_line("lnBlToTr");
            row.push(
                table::Cell { text, fill: behind.colour(), is_crossed, indent, continues_above: false },
                1,
            );
        }
        rows.push(row);
        measured.push((least, height - least, texts, filled));
    }
    // The frame tells how much they grew in all, which is surer than the guess for each.
    let (stated, guessed) = measured
        .iter()
        .fold((0.0_f64, 0.0_f64), |sums, (least, growth, ..)| (sums.0 + least, sums.1 + growth));
    let share =
        ((shape.bounds.unwrap_or_default().height() - stated) / f64::max(guessed, 1.0)).clamp(0.0, 1.0);
    let (mut places, mut top) = (Vec::new(), corner.y);
    for (least, growth, texts, filled) in measured {
        let height: f64 = least + growth * share;
        let lowered = |(place, anchor): (Place, f64)| {
            let spare = height - 2.0 * INSETS.y - place.bounds.height();
            Place { bounds: place.bounds + Vec2::new(0.0, top + INSETS.y + spare * anchor), ..place }
        };
        places.push(Vec::from_iter(texts.into_iter().map(lowered)));
        for stretch in filled {
            add_cover(&mut shape.covers, Rect::new(stretch.start, top, stretch.end, top + height));
        }
        top += height;
    }
    for (index, row) in table::numbered_rows(&rows) {
        let shown = places[index].iter().filter(|place| place.bounds.width() > 0.0);
        shape.places.extend(shown.map(|place| Place { block: shape.blocks.len(), ..*place }));
        shape.blocks.push(Block::Row(row));
    }
    shape.bounds = shape.bounds.map(|bounds| Rect { y1: bounds.y1.max(top), ..bounds });
}

/// Joins it to the last one if it continues that downward, since a text may lie under several rows.
fn add_cover(covers: &mut Vec<Rect>, cover: Rect) {
    let above = covers.pop_if(|last| (last.x0, last.x1, last.y1) == (cover.x0, cover.x1, cover.y0));
    covers.push(above.map_or(cover, |above| above.union(cover)));
}

fn without_blank_lines(lines: impl Iterator<Item = Block>) -> Text {
    table::cell_text(lines.filter(|line| !line.plain().trim().is_empty()).collect())
}
