//! An Excel workbook as one text table a sheet, with marks for what its looks mean.
//!
//! [`xlsx`] and [`xls`] each fill a [`Sheet`], and [`table`] writes it out.

mod bytes;
mod colour;
mod fills;
mod flow;
mod geometry;
mod grid;
mod legend;
mod number;
mod shape;
mod sheet;
mod style;
mod table;
mod text;
mod xls;
mod xlsx;

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

pub use self::legend::Legend;
use self::sheet::Sheet;
use super::{Budget, Unreadable};

/// What the sheets may hold together, in bytes of text and a little more for each cell.
const ROOM: usize = 8 << 20;
const MAX_SHEETS: usize = 2_000;

pub struct Workbook {
    pub sheets: Vec<Table>,
    pub pictures: Vec<Picture>,
    pub omissions: Vec<Omission>,
}

/// A sheet as text: a line for each row, for each row's shapes, and for each arrow.
#[derive(Serialize)]
pub struct Table {
    pub name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    pub text: String,
}

/// A picture in an `.xlsx` file, still packed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub sheet: String,
    /// Where its top left corner is, such as `B12`. The sheet's text has `[picture B12]` there.
    pub cell: String,
    /// The name of its entry in the archive.
    pub entry: String,
}

/// What a reader must know about the text of a workbook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Omission {
    /// Nothing is left out: this says how to read the marks.
    #[error("{0}")]
    Legend(Legend),
    #[error("The workbook is too large to read whole, so a sheet that ends in [cut] has more.")]
    LaterCells,
    #[error("The workbook's pictures are not shown.")]
    Pictures,
    #[error("The workbook's charts are not shown.")]
    Charts,
    #[error("Files embedded in the workbook are not read.")]
    EmbeddedFiles,
    #[error("Colours and strike-outs that come from conditional formatting are not marked.")]
    ConditionalFormats,
    #[error("The state of some form controls, such as list boxes, is not read.")]
    Controls,
    #[error("Some arrows are left out, because it is unclear what they join.")]
    LooseArrows,
    #[error("Some of the workbook's comments, shapes or form controls are damaged, and left out.")]
    DamagedParts,
    #[error(
        "Of an Excel 95 file only the cells' values are read: struck-out text looks current, and shapes are left out."
    )]
    XlsStyles,
    #[error("Of an .xls file, ActiveX controls and embedded files are not read.")]
    XlsObjects,
}

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Workbook, Unreadable> {
    let mut book = Book {
        budget,
        tables: Vec::new(),
        pictures: Vec::new(),
        omissions: BTreeSet::new(),
        legend: Legend::default(),
        long_notes: HashSet::new(),
        room: ROOM,
    };
    if bytes.starts_with(b"PK") { xlsx::read(bytes, &mut book) } else { xls::read(bytes, &mut book) }?;
    if book.legend != Legend::default() {
        book.omissions.insert(Omission::Legend(book.legend));
    }
    Ok(Workbook { sheets: book.tables, pictures: book.pictures, omissions: Vec::from_iter(book.omissions) })
}

/// A workbook while it is read. Only one sheet's cells are in memory at a time.
struct Book<'a> {
    budget: &'a Budget,
    tables: Vec<Table>,
    pictures: Vec<Picture>,
    omissions: BTreeSet<Omission>,
    legend: Legend,
    long_notes: HashSet<String>,
    room: usize,
}

/// A sheet's entry in the workbook's list.
struct Tab {
    name: String,
    hidden: bool,
}

impl Book<'_> {
    /// A sheet of test data must leave some room for the specification that comes after it.
    fn start_sheet(&self, sheet_count: usize) -> Result<Sheet, Unreadable> {
        if sheet_count > MAX_SHEETS {
            return Err(Unreadable::TooMuchContent);
        }
        let is_last = self.tables.len() + 1 >= sheet_count;
        Ok(Sheet::with_room(if is_last { self.room } else { self.room / 4 * 3 }))
    }

    fn end_sheet(&mut self, tab: Tab, mut sheet: Sheet) -> Result<(), Unreadable> {
        table::shorten_repeated_notes(&mut sheet, &mut self.long_notes);
        let text = table::write(&mut sheet, self.budget)?;
        self.room = self.room.saturating_sub(sheet.room_used().max(text.len()));
        self.legend.merge(sheet.legend);
        self.omissions.append(&mut sheet.omissions);
        for picture in sheet.pictures {
            let cell = picture.at.to_string();
            self.pictures.push(Picture { sheet: tab.name.clone(), cell, entry: picture.entry });
        }
        self.tables.push(Table { name: tab.name, hidden: tab.hidden, text });
        Ok(())
    }
}
