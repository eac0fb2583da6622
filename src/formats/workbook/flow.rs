//! A sheet's shapes as blocks: one for each arrow, and one for the other shapes of each row.

mod ends;
mod labels;
mod names;

use std::collections::{BTreeMap, HashSet};

use self::ends::{Ends, Node, Toward};
use self::names::Names;
use super::shape::{Line, Shape};
use super::sheet::Sheet;
use crate::document::{self, Block, Heads, Omission, Text};
use crate::formats::{Budget, Unreadable};

const MAX_ARROWS: usize = 2_000;

/// A block that goes under the cells of its row.
pub(super) struct Drawn {
    pub row: u32,
    pub block: Block,
}

struct Arrow<'a> {
    line: &'a Line,
    from: Node,
    to: Node,
    heads: Heads,
    labels: Vec<&'a Text>,
}

/// In the order of their rows.
pub(super) fn describe(sheet: &mut Sheet, budget: &Budget) -> Result<Vec<Drawn>, Unreadable> {
    let Found { mut arrows, mut has_loose_arrows } = find_arrows(sheet, budget)?;
    let names = Names::new(sheet, arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]), budget)?;
    let mut told = names.shapes_told.clone();
    let shapes = &sheet.shapes;
    labels::attach(shapes, &mut arrows, &mut told, budget)?;

    let mut untold: Vec<&Shape> = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let is_on_its_arrow =
            shape.line().is_some_and(|line| arrows.iter().any(|arrow| std::ptr::eq(arrow.line, line)));
        if !shape.text.is_blank() && !told.contains(&index) && !is_on_its_arrow {
            untold.push(shape);
        }
    }
    untold.sort_by(|a, b| a.position().x.total_cmp(&b.position().x));
    let mut by_row: BTreeMap<u32, Vec<&Shape>> = BTreeMap::new();
    for shape in untold {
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
    let (mut described, mut bytes) = (HashSet::new(), 0);
    for arrow in &arrows {
        let label = Text::joined(arrow.labels.iter().copied().cloned(), ", ");
        let (from, to) = (names.of(arrow.from), names.of(arrow.to));
        bytes += from.size() + to.size() + label.size();
        if bytes > sheet.room() {
            has_loose_arrows = true;
            break;
        }
        let block = Block::from(document::Arrow { from, to, heads: arrow.heads, label });
        if described.insert(block.clone()) {
            lines.push(Drawn { row: arrow.from.cell(sheet).row, block });
        }
    }
    lines.sort_by_key(|line| line.row);
    if has_loose_arrows {
        sheet.omissions.insert(Omission::UnclearArrows);
    }
    Ok(lines)
}

struct Found<'a> {
    arrows: Vec<Arrow<'a>>,
    has_loose_arrows: bool,
}

fn find_arrows<'a>(sheet: &'a Sheet, budget: &Budget) -> Result<Found<'a>, Unreadable> {
    let ends = Ends::new(sheet);
    let mut found = Found { arrows: Vec::new(), has_loose_arrows: false };
    for shape in &sheet.shapes {
        let Some(line) = shape.line() else { continue };
        budget.check_time()?;
        let (tail, head, heads) = match (line.start.has_arrowhead, line.end.has_arrowhead) {
            (false, true) => (line.start, line.end, Heads::AtEnd),
            (true, false) => (line.end, line.start, Heads::AtEnd),
            (true, true) => (line.start, line.end, Heads::Both),
            // Any other plain line is a rule, a bracket or a leg of some arrow.
            _ if line.start.glued_to.is_some() && line.end.glued_to.is_some() => {
                (line.start, line.end, Heads::None)
            }
            _ => continue,
        };
        let (sources, targets) =
            (ends.follow(line, tail, Toward::Source), ends.follow(line, head, Toward::Target));
        for from in sources.nodes.iter().copied() {
            for to in targets.nodes.iter().copied() {
                // The sample arrows in a diagram's key start or end in the open.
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
    Ok(found)
}
