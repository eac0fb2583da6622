//! The rows above those that are read. Of them, only a heading that names a secret is kept, since the cells
//! below it could not be masked without it.

use std::rc::Rc;

use super::cell::Cell;
use super::grid::Address;
use super::style::Style;
use super::text::Value;
use crate::text::mask::PasswordColumns;

#[derive(Default)]
pub(super) struct RowsAbove {
    /// The last that had a value or a border.
    row: u32,
    texts: Vec<TextCell>,
    heading: Vec<TextCell>,
}

struct TextCell {
    column: u32,
    words: String,
    style: Rc<Style>,
}

impl RowsAbove {
    /// Takes the cells in the order of their rows.
    pub fn add(&mut self, at: Address, value: &Value<'_>, style: &Rc<Style>) {
        if matches!(value, Value::Empty) && !style.has_border {
            return;
        }
        self.move_to(at.row);
        if let Value::Text(runs) = value {
            let words = runs.iter().map(|run| run.text.as_str()).collect();
            self.texts.push(TextCell { column: at.column, words, style: style.clone() });
        }
    }

    /// The heading of the table that goes on in `first_row`, as cells of the row above that.
    pub fn into_heading(mut self, first_row: u32) -> impl Iterator<Item = (Address, Cell)> {
        self.move_to(first_row);
        self.heading.into_iter().map(move |TextCell { column, words, style }| {
            (
                Address::new(first_row - 1, column),
                Cell { value: words.as_str().into(), style, ..Cell::default() },
            )
        })
    }

    fn move_to(&mut self, row: u32) {
        if row == self.row {
            return;
        }
        let cells = Vec::from_iter(self.texts.iter().map(|cell| (cell.column as usize, cell.words.trim())));
        if PasswordColumns::are_named_in(&cells, self.heading.is_empty()) {
            self.heading = std::mem::take(&mut self.texts);
        }
        // One empty row may part the groups of a table, and two end it.
        if row > self.row + 2 {
            self.heading.clear();
        }
        self.texts.clear();
        self.row = row;
    }
}
