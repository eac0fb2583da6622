//! A sheet's shapes as blocks: one for each arrow, and one for the other shapes of each row.

mod arrow;
mod ends;
mod labels;
mod names;

use std::collections::{BTreeMap, HashSet};

use kurbo::Rect;

use self::arrow::Arrow;
use self::ends::{Ends, Node, Toward};
use self::names::Names;
use super::geometry::Distances;
use super::shape::{Form, Shape};
use super::sheet::Sheet;
use crate::document::{self, Block, Heads, Omission, Text, comparable};

const MAX_ARROWS: usize = 2_000;

/// A block that goes under the cells of its row.
pub(super) struct Drawn {
    pub row: u32,
    pub block: Block,
}

/// In the order of their rows.
pub(super) fn describe(sheet: &mut Sheet) -> Vec<Drawn> {
    let Found { mut arrows, has_loose_arrows } = find_arrows(sheet);
    let names = Names::new(sheet, arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]));
    let mut used = names.shapes_used.clone();
    let shapes = &sheet.shapes;
    labels::attach(shapes, &mut arrows, &mut used);

    let mut unused: Vec<&Shape> = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let is_on_its_arrow =
            shape.line().is_some_and(|line| arrows.iter().any(|arrow| std::ptr::eq(arrow.line, line)));
        if !shape.text.is_blank() && !used.contains(&index) && !is_on_its_arrow {
            unused.push(shape);
        }
    }
    unused.sort_by(|a, b| a.position().x.total_cmp(&b.position().x));
    let mut by_row: BTreeMap<u32, Vec<&Shape>> = BTreeMap::new();
    for shape in unused {
        by_row.entry(sheet.grid.cell_at(shape.position()).row).or_default().push(shape);
    }

    let mut lines = Vec::new();
    for (row, shapes) in by_row {
        lines.push(Drawn {
            row,
            block: Block::Shapes(shapes.iter().map(|shape| shape.text.clone()).collect()),
        });
    }
    // The arrows that leave one shape stay together.
    arrows.sort_by_key(|arrow| (arrow.from.cell(sheet), arrow.to.cell(sheet)));
    let mut described = HashSet::new();
    for arrow in &arrows {
        let label = Text::joined(arrow.labels.iter().copied().cloned(), ", ");
        let (from, to) = (names.of(arrow.from), names.of(arrow.to));
        let block = Block::from(document::Arrow { from, to, heads: arrow.heads, label });
        if described.insert(block.clone()) {
            lines.push(Drawn { row: arrow.from.cell(sheet).row, block });
        }
    }
    lines.sort_by_key(|line| line.row);
    if has_loose_arrows {
        sheet.omissions.insert(Omission::UnclearArrows);
    }
    lines
}

struct Found<'a> {
    arrows: Vec<Arrow<'a>>,
    has_loose_arrows: bool,
}

fn find_arrows(sheet: &Sheet) -> Found<'_> {
    let (ends, legends) = (Ends::new(sheet), legends(sheet));
    let mut found = Found { arrows: Vec::new(), has_loose_arrows: false };
    for shape in &sheet.shapes {
        let is_sample = legends.iter().any(|legend| legend.holds(&shape.bounds));
        let Some(line) = shape.line().filter(|_| !is_sample) else { continue };
        let (tail, head, heads) = match (line.start.has_arrowhead, line.end.has_arrowhead) {
            (false, true) => (line.start, line.end, Heads::AtEnd),
            (true, false) => (line.end, line.start, Heads::AtEnd),
            (true, true) => (line.start, line.end, Heads::Both),
            // Any other plain line is a rule, a bracket or a leg of some arrow.
            _ if [line.start, line.end]
                .iter()
                .all(|end| end.glued_to.is_some() && !ends.leads_into_arrow(end)) =>
            {
                (line.start, line.end, Heads::None)
            }
            _ => continue,
        };
        let (sources, targets) =
            (ends.follow(line, tail, Toward::Source), ends.follow(line, head, Toward::Target));
        for from in sources.nodes.iter().copied() {
            for to in targets.nodes.iter().copied() {
                // An arrow may start or end in the open, if its other end is beyond doubt.
                let is_unclear = match (from, to) {
                    (Node::Nothing(_), other) => !(targets.is_direct && other.is_definite(sheet)),
                    (other, Node::Nothing(_)) => !(sources.is_direct && other.is_definite(sheet)),
                    // A short arrow may have both ends within reach of one box, yet cannot lead back to it.
                    _ => from == to && line.is_straight(),
                };
                if is_unclear || found.arrows.len() == MAX_ARROWS {
                    found.has_loose_arrows |= line.has_arrowhead();
                } else {
                    let labels = if shape.text.is_blank() { Vec::new() } else { vec![&shape.text] };
                    found.arrows.push(Arrow { line, from, to, heads, labels });
                }
            }
        }
    }
    found
}

/// The frames that have the title 凡例. The arrows in them are samples, and join nothing.
fn legends(sheet: &Sheet) -> Vec<Rect> {
    const REACH: f64 = 20.0;
    const MAX_TITLE_BYTES: usize = 24;
    let is_title = |text: &Text| {
        text.size() <= MAX_TITLE_BYTES
            && ["凡例", "legend"]
                .contains(&comparable(&text.plain()).trim_matches(|c: char| !c.is_alphabetic()))
    };
    let figures =
        || sheet.shapes.iter().filter(|shape| matches!(shape.form, Form::Figure)).map(|shape| shape.bounds);
    let drawn = sheet.shapes.iter().filter(|shape| is_title(&shape.text)).map(|shape| shape.bounds);
    let cells = sheet.cells.iter().filter(|(_, cell)| !sheet.shapes.is_empty() && is_title(&cell.value));
    let titles = drawn.chain(cells.map(|(at, _)| sheet.grid.bounds(*at)));
    let frame = |title: Rect| {
        let holds_line = |frame: &Rect| {
            sheet.shapes.iter().any(|shape| shape.line().is_some() && frame.holds(&shape.bounds))
        };
        let titled =
            figures().filter(|frame| frame.gap_to(&title) <= REACH && (frame.y0 - title.y0).abs() <= REACH);
        titled.filter(holds_line).min_by(|a, b| a.area().total_cmp(&b.area()))
    };
    titles.filter_map(frame).collect()
}
