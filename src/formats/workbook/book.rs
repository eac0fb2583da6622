//! A workbook while it is read. Only one sheet's cells are in memory at a time.

use std::collections::{BTreeSet, HashSet};

use super::sheet::Sheet;
use super::table;
use crate::document::{Omission, Part, Text};
use crate::formats::{Budget, Unreadable};

/// What the sheets may hold together, in bytes of text and a little more for each cell.
const ROOM: usize = 8 << 20;
const MAX_SHEETS: usize = 2_000;

pub(super) struct Book<'a> {
    pub budget: &'a Budget,
    pub sheets: Vec<Part>,
    pub pictures: Vec<PackedPicture>,
    pub omissions: BTreeSet<Omission>,
    long_notes: HashSet<Text>,
    room: usize,
}

/// A picture in an `.xlsx` file.
pub(super) struct PackedPicture {
    pub sheet: String,
    /// Where its top left corner is, such as `B12`. The sheet's text has `[picture B12]` there.
    pub cell: String,
    /// The name of its entry in the archive.
    pub entry: String,
}

/// A sheet's entry in the workbook's list.
pub(super) struct Tab {
    pub name: String,
    pub hidden: bool,
}

impl<'a> Book<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            sheets: Vec::new(),
            pictures: Vec::new(),
            omissions: BTreeSet::new(),
            long_notes: HashSet::new(),
            room: ROOM,
        }
    }

    /// A sheet of test data must leave some room for the specification that comes after it.
    pub fn start_sheet(&self, sheet_count: usize) -> Result<Sheet, Unreadable> {
        if sheet_count > MAX_SHEETS {
            return Err(Unreadable::TooMuchContent);
        }
        let is_last = self.sheets.len() + 1 >= sheet_count;
        Ok(Sheet::with_room(if is_last { self.room } else { self.room / 4 * 3 }))
    }

    pub fn end_sheet(&mut self, tab: Tab, mut sheet: Sheet) -> Result<(), Unreadable> {
        table::shorten_repeated_notes(&mut sheet, &mut self.long_notes);
        let blocks = table::blocks(&mut sheet, self.budget)?;
        let is_cut = sheet.omissions.contains(&Omission::LaterCells);
        self.room = self.room.saturating_sub(sheet.room_used());
        self.omissions.append(&mut sheet.omissions);
        for picture in sheet.pictures {
            let cell = picture.at.to_string();
            self.pictures.push(PackedPicture { sheet: tab.name.clone(), cell, entry: picture.entry });
        }
        self.sheets.push(Part { name: tab.name, hidden: tab.hidden, is_cut, blocks });
        Ok(())
    }
}
