//! An `.xls` file ([MS-XLS]): a stream of records, first the workbook's and then each sheet's.
//!
//! `calamine` reads no styles or shapes of it, and copies a shared text into every cell that uses it.

mod cells;
mod drawing;
mod excel95;
mod globals;
mod link;
mod objects;
mod records;

use std::io::{Cursor, Read};

use self::globals::Globals;
use self::records::Records;
use super::book::Book;
use crate::formats::Unreadable;

pub(super) fn read(bytes: &[u8], book: &mut Book<'_>) -> Result<(), Unreadable> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(|_| Unreadable::Damaged)?;
    let is_excel95 = !file.exists("Workbook");
    let entry =
        file.open_stream(if is_excel95 { "Book" } else { "Workbook" }).map_err(|_| Unreadable::Damaged)?;
    // Nothing in it is packed, so a longer stream runs in a circle.
    let stream = book.budget.unpack(entry.take(bytes.len() as u64))?;
    if is_excel95 {
        return excel95::read(bytes, &stream, book);
    }
    let (globals, tabs) = Globals::read(Records::new(&stream))?;

    // Each sheet ends where the next starts, so that no record is read twice.
    let mut starts = Vec::from_iter(tabs.iter().map(|tab| tab.offset));
    starts.sort_unstable();
    if starts.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Unreadable::Damaged);
    }
    let sheet_count = tabs.len();
    for listed in tabs {
        let mut sheet = book.start_sheet(sheet_count)?;
        let end = starts
            .get(starts.partition_point(|start| *start <= listed.offset))
            .copied()
            .unwrap_or(stream.len());
        let records = stream.get(listed.offset..end).ok_or(Unreadable::Damaged)?;
        cells::read(Records::new(records), &globals, &mut sheet)?;
        book.end_sheet(listed.tab, sheet)?;
    }
    Ok(())
}
