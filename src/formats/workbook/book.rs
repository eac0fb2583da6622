//! A workbook while it is read. Only one sheet's cells are in memory at a time.

use std::collections::{BTreeSet, HashSet};

use super::blocks;
use super::sheet::{PlacedPicture, Sheet};
use crate::document::{Aside, Omission, Part, Text, comparable, numbers};
use crate::formats::Unreadable;

/// What the sheets may hold together, in bytes of text and a little more for each cell.
const ROOM: usize = 8 << 20;
/// The same for sheets that were asked for by name or position.
const ROOM_WHEN_ASKED_FOR: usize = 24 << 20;
const MAX_SHEETS: usize = 2_000;
const LONG_NOTE_CHARS: usize = 40;

#[derive(Default)]
pub(super) struct Book<'a> {
    /// One for each sheet so far. One that was not asked for is empty.
    pub sheets: Vec<Part>,
    pub pictures: Vec<SheetPicture>,
    pub omissions: BTreeSet<Omission>,
    /// Nothing if the `part` is no sheet, and so all are read.
    pub chosen: Option<ChosenSheets>,
    wanted: Option<&'a str>,
    tabs: Vec<Tab>,
    long_notes: HashSet<Text>,
    room: usize,
}

pub(super) struct SheetPicture {
    /// The index of its sheet.
    pub sheet: usize,
    pub picture: PlacedPicture,
}

/// A sheet's entry in the workbook's list.
#[derive(Clone)]
pub(super) struct Tab {
    pub name: String,
    pub hidden: bool,
}

pub(super) struct ChosenSheets {
    pub indexes: Vec<usize>,
    first_row: u32,
}

impl ChosenSheets {
    /// From a sheet's whole name or from positions, which may go on as in `#2/rows 5001-`. No name holds a `/`.
    fn parse(wanted: &str, tabs: &[Tab]) -> Option<Self> {
        let wanted = comparable(wanted);
        let (sheet, first_row) = match wanted.split_once("/row") {
            Some((sheet, rows)) => {
                let digits = rows.trim_start_matches('s').split(|c: char| !c.is_ascii_digit()).next()?;
                (sheet, digits.parse::<u32>().ok()?.saturating_sub(1))
            }
            None => (&*wanted, 0),
        };
        let mut indexes = Vec::from_iter((0..tabs.len()).filter(|at| comparable(&tabs[*at].name) == sheet));
        if indexes.is_empty() {
            let positions = numbers(sheet.trim_start_matches('#'), tabs.len())?;
            indexes.extend(positions.into_iter().map(|position| position - 1));
        }
        (!indexes.is_empty()).then_some(Self { indexes, first_row })
    }
}

impl<'a> Book<'a> {
    pub fn new(wanted: Option<&'a str>) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// Comes first. Each of the sheets is then started and ended in turn.
    pub fn set_tabs(&mut self, tabs: Vec<Tab>) -> Result<(), Unreadable> {
        if tabs.len() > MAX_SHEETS {
            return Err(Unreadable::TooMuchContent);
        }
        self.chosen = self.wanted.and_then(|wanted| ChosenSheets::parse(wanted, &tabs));
        self.room = if self.chosen.is_some() { ROOM_WHEN_ASKED_FOR } else { ROOM };
        self.tabs = tabs;
        Ok(())
    }

    pub fn is_chosen(&self, index: usize) -> bool {
        self.chosen.as_ref().is_none_or(|chosen| chosen.indexes.contains(&index))
    }

    /// One that was not asked for takes no rows. Its pictures still count, so that each has one number.
    pub fn start_sheet(&self) -> Sheet {
        let index = self.sheets.len();
        if !self.is_chosen(index) {
            return Sheet::new(0..0, 0);
        }
        // A sheet of test data must leave some room for the specification that comes after it.
        let is_last = !(index + 1..self.tabs.len()).any(|later| self.is_chosen(later));
        let first_row = self.chosen.as_ref().map_or(0, |chosen| chosen.first_row);
        Sheet::new(first_row..u32::MAX, if is_last { self.room } else { self.room / 4 * 3 })
    }

    pub fn end_sheet(&mut self, mut sheet: Sheet) {
        let index = self.sheets.len();
        let Tab { name, hidden } = self.tabs[index].clone();
        let mut part = Part { name, hidden, ..Part::default() };
        if self.is_chosen(index) {
            sheet.add_heading_from_above();
            self.shorten_repeated_notes(&mut sheet);
            part.blocks = blocks::of(&mut sheet);
            part.is_cut = sheet.rows().end < u32::MAX;
            if part.is_cut {
                sheet.omit(match self.chosen {
                    Some(_) => Omission::LaterRows { sheet: index + 1, row: sheet.rows().end + 1 },
                    None => {
                        let first = self.sheets.iter().position(|earlier| earlier.is_cut).unwrap_or(index);
                        Omission::LaterCells { first_sheet: first + 1 }
                    }
                });
            }
            self.room = self.room.saturating_sub(sheet.room_used());
            self.omissions.append(&mut sheet.omissions);
        }
        self.pictures
            .extend(sheet.pictures.into_iter().map(|picture| SheetPicture { sheet: index, picture }));
        self.sheets.push(part);
    }

    /// A template's advice comes again on every sheet that was copied from it.
    fn shorten_repeated_notes(&mut self, sheet: &mut Sheet) {
        let mut first_seen = Vec::new();
        for note in sheet.cells.values_mut().flat_map(|cell| &mut cell.notes) {
            if note.text.plain().chars().nth(LONG_NOTE_CHARS).is_none() {
                continue;
            }
            if self.long_notes.contains(&note.text) {
                (note.kind, note.text) = (Aside::RepeatedNote, note.text.start(LONG_NOTE_CHARS / 4));
            } else {
                first_seen.push(note.text.clone());
            }
        }
        self.long_notes.extend(first_seen);
    }
}
