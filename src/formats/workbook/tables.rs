//! Where a sheet's tables start, and which of their rows name the columns. The file says neither.
//!
//! ```text
//! 2.1. 入出力           a title, which is a table of its own and has no header
//! ID | B101             a form, of filled labels with plain values: no header
//! No | 名称 | アクセス   a filled band: the first tier of a header
//! ^  | ^    | C | R     the second tier
//! 1  | 顧客 | - | ○
//! 検索条件               filled like the header, but what follows does not fit its columns: a new table
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::cell::Cell;
use super::grid::Address;
use super::sheet::Sheet;
use super::style::Style;
use crate::document::{Colour, Rgb};

/// A longer text is no column's name, unless its looks say so.
const MAX_NAME_CHARS: usize = 30;
const MAX_TIERS: u32 = 5;

/// Rows that belong together. Every row that has a value is in one, if only by itself.
pub(super) struct Table {
    /// Never empty.
    pub rows: Vec<TableRow>,
    /// How many of the first rows are its header.
    pub tiers: usize,
}

pub(super) struct TableRow {
    pub number: u32,
    /// Those with a value. Never empty.
    pub cells: Vec<TableCell>,
    /// The last row that its merged cells reach.
    last_merged: u32,
    is_bordered: bool,
    /// Two of its texts stand on one unbroken fill. The labels of a form have the boxes for their values between them.
    has_band: bool,
}

pub(super) struct TableCell {
    pub column: u32,
    pub style: Rc<Style>,
    /// Whether or not it was typed as text.
    pub is_number: bool,
    is_short: bool,
    has_digits: bool,
    ends_in_colon: bool,
}

/// The last table that starts at or above the row.
pub(super) fn at_or_above(tables: &[Table], row: u32) -> Option<&Table> {
    tables[..tables.partition_point(|table| table.rows[0].number <= row)].last()
}

impl Table {
    pub fn header(&self) -> &[TableRow] {
        &self.rows[..self.tiers]
    }

    pub fn body(&self) -> &[TableRow] {
        &self.rows[self.tiers..]
    }

    pub fn has_in_header(&self, row: u32) -> bool {
        self.header().last().is_some_and(|last| (self.rows[0].number..=last.number).contains(&row))
    }

    /// The fill of a column's name where other names have none. It runs down the column, and only sets it off.
    pub fn tint_of(&self, column: u32) -> Option<Rgb> {
        let names = &self.header().last().filter(|tier| tier.fill().is_none())?.cells;
        names.iter().find(|name| name.column == column)?.style.fill
    }

    /// The columns in which the header has a text.
    pub fn named_columns(&self) -> BTreeSet<u32> {
        self.header().iter().flat_map(TableRow::columns).collect()
    }
}

impl TableCell {
    fn new(column: u32, cell: &Cell) -> Self {
        let text = cell.value.plain();
        Self {
            column,
            style: cell.style.clone(),
            is_number: cell.number.is_some() || text.chars().all(char::is_numeric),
            is_short: text.chars().nth(MAX_NAME_CHARS).is_none(),
            has_digits: text.contains(char::is_numeric),
            ends_in_colon: text.ends_with([':', '：']),
        }
    }
}

impl TableRow {
    /// That of its first cell.
    pub fn fill(&self) -> Option<Rgb> {
        self.cells[0].style.fill
    }

    pub fn is_filled(&self) -> bool {
        self.cells.len() > 1 && self.cells.iter().all(|cell| cell.style.fill.is_some())
    }

    /// A form's row starts with a filled label, and goes on with a plain value or an empty box.
    pub fn label_fill(&self) -> Option<Rgb> {
        let [label, value, ..] = &self.cells[..] else { return None };
        label.style.fill.filter(|_| !label.is_number && (value.style.fill.is_none() || !self.has_band))
    }

    fn columns(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().map(|cell| cell.column)
    }

    /// Whether most of its cells start in those columns. On graph paper, another table's seldom do.
    fn fits(&self, columns: &BTreeSet<u32>) -> bool {
        self.columns().filter(|column| columns.contains(column)).count() * 3 >= self.cells.len() * 2
    }

    fn is_grey(&self) -> bool {
        self.fill().and_then(Rgb::as_fill) == Some(Colour::Grey)
    }

    fn is_bold(&self) -> bool {
        self.cells.iter().all(|cell| cell.style.font.is_bold)
    }

    fn stands_out(&self) -> bool {
        self.cells.iter().all(|cell| cell.style.font.is_bold || cell.style.is_centred())
    }

