//! Drop-down lists and their prompts. Each is given once in a sheet, however many cells have it.

use std::collections::HashSet;

use super::cell::Note;
use super::grid::{Address, Area};
use super::sheet::{Choices, Sheet};
use super::tables::{self, Table};
use crate::document::{Aside, Text};

/// Of a longer list in the sheet's own cells, only the place is given.
const MAX_REPEATED: usize = 20;

pub(super) fn attach(sheet: &mut Sheet, tables: &[Table]) {
    let mut notes = Vec::new();
    for validation in &sheet.validations {
        let Some(at) = validation.areas.iter().filter_map(|area| place(sheet, tables, *area)).min() else {
            continue;
        };
        let choices =
            validation.choices.as_ref().map(|choices| described(sheet, choices)).unwrap_or_default();
        for (kind, words) in [(Aside::Choices, choices.trim()), (Aside::Note, validation.prompt.trim())] {
            // ○ or × needs no telling.
            if words.contains(char::is_alphanumeric) {
                notes.push((at, kind, Text::from(words)));
            }
        }
    }
    notes.sort_by_key(|(at, ..)| *at);
    let mut given = HashSet::new();
    for (at, kind, text) in notes.into_iter().filter(|(_, _, text)| given.insert(text.clone())) {
        sheet.cells.entry(at).or_default().notes.push(Note { kind, text });
    }
}

/// The name of the column that the area runs down, or else its first cell in a row that has any value.
fn place(sheet: &Sheet, tables: &[Table], Area { first, last }: Area) -> Option<Address> {
    let table = tables::at_or_above(tables, first.row);
    let is_in = |table: &&Table| table.rows.last().is_some_and(|end| first.row <= end.number + 1);
    let header = table.filter(is_in).filter(|_| first.row < last.row).map_or(&[][..], Table::header);
    let name = header.iter().rfind(|tier| tier.cells.iter().any(|cell| cell.column == first.column));
    let mut rows = sheet.cells.range(Address { column: 0, ..first }..).map(|(at, _)| at.row);
    let row = name.map(|tier| tier.number).or_else(|| rows.next().filter(|row| *row <= last.row));
    // A list in a row of its own is kept, but not one of a template's spare rows.
    let row = row.or((first == last && !sheet.bordered_rows.contains(&first.row)).then_some(first.row))?;
    let at = Address { row, ..first };
    // A list that was left behind when columns moved lies between a table's columns.
    let is_stray = table.filter(is_in).is_some_and(|table| {
        table.tiers > 0 && !table.named_columns().contains(&at.column) && !sheet.cells.contains_key(&at)
    });
    (sheet.rows().contains(&row) && !is_stray).then_some(at)
}

fn described(sheet: &Sheet, choices: &Choices) -> String {
    match choices {
        Choices::Listed(values) => Vec::from_iter(values.iter().map(|value| value.trim())).join(", "),
        Choices::InCells(area) => {
            let values = sheet.values_in(*area).map(|(_, cell)| cell.value.plain()).take(MAX_REPEATED + 1);
            match Vec::from_iter(values) {
                values if values.len() <= MAX_REPEATED => values.join(", "),
                _ => format!("see {}:{}", area.first, area.last),
            }
        }
        Choices::Elsewhere(place) if place.contains("#REF!") => String::new(),
        Choices::Elsewhere(place) => format!("see {place}"),
    }
}
