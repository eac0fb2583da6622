//! A sheet as lines of text. Empty rows and columns are left out: a specification drawn on a fine grid is mostly those.

use std::collections::{BTreeSet, HashSet};

use super::colour::Colour;
use super::grid::{Address, Grid};
use super::legend::{Legend, Mark};
use super::sheet::{CELL_ROOM, Cell, Sheet};
use super::text::tagged;
use super::{Omission, fills, flow};
use crate::files::{Budget, Unreadable};

/// Stands in each lower row of a merged cell.
const MERGED: &str = "^";
const LONG_NOTE_CHARS: usize = 40;

pub(super) fn write(sheet: &mut Sheet, budget: &Budget) -> Result<String, Unreadable> {
    budget.check_time()?;
    fills::mark(sheet);
    let mut drawn = flow::describe(sheet, budget)?.into_iter().peekable();
    continue_merged_cells(sheet);
    let columns = Vec::from_iter(sheet.cells.keys().map(|at| at.column).collect::<BTreeSet<_>>());
    let cells = Vec::from_iter(&sheet.cells);
    let mut text = String::new();
    for row in cells.chunk_by(|a, b| a.0.row == b.0.row) {
        if text.len() > sheet.room() {
            sheet.omissions.insert(Omission::LaterCells);
            break;
        }
        while let Some(line) = drawn.next_if(|line| line.row < row[0].0.row) {
            text.extend([&line.text, "\n"]);
        }
        write_row(&mut text, row, &columns, &sheet.grid, &mut sheet.legend);
    }
    for line in drawn {
        text.extend([&line.text, "\n"]);
    }
    if sheet.omissions.contains(&Omission::LaterCells) {
        text.push_str("[cut]\n");
    }
    Ok(text)
}

/// A template's advice comes again on every sheet that was copied from it.
pub(super) fn shorten_repeated_notes(sheet: &mut Sheet, earlier_sheets: &mut HashSet<String>) {
    let mut first_seen = Vec::new();
    for note in sheet.cells.values_mut().flat_map(|cell| &mut cell.notes) {
        if note.chars().nth(LONG_NOTE_CHARS).is_none() {
            continue;
        }
        if earlier_sheets.contains(note) {
            *note = note.chars().take(LONG_NOTE_CHARS / 4).chain(['…']).collect();
            sheet.legend.add(Mark::RepeatedNote);
        } else {
            first_seen.push(note.clone());
        }
    }
    earlier_sheets.extend(first_seen);
}

/// Only rows that say something else get the mark, so a tall merged box stays one line.
fn continue_merged_cells(sheet: &mut Sheet) {
    let rows: BTreeSet<u32> = sheet.cells.keys().map(|at| at.row).collect();
    let mut covered = Vec::new();
    for merge in std::mem::take(&mut sheet.merges) {
        if merge.last.row <= merge.first.row || !sheet.cells.contains_key(&merge.first) {
            continue;
        }
        for row in rows.range(merge.first.row + 1..=merge.last.row) {
            if !sheet.take_room(CELL_ROOM) {
                break;
            }
            covered.push(Address { row: *row, column: merge.first.column });
        }
    }
    for at in covered {
        let cell = sheet.cells.entry(at).or_default();
        if cell.value.text.is_empty() && cell.ticks.is_empty() {
            cell.value.text = MERGED.into();
            cell.is_continuation = true;
            sheet.legend.add(Mark::Merged);
        }
    }
}

/// A mark that all of a row's cells share is written once, before the row.
fn write_row(
    text: &mut String,
    row: &[(&Address, &Cell)],
    columns: &[u32],
    grid: &Grid,
    legend: &mut Legend,
) {
    let valued = || {
        row.iter().map(|(_, cell)| *cell).filter(|cell| !cell.value.text.is_empty() && !cell.is_continuation)
    };
    let shared = |colour_of: fn(&Cell) -> Option<Colour>| {
        let colour = valued().nth(1).and_then(colour_of)?;
        valued().all(|cell| colour_of(cell) == Some(colour)).then_some(colour)
    };
    let (row_colour, row_fill) = (shared(|cell| cell.value.colour), shared(|cell| cell.marked_fill));
    let is_hidden_row = grid.rows.is_hidden(row[0].0.row);
    if is_hidden_row {
        legend.add(Mark::Hidden);
        text.push_str("[hidden row] ");
    }
    if let Some(fill) = row_fill {
        text.extend(["[", fill.name(), " fill row] "]);
    }
    if let Some(colour) = row_colour {
        text.extend(["[", colour.name(), " row] "]);
    }
    let mut position = 0;
    for (at, cell) in row {
        let place = columns.partition_point(|column| *column < at.column);
        text.extend(std::iter::repeat_n('|', place - position));
        position = place;
        let mut shown = cell.value.text.clone();
        if let Some(colour) = cell.value.colour.filter(|_| row_colour.is_none()) {
            shown = tagged(colour.name(), &shown);
        }
        if let Some(fill) = cell.marked_fill {
            legend.add(Mark::Fill);
            if row_fill.is_none() {
                shown = tagged(&format!("{} fill", fill.name()), &shown);
            }
        }
        if !cell.ticks.is_empty() {
            let mut ticks = Vec::from_iter(&cell.ticks);
            ticks.sort_by(|a, b| a.left.total_cmp(&b.left));
            let words = ticks.iter().flat_map(|tick| [tick.tick.mark(), &tick.label]).chain([shown.as_str()]);
            shown = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        }
        shown.extend(cell.notes.iter().map(|note| tagged("note", note)));
        if !is_hidden_row && grid.columns.is_hidden(at.column) {
            legend.add(Mark::Hidden);
            shown = tagged("hidden", &shown);
        }
        text.push_str(&shown);
    }
    text.push('\n');
}
