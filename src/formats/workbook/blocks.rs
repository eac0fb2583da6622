//! A sheet as blocks. Empty rows and columns are left out: a specification drawn on a fine grid is mostly those.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::Address;
use super::sheet::Sheet;
use super::tables::Table;
use super::{blanks, choices, fills, flow, merges, overlays, tables};
use crate::document::{Aside, Block, Cell, Row, Text};

pub(super) fn of(sheet: &mut Sheet) -> Vec<Block> {
    merges::apply(sheet);
    hide_narrow_columns(sheet);
    overlays::apply(sheet);
    let tables = tables::find(sheet);
    let drawn = flow::describe(sheet);
    fills::mark(sheet, &tables);
    blanks::mark(sheet, &tables);
    choices::attach(sheet, &tables);
    rank_indents(sheet, &tables);
    merges::continue_downward(sheet);

    let rows = rows(sheet, &tables);
    let printed = sheet.print_texts.iter().filter(|_| !rows.is_empty() || !drawn.is_empty());
    let mut blocks = Vec::from_iter(
        printed.map(|text| Block::paragraph(Text::aside(Aside::HeaderOrFooter, text.clone()))),
    );
    let mut drawn = drawn.into_iter().filter(|line| sheet.rows().contains(&line.row)).peekable();
    for (number, row) in rows {
        while let Some(line) = drawn.next_if(|line| line.row < number) {
            blocks.push(line.block);
        }
        blocks.push(Block::Row(row));
    }
    blocks.extend(drawn.map(|line| line.block));
    blocks
}

/// With their numbers. The sheet gives up its cells.
fn rows(sheet: &mut Sheet, tables: &[Table]) -> Vec<(u32, Row)> {
    let columns = Vec::from_iter(sheet.cells.keys().map(|at| at.column).collect::<BTreeSet<_>>());
    let mut cells = std::mem::take(&mut sheet.cells).into_iter().peekable();
    let (mut rows, mut separators) = (Vec::new(), 0);
    while let Some(number) = cells.peek().map(|(at, _)| at.row) {
        // Cells that lie far apart are small, but the separators between them are not.
        if separators > sheet.room() {
            sheet.cut_at(number);
            break;
        }
        let table = tables::at_or_above(tables, number);
        let mut row = Row {
            cells: Vec::new(),
            starts_table: table.is_some_and(|table| table.rows[0].number == number),
            is_header: table.is_some_and(|table| table.has_in_header(number)),
            is_hidden: sheet.grid.rows.is_hidden(number),
        };
        while let Some((at, cell)) = cells.next_if(|(at, _)| at.row == number) {
            let column = columns.partition_point(|column| *column < at.column);
            let (continues_above, indent, mut text) = (cell.is_continuation, cell.indent, cell.into_text());
            if sheet.grid.columns.is_hidden(at.column) {
                text.mark(|marks| marks.is_hidden = true);
            }
            row.cells.push(Cell { continues_above, indent, ..Cell::new(column, text) });
        }
        separators += row.cells.last().map_or(0, |cell| cell.column as usize);
        rows.push((number, row));
    }
    rows
}

/// In a column that was dragged almost shut, only a text that runs on into an empty neighbour shows.
fn hide_narrow_columns(sheet: &mut Sheet) {
    let mut right = None;
    for (at, cell) in sheet.cells.iter_mut().rev().filter(|(_, cell)| cell.has_value()) {
        let is_blocked = right == Some(Address { column: at.column + 1, ..*at });
        let runs_on = !is_blocked && cell.number.is_none() && !cell.style.alignment.wraps;
        if sheet.grid.columns.is_sliver(at.column) && cell.merged_to.is_none() && !runs_on {
            cell.hide();
        }
        right = Some(*at);
    }
}

/// Turns widths into levels, within each column from one header to the next. A margin that all share is none.
///
/// ```text
/// 2 spaces, 6, 6, 8, 2   become   level 0, 1, 1, 2, 0
/// ```
fn rank_indents(sheet: &mut Sheet, tables: &[Table]) {
    let headed = Vec::from_iter(tables.iter().filter(|table| table.tiers > 0));
    let group = |at: &Address| (headed.partition_point(|table| table.rows[0].number <= at.row), at.column);
    let mut widths: BTreeMap<_, BTreeSet<u8>> = BTreeMap::new();
    for (at, cell) in sheet.cells.iter_mut().filter(|(_, cell)| cell.has_value()) {
        let is_header = tables::at_or_above(tables, at.row).is_some_and(|table| table.has_in_header(at.row));
        if is_header || !cell.starts_at_left() {
            cell.indent = 0;
        } else {
            // One stray space is no indent.
            cell.indent /= 2;
            widths.entry(group(at)).or_default().insert(cell.indent);
        }
    }
    for (at, cell) in sheet.cells.iter_mut().filter(|(_, cell)| cell.indent > 0) {
        cell.indent = widths.get(&group(at)).map_or(0, |widths| widths.range(..cell.indent).count() as u8);
    }
}
