//! A table as rows, with each cell in the column where a browser puts it.

use scraper::ElementRef;

use super::looks::Looks;
use super::style::StyleSheet;
use crate::document::{Block, Cell, Row, Text};

/// As in browsers.
const MAX_COLUMN_SPAN: usize = 1000;

fn children<'a>(parent: ElementRef<'a>, names: &'a [&str]) -> impl Iterator<Item = ElementRef<'a>> {
    parent.child_elements().filter(|child| names.contains(&child.value().name()))
}

const GROUPS: &[&str] = &["thead", "tbody", "tfoot"];
const CELLS: &[&str] = &["td", "th"];

fn span(element: ElementRef<'_>, attribute: &str) -> usize {
    element.attr(attribute).and_then(|count| count.trim().parse().ok()).unwrap_or(1).max(1)
}

/// A mail is often laid out by tables that only frame its text.
pub(super) fn holds_data(table: ElementRef<'_>) -> bool {
    let mut rows = children(table, GROUPS).flat_map(|group| children(group, &["tr"]));
    table.attr("role") != Some("presentation") && rows.any(|row| children(row, CELLS).nth(1).is_some())
}

/// `read` gives the content of a cell.
pub(super) fn rows(
    table: ElementRef<'_>,
    looks: &Looks,
    styles: &StyleSheet,
    mut read: impl FnMut(ElementRef<'_>, &Looks) -> Text,
) -> Vec<Block> {
    let captions = children(table, &["caption"]).map(|caption| read(caption, &looks.inside(caption, styles)));
    let mut blocks = Vec::from_iter(captions.map(Block::paragraph));
    let (hidden_columns, mut index) = (hidden_columns(table, styles), 0);
    for group in children(table, GROUPS) {
        let group_looks = looks.inside(group, styles);
        // For each column, the first row that no cell above reaches down to.
        let mut free_from: Vec<usize> = Vec::new();
        for (at, row) in children(group, &["tr"]).enumerate() {
            let row_looks = group_looks.inside(row, styles);
            let is_header = index == 0
                || group.value().name() == "thead"
                || children(row, CELLS).all(|cell| cell.value().name() == "th");
            let (mut cells, mut column) = (Vec::new(), 0);
            for cell in children(row, CELLS) {
                while free_from.get(column).is_some_and(|free| *free > at) {
                    cells.push(Cell::continuing_above(column));
                    column += 1;
                }
                let columns = column..column + span(cell, "colspan").min(MAX_COLUMN_SPAN);
                let mut cell_looks = row_looks.inside(cell, styles);
                cell_looks.marks.is_hidden |=
                    columns.clone().all(|column| hidden_columns.get(column) == Some(&true));
                cell_looks.marks.fill.take_if(|_| is_header);
                cells.push(Cell::new(column, read(cell, &cell_looks)));
                free_from.resize(free_from.len().max(columns.end), 0);
                column = columns.end;
                free_from[columns].fill(at.saturating_add(span(cell, "rowspan")));
            }
            cells.extend(
                (column..free_from.len()).filter(|later| free_from[*later] > at).map(Cell::continuing_above),
            );
            while cells.pop_if(|cell| cell.text.is_blank() && !cell.continues_above).is_some() {}
            let row = Row { is_header, is_hidden: row_looks.marks.is_hidden, ..Row::in_table(index, cells) };
            if row.filled_cells().next().is_some() {
                blocks.push(Block::Row(row));
                index += 1;
            }
        }
    }
    blocks
}

fn hidden_columns(table: ElementRef<'_>, styles: &StyleSheet) -> Vec<bool> {
    let columns = children(table, &["colgroup"]).flat_map(|group| children(group, &["col"]));
    let each = columns.flat_map(|column| {
        let is_hidden = Looks::default().inside(column, styles).is_switched_off();
        std::iter::repeat_n(is_hidden, span(column, "span").min(MAX_COLUMN_SPAN))
    });
    each.collect()
}
