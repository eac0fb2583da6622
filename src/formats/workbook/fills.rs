//! Which backgrounds say something. Nearly every table has a filled header, which says nothing.
//!
//! ```text
//! No | Item  | Type     filled, and the header of its table
//! 1  | Name  | text
//! 2  | Fax   | digits   grey: marked as a row
//! 3  | Email | text     only `text` is yellow, unlike the rest of its column: marked
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::grid::Address;
use super::sheet::Sheet;
use super::tables::{Table, TableRow};
use crate::document::{Colour, Rgb};

struct Column {
    first_fill: Option<Rgb>,
    varies: bool,
}

pub(super) fn mark(sheet: &mut Sheet, tables: &[Table]) {
    // Those of the sheet's headers and labels so far.
    let mut heading_fills = BTreeSet::new();
    for table in tables {
        match table.header() {
            [] => heading_fills.extend(table.rows.iter().filter_map(TableRow::label_fill)),
            header => heading_fills.extend(header.iter().filter_map(TableRow::fill)),
        }
        mark_body(sheet, table, &heading_fills);
    }
}

fn mark_body(sheet: &mut Sheet, table: &Table, heading_fills: &BTreeSet<Rgb>) {
    let (body, has_header) = (table.body(), table.tiers > 0);
    let is_list = body.iter().all(|row| row.cells.len() == 1);
    let mut columns: BTreeMap<u32, Column> = BTreeMap::new();
    for cell in body.iter().filter(|row| is_list || row.cells.len() > 1).flat_map(|row| &row.cells) {
        let column =
            columns.entry(cell.column).or_insert(Column { first_fill: cell.style.fill, varies: false });
        column.varies |= cell.style.fill != column.first_fill;
    }
    let stripe = stripe(body);
    for (index, row) in body.iter().enumerate() {
        let is_first = index == 0 && !has_header;
        let is_title = row.cells.len() == 1 && (!is_list || is_first);
        let is_filled_row = row.is_filled() && (has_header || row.label_fill().is_none());
        for cell in &row.cells {
            let Some(fill) = cell.style.fill.filter(|fill| Some(*fill) != stripe) else { continue };
            let varies = columns.get(&cell.column).is_some_and(|column| column.varies);
            let (is_like_heading, is_bold) = (heading_fills.contains(&fill), cell.style.font.is_bold);
            let is_label = is_like_heading && !cell.is_number && (is_title || !has_header || is_bold);
            let means_something = match fill.as_fill() {
                Some(Colour::Grey) if is_filled_row => true,
                _ if table.tint_of(cell.column) == Some(fill) => false,
                _ if is_label || (is_title && (is_bold || index == 0)) => false,
                Some(Colour::Grey) => varies || (has_header && !is_like_heading),
                Some(Colour::Yellow | Colour::Red | Colour::Pink | Colour::Orange) => {
                    varies && !is_like_heading
                }
                _ => varies && !is_like_heading && has_header,
            };
            let at = Address { row: row.number, column: cell.column };
            if let Some(cell) = sheet.cells.get_mut(&at).filter(|_| means_something) {
                cell.marked_fill = fill.as_fill();
            }
        }
    }
}

/// The pale fill of every other row from the top of a table to its bottom, which only guides the eye.
fn stripe(body: &[TableRow]) -> Option<Rgb> {
    let fill_of = |row: &TableRow| row.fill().filter(|_| row.is_filled());
    let [first, second, _, _, _, _, ..] = body else { return None };
    let pair = [fill_of(first), fill_of(second)];
    let alternates = body.iter().enumerate().all(|(index, row)| fill_of(row) == pair[index % 2]);
    pair[0].xor(pair[1]).filter(|fill| alternates && fill.is_pale())
}
