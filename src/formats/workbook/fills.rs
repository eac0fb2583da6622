//! Which rows head a table, and which backgrounds say something. Nearly every table has a filled heading, which says nothing.
//!
//! ```text
//! No | Item  | Type     filled, and the first row of its table: a heading
//! 1  | Name  | text
//! 2  | Fax   | digits   grey: marked as a row
//! 3  | Email | text     only `text` is yellow, unlike the rest of its column: marked
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::sheet::{Cell, Sheet};
use super::style::Look;
use crate::document::{Colour, Rgb};

struct Row<'a> {
    number: u32,
    /// The last row that its merged cells reach.
    last_merged: u32,
    cells: Vec<(u32, &'a mut Cell)>,
}

struct Column {
    first_fill: Option<Rgb>,
    varies: bool,
}

impl Row<'_> {
    fn is_filled(&self) -> bool {
        self.cells.len() > 1 && self.cells.iter().all(|(_, cell)| cell.look.fill.is_some())
    }

    fn look(&self) -> Look {
        self.cells.first().map(|(_, cell)| cell.look).unwrap_or_default()
    }

    /// A form's row starts with a filled label, and goes on with a plain value.
    fn label_fill(&self) -> Option<Rgb> {
        let [(_, label), (_, value), ..] = &self.cells[..] else { return None };
        label.look.fill.filter(|_| !label.is_number && value.look.fill.is_none())
    }

    fn could_be_heading(&self) -> bool {
        let numbers = self.cells.iter().filter(|(_, cell)| cell.is_number && !cell.look.is_bold).count();
        // A heading may number its columns, but a row of data starts with its own number or has a few.
        let numbers_columns = numbers > 3 && self.cells.iter().all(|(_, cell)| cell.look.is_centred);
        self.is_filled() && (numbers == 0 || numbers_columns)
    }
}

/// Rows of a sheet, by their numbers.
#[derive(Default)]
pub(super) struct Tables {
    pub starts: BTreeSet<u32>,
    pub headers: BTreeSet<u32>,
}

pub(super) fn mark(sheet: &mut Sheet) -> Tables {
    // For each row in which merged cells start, the last row that they cover.
    let mut merged_until = BTreeMap::new();
    for merge in &sheet.merges {
        let last = merged_until.entry(merge.first.row).or_insert(merge.last.row);
        *last = merge.last.row.max(*last);
    }
    let mut rows: Vec<Row<'_>> = Vec::new();
    for (at, cell) in sheet.cells.iter_mut().filter(|(_, cell)| !cell.value.is_blank()) {
        match rows.last_mut() {
            Some(row) if row.number == at.row => row.cells.push((at.column, cell)),
            _ => {
                let last_merged = merged_until.get(&at.row).map_or(at.row, |last| at.row.max(*last));
                rows.push(Row { number: at.row, last_merged, cells: vec![(at.column, cell)] });
            }
        }
    }
    let in_one_table = |above: &Row<'_>, below: &Row<'_>| {
        (above.last_merged + 1..below.number).all(|row| sheet.bordered_rows.contains(&row))
    };
    let (mut heading_fills, mut tables) = (BTreeSet::new(), Tables::default());
    let has_fills = rows.iter().any(Row::is_filled);
    for table in rows.chunk_by_mut(in_one_table) {
        tables.starts.insert(table[0].number);
        mark_table(table, &mut heading_fills, &mut tables.headers);
        // Where nothing is filled, the first row with columns is taken to name them.
        let first = table.iter().find(|row| row.cells.len() > 1).filter(|_| !has_fills);
        tables.headers.extend(first.map(|row| row.number));
    }
    tables
}

/// `heading_fills` gathers the fills of the sheet's headings and labels so far.
fn mark_table(rows: &mut [Row<'_>], heading_fills: &mut BTreeSet<Rgb>, headers: &mut BTreeSet<u32>) {
    let heading = heading_of(rows);
    headers.extend(rows[heading.clone()].iter().map(|row| row.number));
    let (has_heading, heading_look) = (!heading.is_empty(), rows[heading.start].look());
    if has_heading {
        heading_fills.extend(heading_look.fill);
    } else {
        heading_fills.extend(rows.iter().filter_map(Row::label_fill));
    }
    // Another table may follow with no empty row between.
    let (mut body, mut heading_until) = (Vec::new(), None);
    for row in &mut rows[heading.end..] {
        let stands_out = row.cells.iter().all(|(_, cell)| cell.look.is_bold || cell.look.is_centred);
        let is_known = row.look().is_bold || row.look() == heading_look || !has_heading;
        if row.could_be_heading() && stands_out && is_known {
            heading_until = heading_until.max(Some(row.last_merged));
            heading_fills.extend(row.look().fill);
        }
        if Some(row.number) > heading_until {
            body.push(row);
        } else {
            headers.insert(row.number);
        }
    }

    let is_list = body.iter().all(|row| row.cells.len() == 1);
    let mut columns: BTreeMap<u32, Column> = BTreeMap::new();
    for row in body.iter().filter(|row| is_list || row.cells.len() > 1) {
        for (number, cell) in &row.cells {
            let column =
                columns.entry(*number).or_insert(Column { first_fill: cell.look.fill, varies: false });
            column.varies |= cell.look.fill != column.first_fill;
        }
    }
    let stripe = stripe(&body);
    for (index, row) in body.iter_mut().enumerate() {
        let is_alone = row.cells.len() == 1;
        let is_title = is_alone && (!is_list || (index == 0 && !has_heading));
        let is_filled_row = row.is_filled();
        for (column, cell) in &mut row.cells {
            let Some(fill) = cell.look.fill.filter(|fill| Some(*fill) != stripe) else { continue };
            let varies = columns.get(column).is_some_and(|column| column.varies);
            let is_like_heading = heading_fills.contains(&fill);
            let is_label =
                is_like_heading && !cell.is_number && (is_title || !has_heading || cell.look.is_bold);
            let means_something = match fill.as_fill() {
                Some(Colour::Grey) if is_filled_row => true,
                _ if is_label || (is_title && (cell.look.is_bold || index == 0)) => false,
                Some(Colour::Grey) => varies || (has_heading && !is_like_heading),
                Some(Colour::Yellow | Colour::Red | Colour::Pink | Colour::Orange) => {
                    varies && !is_like_heading
                }
                _ => varies && !is_like_heading && has_heading,
            };
            cell.marked_fill = fill.as_fill().filter(|_| means_something);
        }
    }
}

/// Titles of one cell may stand above a heading, and the heading may have several tiers.
fn heading_of(rows: &[Row<'_>]) -> Range<usize> {
    let Some(start) =
        rows.iter().position(|row| row.cells.len() > 1).filter(|at| rows[*at].could_be_heading())
    else {
        return 0..0;
    };
    let first = &rows[start];
    let is_tier = |row: &&Row<'_>| {
        row.number <= first.last_merged || (row.could_be_heading() && row.look() == first.look())
    };
    start..start + rows[start..].iter().take_while(is_tier).count()
}

/// The pale fill of every other row from the top of a table to its bottom, which only guides the eye.
fn stripe(body: &[&mut Row<'_>]) -> Option<Rgb> {
    let fill_of = |row: &Row<'_>| row.look().fill.filter(|_| row.is_filled());
    let [first, second, _, _, _, _, ..] = body else { return None };
    let pair = [fill_of(first), fill_of(second)];
    let alternates = body.iter().enumerate().all(|(index, row)| fill_of(row) == pair[index % 2]);
    pair[0].xor(pair[1]).filter(|fill| alternates && fill.is_pale())
}
