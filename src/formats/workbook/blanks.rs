//! Cells that are crossed out, and empty cells whose fill is their content, as in a schedule.

use super::grid::Address;
use super::merges;
use super::sheet::Sheet;
use super::tables::{Table, TableRow};
use crate::document::{Colour, Content, Rgb};

pub(super) fn mark(sheet: &mut Sheet, tables: &[Table]) {
    let mut found = Vec::new();
    for table in tables {
        strike_crossed_values(sheet, table);
        match table.tiers {
            0 => found.extend(table.rows.iter().flat_map(|row| withdrawn_boxes(sheet, row))),
            _ => found.extend(telling_blanks(sheet, table)),
        }
    }
    let shades = found.iter().filter_map(|(_, content)| match content {
        Content::Shade(colour) => Some(*colour),
        _ => None,
    });
    let mut used = Vec::from_iter(shades.chain(sheet.cells.values().filter_map(|cell| cell.marked_fill)));
    used.dedup();
    let unheaded = tables.iter().filter(|table| table.tiers == 0).flat_map(|table| &table.rows);
    let swatches = unheaded.filter_map(|row| swatch(sheet, row)).filter(|(_, colour)| used.contains(colour));
    found.extend(swatches.map(|(at, colour)| (at, Content::Shade(colour))));

    for (at, content) in found {
        let cell = sheet.cells.entry(at).or_default();
        if !cell.has_value() && cell.ticks.is_empty() {
            cell.value = content.into();
        }
    }
    merges::clear_covered_cells(sheet);
}

/// One line through the corner of a header only parts the name of the rows from that of the columns.
fn strike_crossed_values(sheet: &mut Sheet, table: &Table) {
    for (index, row) in table.rows.iter().enumerate() {
        for (place, crossed) in row.cells.iter().enumerate().filter(|(_, cell)| cell.style.diagonals > 0) {
            let at = Address { row: row.number, column: crossed.column };
            let Some(cell) = sheet.cells.get_mut(&at) else { continue };
            let has_two_names = cell.value.plain().contains(char::is_whitespace);
            let is_corner = index < table.tiers || (index == 0 && place == 0 && has_two_names);
            if crossed.style.diagonals > 1 || !is_corner {
                cell.value.mark(|marks| marks.is_struck = true);
            }
        }
    }
}

/// Only under a header's text. On graph paper, the columns between are the rest of the same box.
fn telling_blanks(sheet: &Sheet, table: &Table) -> Vec<(Address, Content)> {
    let mut found = Vec::new();
    if sheet.blanks.is_empty() {
        return found;
    }
    for column in table.named_columns() {
        let address = |row: &TableRow| Address { row: row.number, column };
        let mut fills = table.body().iter().map(|row| sheet.fill_at(address(row)));
        let first_fill = fills.next().flatten();
        let varies = fills.any(|fill| fill != first_fill) || table.body().len() == 1;
        for row in table.body() {
            let Some(blanks) = sheet.blanks_at(address(row)) else { continue };
            // A fill that the row starts with, or that runs on to a text, is that text's to tell.
            let to_the_left = row.cells.iter().rfind(|cell| cell.column < column);
            let to_the_right = row.cells.iter().find(|cell| cell.column > column);
            let mut neighbours = [row.cells.first(), to_the_left, to_the_right].into_iter().flatten();
            let is_title = row.cells.len() == 1 && row.fill().is_some();
            let is_own = !is_title
                && blanks.fill != table.tint_of(column)
                && neighbours
                    .all(|cell| cell.style.fill.and_then(Rgb::as_fill) != blanks.fill.and_then(Rgb::as_fill));
            if blanks.is_crossed {
                found.push((address(row), Content::Cross));
            } else if varies && is_own {
                found.extend(
                    blanks.fill.and_then(Rgb::as_fill).map(|fill| (address(row), Content::Shade(fill))),
                );
            }
        }
    }
    found
}

/// In a form, the box beside a label that is crossed or greyed out.
fn withdrawn_boxes(sheet: &Sheet, row: &TableRow) -> impl Iterator<Item = (Address, Content)> {
    row.cells.iter().filter_map(|label| {
        let start = Address { row: row.number, column: label.column };
        let mut at =
            Address { column: sheet.cells.get(&start)?.merged_to.unwrap_or(start).column + 1, ..start };
        // On graph paper, a label's own fill runs on over several columns.
        if let Some(rest) =
            sheet.blanks_at(at).filter(|rest| rest.fill == label.style.fill && !rest.is_crossed)
        {
            at.column = rest.last_column + 1;
        }
        let blanks = sheet.blanks_at(at)?;
        let has_value = row
            .cells
            .iter()
            .find(|cell| cell.column > label.column)
            .is_some_and(|next| next.style.fill.is_none());
        let is_greyed = !has_value
            && row.cells.len() > 1
            && label.style.fill.is_some()
            && blanks.fill.and_then(Rgb::as_fill) == Some(Colour::Grey);
        let content = if blanks.is_crossed { Content::Cross } else { Content::Shade(Colour::Grey) };
        (blanks.is_crossed || is_greyed).then_some((at, content))
    })
}

/// The filled box in a legend, just left of the words that explain it.
fn swatch(sheet: &Sheet, row: &TableRow) -> Option<(Address, Colour)> {
    let words = row.cells.last().filter(|cell| cell.style.fill.is_none() && row.cells.len() <= 2)?;
    let mut near = (words.column.saturating_sub(2)..words.column).rev();
    near.find_map(|column| {
        let at = Address { row: row.number, column };
        Some((at, sheet.blanks_at(at)?.fill?.as_fill()?))
    })
}
