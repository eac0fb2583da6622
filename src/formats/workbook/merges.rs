//! Merged cells. Excel shows only the first value of each area, though the others stay in the file.

use std::collections::BTreeSet;

use super::grid::{Address, Area};
use super::sheet::Sheet;

/// Leaves one value in each area, in the first of its cells that is not hidden.
pub(super) fn apply(sheet: &mut Sheet) {
    clear_covered_cells(sheet);
    for merge in &mut sheet.merges {
        let Area { first, last } = *merge;
        let Some(mut cell) = sheet.cells.remove(&first) else { continue };
        let row = (first.row..=last.row).find(|row| !sheet.grid.rows.is_hidden(*row));
        let column = (first.column..=last.column).find(|column| !sheet.grid.columns.is_hidden(*column));
        if let (Some(row), Some(column)) = (row, column) {
            merge.first = Address { row, column };
        }
        if let Some(attached) = sheet.cells.remove(&merge.first) {
            cell.ticks.extend(attached.ticks);
            cell.notes.extend(attached.notes);
        }
        cell.merged_to = Some(last);
        sheet.cells.insert(merge.first, cell);
    }
}

/// A tick box is drawn over the area, and so stays, as does a note.
pub(super) fn clear_covered_cells(sheet: &mut Sheet) {
    for merge in &sheet.merges {
        let rows = sheet.cells.range_mut(merge.first..=merge.last);
        for (_, cell) in rows.filter(|(at, _)| **at != merge.first && merge.contains(**at)) {
            cell.value = Default::default();
        }
    }
    sheet.cells.retain(|_, cell| cell.has_value() || !cell.ticks.is_empty() || !cell.notes.is_empty());
}

/// Only rows that say something else get the mark, so a tall merged box stays one line.
pub(super) fn continue_downward(sheet: &mut Sheet) {
    let rows: BTreeSet<u32> = sheet.cells.keys().map(|at| at.row).collect();
    let mut covered = Vec::new();
    for Area { first, last } in &sheet.merges {
        if first.row < last.row && sheet.cells.contains_key(first) {
            covered.extend(rows.range(first.row + 1..=last.row).map(|row| Address { row: *row, ..*first }));
        }
    }
    for at in covered {
        let cell = sheet.cells.entry(at).or_default();
        cell.is_continuation = !cell.has_value() && cell.ticks.is_empty();
    }
}