    /// A header may number its columns, but a row of data starts with its own number or has a few.
    fn could_name_columns(&self) -> bool {
        let numbers = self.cells.iter().filter(|cell| cell.is_number && !cell.style.font.is_bold).count();
        let numbers_columns = numbers > 3 && (self.stands_out() || !self.cells[0].is_number);
        self.cells.len() > 1 && (numbers == 0 || numbers_columns)
    }

    /// A remark may stand beside it, without the fill.
    fn is_filled_header(&self) -> bool {
        let filled = self.cells.iter().take_while(|cell| cell.style.fill.is_some()).count();
        let is_filled = filled == self.cells.len() || (filled >= 3 && filled + 1 == self.cells.len());
        is_filled && self.has_band && self.could_name_columns()
    }

    fn is_form_row(&self) -> bool {
        let [label, value, ..] = &self.cells[..] else { return false };
        self.label_fill().is_some()
            || label.ends_in_colon
            || (label.style.font.is_bold && !value.style.font.is_bold)
    }
}

pub(super) fn find(sheet: &Sheet) -> Vec<Table> {
    let rows = table_rows(sheet);
    let is_greyed_out = |index: usize| {
        let (row, above) = (&rows[index], rows[..index].last());
        let is_in_body = above.is_some_and(|above| {
            above.number + 1 == row.number && above.cells.len() > 1 && !above.is_form_row()
        });
        is_in_body && row.is_grey() && !row.stands_out()
    };
    let fills_headers = (0..rows.len()).any(|index| rows[index].is_filled_header() && !is_greyed_out(index));
    let finder = Finder { sheet, fills_headers };
    let (mut sizes, mut rest) = (Vec::new(), &rows[..]);
    while !rest.is_empty() {
        // A reading that starts in the middle of a sheet most likely starts in the middle of a table.
        let tiers = if sizes.is_empty() && (1..=rest[0].number).contains(&sheet.rows().start) {
            0
        } else {
            finder.tiers(rest)
        };
        let length = finder.length(rest, tiers);
        sizes.push((length, tiers));
        rest = &rest[length..];
    }
    let mut rows = rows.into_iter();
    sizes
        .into_iter()
        .map(|(length, tiers)| Table { rows: rows.by_ref().take(length).collect(), tiers })
        .collect()
}

fn table_rows(sheet: &Sheet) -> Vec<TableRow> {
    let mut last_merged = BTreeMap::new();
    for merge in &sheet.merges {
        let last = last_merged.entry(merge.first.row).or_insert(merge.last.row);
        *last = merge.last.row.max(*last);
    }
    let cells = Vec::from_iter(sheet.cells.iter().filter(|(_, cell)| cell.has_value()));
    let rows = cells.chunk_by(|one, next| one.0.row == next.0.row).map(|cells| {
        let number = cells[0].0.row;
        let is_band = |pair: &[(&Address, &Cell)]| {
            let [(from, left), (to, right)] = pair else { return false };
            let after = left.merged_to.unwrap_or(**from).column + 1;
            let is_filled = |column| sheet.fill_at(Address { row: number, column }) == left.style.fill;
            left.style.fill.is_some() && right.style.fill.is_some() && (after..to.column).all(is_filled)
        };
        TableRow {
            number,
            cells: cells.iter().map(|(at, cell)| TableCell::new(at.column, cell)).collect(),
            last_merged: last_merged.get(&number).copied().unwrap_or(number),
            is_bordered: sheet.bordered_rows.contains(&number),
            has_band: cells.windows(2).any(is_band),
        }
    });
    rows.collect()
}

struct Finder<'a> {
    sheet: &'a Sheet,
    /// Whether the sheet's author fills headers, so that a plain row is less likely to be one.
    fills_headers: bool,
}

