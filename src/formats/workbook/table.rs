//! A sheet as blocks. Empty rows and columns are left out: a specification drawn on a fine grid is mostly those.

use std::collections::{BTreeSet, HashSet};

use super::grid::Address;
use super::sheet::{CELL_ROOM, Cell, Sheet};
use super::{fills, flow};
use crate::document::{self, Aside, Block, Content, Omission, Row, Text};
use crate::formats::{Budget, Unreadable};

const LONG_NOTE_CHARS: usize = 40;

pub(super) fn blocks(sheet: &mut Sheet, budget: &Budget) -> Result<Vec<Block>, Unreadable> {
    budget.check_time()?;
    let tables = fills::mark(sheet);
    let mut drawn = flow::describe(sheet, budget)?.into_iter().peekable();
    continue_merged_cells(sheet);
    let columns = Vec::from_iter(sheet.cells.keys().map(|at| at.column).collect::<BTreeSet<_>>());
    let mut cells = std::mem::take(&mut sheet.cells).into_iter().peekable();
    let (mut blocks, mut separators) = (Vec::new(), 0);
    while let Some(number) = cells.peek().map(|(at, _)| at.row) {
        // Cells that lie far apart are small, but the separators between them are not.
        if separators > sheet.room() {
            sheet.omit(Omission::LaterCells);
            break;
        }
        while let Some(line) = drawn.next_if(|line| line.row < number) {
            blocks.push(line.block);
        }
        let mut row = Row {
            cells: Vec::new(),
            starts_table: tables.starts.contains(&number),
            is_header: tables.headers.contains(&number),
            is_hidden: sheet.grid.rows.is_hidden(number),
        };
        while let Some((at, cell)) = cells.next_if(|(at, _)| at.row == number) {
            let (column, continues_above) =
                (columns.partition_point(|column| *column < at.column), cell.is_continuation);
            let mut text = text_of(cell);
            if sheet.grid.columns.is_hidden(at.column) {
                text.mark(|marks| marks.is_hidden = true);
            }
            row.cells.push(document::Cell { continues_above, ..document::Cell::new(column, text) });
        }
        separators += row.cells.last().map_or(0, |cell| cell.column as usize);
        blocks.push(Block::Row(row));
    }
    blocks.extend(drawn.map(|line| line.block));
    sheet.use_at_least(separators);
    Ok(blocks)
}

/// A cell's tick boxes, its value and its notes.
fn text_of(Cell { mut value, marked_fill, mut ticks, notes, .. }: Cell) -> Text {
    value.mark(|marks| marks.fill = marked_fill);
    if !ticks.is_empty() {
        ticks.sort_by(|a, b| a.left.total_cmp(&b.left));
        let words = ticks.into_iter().flat_map(|tick| [Content::Tick(tick.tick).into(), tick.label]);
        value = Text::joined(words.chain([value]).filter(|word| !word.is_blank()), " ");
    }
    notes.into_iter().for_each(|note| value.append(Text::aside(note.kind, note.text)));
    value
}

/// A template's advice comes again on every sheet that was copied from it.
pub(super) fn shorten_repeated_notes(sheet: &mut Sheet, earlier_sheets: &mut HashSet<Text>) {
    let mut first_seen = Vec::new();
    for note in sheet.cells.values_mut().flat_map(|cell| &mut cell.notes) {
        if note.text.plain().chars().nth(LONG_NOTE_CHARS).is_none() {
            continue;
        }
        if earlier_sheets.contains(&note.text) {
            (note.kind, note.text) = (Aside::RepeatedNote, note.text.start(LONG_NOTE_CHARS / 4));
        } else {
            first_seen.push(note.text.clone());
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
        cell.is_continuation = cell.value.is_blank() && cell.ticks.is_empty();
    }
}
