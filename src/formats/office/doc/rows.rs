//! A table's row. Its cells are described by the paragraph that ends it, each by its left and right edge.

use super::properties::{DEFINE_ROW, shading};
use crate::document::Rgb;
use crate::formats::office::compound::At;
use crate::formats::office::table;

/// Edges that are closer, in twentieths of a point, are one.
const SLACK: i32 = 30;

#[derive(Default)]
pub(super) struct RowFormat {
    pub cells: Vec<CellFormat>,
    pub is_repeated: bool,
    /// A table's style may put a colour behind its text.
    pub has_style: bool,
}

#[derive(Clone, Default)]
pub(super) struct CellFormat {
    edges: [i32; 2],
    pub fill: Option<Rgb>,
    pub is_crossed: bool,
    pub continues_above: bool,
    pub continues_left: bool,
}

impl RowFormat {
    pub fn new(changes: &[(u16, &[u8])]) -> Self {
        let mut row = Self::default();
        for (code, operand) in changes {
            let mut shade = |first: usize, size: usize| {
                row.cells
                    .iter_mut()
                    .skip(first)
                    .zip(operand.chunks(size))
                    .for_each(|(cell, stored)| cell.fill = shading(stored));
            };
            match *code {
                0xD609 => shade(0, 2),
                0xD612 => shade(0, 10),
                0xD616 => shade(22, 10),
                0xD60C => shade(44, 10),
                DEFINE_ROW => row.cells = defined_cells(operand),
                0x3404 => row.is_repeated = operand.u8_at(0) != 0,
                0x563A => row.has_style = true,
                0xD62B => {
                    let cell = row.cells.get_mut(usize::from(operand.u8_at(0)));
                    cell.into_iter().for_each(|cell| cell.continues_above = operand.u8_at(1) == 1);
                }
                // Borders for a range of cells, among them a diagonal one.
                0xD62F if operand.u8_at(2) & 0x30 != 0 => {
                    let cells =
                        row.cells.iter_mut().take(operand.u8_at(1).into()).skip(operand.u8_at(0).into());
                    cells.for_each(|cell| cell.is_crossed = !matches!(operand.u8_at(8), 0 | 0xFF));
                }
                _ => {}
            }
        }
        row
    }
}

fn defined_cells(definition: &[u8]) -> Vec<CellFormat> {
    let count = usize::from(definition.u8_at(0));
    let cell = |index: usize| {
        let flags = definition.u16_at(3 + count * 2 + index * 20);
        CellFormat {
            edges: [1, 3].map(|offset| definition.i16_at(offset + index * 2).into()),
            continues_left: flags & 0x03 == 0x02,
            continues_above: flags & 0x60 == 0x20,
            ..CellFormat::default()
        }
    };
    (0..count).map(cell).collect()
}

/// Gives each cell the columns that its edges span, among the edges of all the rows.
pub(super) fn in_columns(rows: Vec<(RowFormat, Vec<table::Cell>)>) -> Vec<table::Row> {
    let mut edges =
        Vec::from_iter(rows.iter().flat_map(|(format, _)| &format.cells).flat_map(|cell| cell.edges));
    edges.sort_unstable();
    edges.dedup_by(|next, kept| *next - *kept <= SLACK);
    let column = |edge: i32| edges.partition_point(|other| *other < edge - SLACK);
    let row = |(format, cells): (RowFormat, Vec<table::Cell>)| {
        let mut row = table::Row { is_repeated: format.is_repeated, cells: Vec::new() };
        row.skip(format.cells.first().map_or(0, |first| column(first.edges[0])));
        for (index, cell) in cells.into_iter().enumerate() {
            let own = format.cells.get(index).cloned().unwrap_or_default();
            let columns = column(own.edges[1]).saturating_sub(row.cells.len());
            match own {
                CellFormat { continues_left: true, .. } => row.skip(columns),
                CellFormat { continues_above: true, .. } => {
                    row.push(table::Cell { continues_above: true, ..table::Cell::default() }, columns)
                }
                CellFormat { fill, is_crossed, .. } => {
                    row.push(table::Cell { fill, is_crossed, ..cell }, columns)
                }
            }
        }
        row
    };
    rows.into_iter().map(row).collect()
}