impl Finder<'_> {
    /// Whether only borders lie between the two rows.
    fn adjoins(&self, above: u32, below: &TableRow) -> bool {
        (above + 1..below.number).all(|row| self.sheet.bordered_rows.contains(&row))
    }

    /// How many of the rows are a header, if a table starts with them.
    fn tiers(&self, rows: &[TableRow]) -> usize {
        let first = &rows[0];
        if !first.is_filled_header() && self.groups_plain_header(rows) {
            return 2;
        }
        if !first.is_filled_header() && !self.is_plain_header(rows) {
            return 0;
        }
        // A cell that is merged far down is a label beside the body.
        let reach_of = |row: &TableRow| {
            if row.last_merged - row.number < MAX_TIERS { row.last_merged } else { row.number }
        };
        let (mut reach, mut columns) = (reach_of(first), BTreeSet::from_iter(first.columns()));
        let lower = rows[1..].iter().take_while(|row| {
            let divides_columns = row.columns().any(|column| !columns.contains(&column));
            let is_tier = row.number <= reach
                || (row.number == reach + 1
                    && row.is_filled()
                    && (divides_columns
                        && (row.could_name_columns()
                            || !row.cells[0].is_number && row.fill() == first.fill())
                        || row.could_name_columns() && looks_like_header(row, first)));
            reach = reach.max(reach_of(row));
            columns.extend(row.columns());
            is_tier
        });
        1 + lower.count()
    }

    /// Whether the first row has a few names, each over several of the next row's.
    fn groups_plain_header(&self, rows: &[TableRow]) -> bool {
        let [groups, names, ..] = rows else { return false };
        let place = |group: &TableCell| names.columns().position(|column| column == group.column);
        let Some(places) = groups.cells.iter().map(place).collect::<Option<Vec<usize>>>() else {
            return false;
        };
        places.len() > 1
            && places.windows(2).all(|pair| pair[0] + 1 < pair[1])
            && names.number == groups.number + 1
            && names.cells.len() >= 2 * places.len()
            && groups.cells.iter().all(|group| group.is_short && !group.has_digits)
            && !names.is_filled()
            && self.is_plain_header(&rows[1..])
    }

    fn is_plain_header(&self, rows: &[TableRow]) -> bool {
        let [first, next, ..] = rows else { return false };
        if !first.could_name_columns() || first.is_form_row() || !self.adjoins(first.last_merged, next) {
            return false;
        }
        let is_set_off = (first.is_bold() && !next.is_bold()) || (first.stands_out() && !next.stands_out());
        let has_names = first.cells.iter().all(|cell| cell.is_short);
        // Two columns may as well be labels and values, and values often have digits.
        let is_wide = first.cells.len() > 2;
        let is_likely = match self.fills_headers {
            true => is_wide && first.is_bordered && next.cells.len() > 1,
            false => is_wide || !first.cells.iter().any(|cell| cell.has_digits),
        };
        is_set_off || (has_names && is_likely && next.label_fill().is_none())
    }

    /// How many of the rows belong to the table that starts with them.
    fn length(&self, rows: &[TableRow], tiers: usize) -> usize {
        let columns = BTreeSet::from_iter(rows[..tiers].iter().flat_map(TableRow::columns));
        let (mut reach, mut has_columns) = (0, false);
        let mut length = 0;
        for (index, row) in rows.iter().enumerate() {
            let goes_on = index < tiers.max(1)
                || match tiers {
                    0 => {
                        let starts_header =
                            if has_columns { row.is_filled_header() } else { self.tiers(&rows[index..]) > 0 };
                        self.adjoins(reach, row)
                            && row.is_bordered == rows[index - 1].is_bordered
                            && !starts_header
                    }
                    _ => self.is_under_header(&rows[0], &columns, reach, &rows[index - 1..]),
                };
            if !goes_on {
                break;
            }
            (length, reach) = (index + 1, reach.max(row.last_merged));
            has_columns |= row.cells.len() > 1;
        }
        length
    }

    /// `rows` are the table's last row so far, the row in question, and those after it. `reach` is where the table ends.
    fn is_under_header(
        &self,
        header: &TableRow,
        columns: &BTreeSet<u32>,
        reach: u32,
        rows: &[TableRow],
    ) -> bool {
        let [above, row, later @ ..] = rows else { return false };
        let is_data = |row: &TableRow| row.cells.len() > 1 && row.fits(columns);
        let is_new_header = if row.is_filled() {
            row.is_filled_header() && (looks_like_header(row, header) || !row.fits(columns))
        } else {
            row.could_name_columns()
                && row.is_bold()
                && header.is_bold()
                && header.fill().is_none()
                && !above.is_bold()
        };
        if is_new_header || (above.is_bordered && !row.is_bordered && !is_data(row)) {
            return false;
        }
        if !self.adjoins(reach, row) {
            // One empty row may part the groups of a list, if it is clear that no new header follows.
            let is_set_off = header.is_filled() || (header.stands_out() && !row.stands_out());
            let is_alike =
                row.is_bordered == above.is_bordered && row.columns().all(|column| columns.contains(&column));
            return row.number == reach + 2
                && is_set_off
                && is_alike
                && is_data(row)
                && !row.is_filled_header();
        }
        let is_label = row.fill().is_some() && row.fill() == header.fill() && !row.cells[0].is_number;
        match &row.cells[..] {
            _ if !is_label || row.number <= reach => true,
            // The title of a group of rows, or else of something new.
            [_] => later.first().is_some_and(|next| is_data(next) && !next.is_filled_header()),
            _ => is_data(row),
        }
    }
}

/// A row that was greyed out may well have the header's own grey, but is then neither bold nor centred.
fn looks_like_header(row: &TableRow, header: &TableRow) -> bool {
    row.is_bold() || (row.fill() == header.fill() && (!row.is_grey() || row.stands_out()))
}
