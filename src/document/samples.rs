//! Documents for tests, from short texts.

use super::{Block, Cell, Document, Layout, Part, Row};

/// A workbook from each sheet's name and rows, with `|` between cells. An empty line starts a table, whose first
/// row is its header if it has several cells.
pub fn sheets(sheets: &[(&str, &str)]) -> Document {
    let row = |(index, line): (usize, &str)| {
        let cells = line.split('|').enumerate().filter(|(_, text)| !text.is_empty());
        let cells = Vec::from_iter(cells.map(|(column, text)| Cell::new(column, text.into())));
        Block::Row(Row { is_header: index == 0 && cells.len() > 1, ..Row::in_table(index, cells) })
    };
    let part = |(name, text): &(&str, &str)| {
        Part::new(*name, text.split("\n\n").flat_map(|table| table.lines().enumerate().map(row)).collect())
    };
    Document::new(Layout::Sheets, sheets.iter().map(part).collect())
}
